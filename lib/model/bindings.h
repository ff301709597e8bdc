/* What the runtime's addresses stand for, over time. An address can be given to something else
 * after an unload, and can be used before its definition is logged. So a use takes the latest
 * definition that is not after it or, failing that, the earliest. */
#ifndef MODEL_BINDINGS_H
#define MODEL_BINDINGS_H

#include "lib/support/intmap.h"
#include "lib/support/vector.h"

typedef struct {
    int64_t time;
    uint32_t id;
} binding;

typedef VECTOR(binding) binding_history;

typedef struct {
    binding first;
    uint32_t history; /* one more than its place, if the address was defined again */
    uint32_t only_id; /* 0 if the address has meant several things */
    int64_t last_use; /* by bindings_use() */
} bound_address;

typedef struct {
    intmap numbers; /* of the addresses */
    VECTOR(bound_address) addresses;
    VECTOR(binding_history) histories;
    bool reused;
    bool was_stale; /* a definition came after a use that it may have changed */
} bindings;

void bindings_define(budget *b, bindings *table, uint64_t address, int64_t time, uint32_t id);
const binding *bindings_search_history(const binding_history *history, int64_t time);
/* Whether the address is defined again after one time, and by the other. */
bool bindings_change(const bindings *table, uint64_t address, int64_t after, int64_t by);
void bindings_clear(budget *b, bindings *table);

static inline bound_address *
bindings_of(const bindings *table, uint64_t address)
{
    uint32_t number = intmap_get(&table->numbers, address);
    return number ? &table->addresses.items[number - 1] : NULL;
}

static inline uint32_t
bindings_meaning(const bindings *table, const bound_address *bound, int64_t time)
{
    if (!bound || bound->only_id)
        return bound ? bound->only_id : 0;
    return bindings_search_history(&table->histories.items[bound->history - 1], time)->id;
}

/* The definition that a use at that time takes, or NULL. */
static inline const binding *
bindings_latest(const bindings *table, uint64_t address, int64_t time)
{
    const bound_address *bound = bindings_of(table, address);
    if (!bound || !bound->history)
        return bound ? &bound->first : NULL;
    return bindings_search_history(&table->histories.items[bound->history - 1], time);
}

/* 0 if the address has no definition. */
static inline uint32_t
bindings_find(const bindings *table, uint64_t address, int64_t time)
{
    return bindings_meaning(table, bindings_of(table, address), time);
}

/* The same, for an answer that later definitions must not change unnoticed. */
static inline uint32_t
bindings_use(bindings *table, uint64_t address, int64_t time)
{
    bound_address *bound = bindings_of(table, address);
    if (bound && time > bound->last_use)
        bound->last_use = time;
    return bindings_meaning(table, bound, time);
}

#endif
