#include "lib/support/intmap.h"

#include <glib.h>
#include <string.h>

static bool
grow(budget *b, intmap *map)
{
    intmap larger = {.count = map->count,
                     .capacity = map->capacity ? map->capacity * 2 : 16,
                     .seed = intmap_pair(g_random_int(), g_random_int())};
    larger.slots = budget_resize(b, NULL, larger.capacity, sizeof(intmap_slot));
    if (!larger.slots)
        return false;
    /* Fresh zeros from the system would cost a page fault when read, and another when written. */
    memset(larger.slots, 0, larger.capacity * sizeof(intmap_slot));
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].value)
            *intmap_probe(&larger, map->slots[i].key) = map->slots[i];
    budget_free(b, map->slots);
    *map = larger;
    return true;
}

/* Moves later slots of the run into the hole, so that no probe stops short. */
static void
remove_slot(intmap *map, size_t hole)
{
    size_t mask = map->capacity - 1;
    for (size_t at = (hole + 1) & mask; map->slots[at].value; at = (at + 1) & mask) {
        size_t home = intmap_home(map, map->slots[at].key);
        if (((at - home) & mask) >= ((at - hole) & mask)) {
            map->slots[hole] = map->slots[at];
            hole = at;
        }
    }
    map->slots[hole] = (intmap_slot){0};
    map->count--;
}

bool
intmap_put(budget *b, intmap *map, uint64_t key, uint32_t value)
{
    if (intmap_get(map, key)) {
        intmap_slot *slot = intmap_probe(map, key);
        if (value)
            slot->value = value;
        else
            remove_slot(map, (size_t)(slot - map->slots));
        return true;
    }
    if (!value)
        return true;
    /* A small map is kept sparse, for speed; a large one dense, for memory. */
    size_t most = map->capacity <= 1 << 16 ? map->capacity / 8 * 3 : map->capacity / 4 * 3;
    if (map->count >= most && !grow(b, map))
        return false;
    *intmap_probe(map, key) = (intmap_slot){key, value};
    map->count++;
    return true;
}

uint32_t
intmap_number(budget *b, intmap *map, uint64_t key)
{
    uint32_t known = intmap_get(map, key), next = (uint32_t)map->count + 1;
    if (known)
        return known;
    return intmap_put(b, map, key, next) ? next : 0;
}

void
intmap_clear(budget *b, intmap *map)
{
    budget_free(b, map->slots);
    *map = (intmap){0};
}
