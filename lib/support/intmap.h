/* A map from 64-bit keys to non-zero 32-bit values.
 *
 * It is here because GHashTable is slower (docs/performance.md), needs an allocation for
 * each 64-bit key, cannot fail, and has no seed against keys that are made to collide. The seed is
 * random, so nothing that is written may depend on the order of the slots. */
#ifndef SUPPORT_INTMAP_H
#define SUPPORT_INTMAP_H

#include "lib/support/budget.h"

#include <stdint.h>

typedef struct __attribute__((packed, aligned(4))) {
    uint64_t key;
    uint32_t value; /* 0 in an empty slot */
} intmap_slot;

/* All zeros is an empty map. */
typedef struct {
    intmap_slot *slots;
    size_t count, capacity; /* the capacity is 0 or a power of two */
    uint64_t seed;
} intmap;

static inline uint64_t
intmap_pair(uint32_t high, uint32_t low)
{
    return (uint64_t)high << 32 | low;
}

static inline size_t
intmap_home(const intmap *map, uint64_t key)
{
    uint64_t hash = (key ^ map->seed) * 0x9e3779b97f4a7c15U;
    hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93U;
    return (size_t)(hash >> 32) & (map->capacity - 1);
}

/* The slot that holds the key, or where it would go. The map must have slots. */
static inline intmap_slot *
intmap_probe(const intmap *map, uint64_t key)
{
    size_t at = intmap_home(map, key);
    while (map->slots[at].key != key && map->slots[at].value)
        at = (at + 1) & (map->capacity - 1);
    return &map->slots[at];
}

/* 0 if the key is absent. */
static inline uint32_t
intmap_get(const intmap *map, uint64_t key)
{
    return map->slots ? intmap_probe(map, key)->value : 0;
}

/* Adds or replaces. A value of 0 removes. False if there is no memory. */
bool intmap_put(budget *b, intmap *map, uint64_t key, uint32_t value);
/* For a map that numbers its keys from 1 as they come. 0 if there is no memory. */
uint32_t intmap_number(budget *b, intmap *map, uint64_t key);
void intmap_clear(budget *b, intmap *map);

#endif
