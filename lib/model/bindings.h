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
} bound_address;

typedef struct {
    intmap numbers; /* of the addresses */
    VECTOR(bound_address) addresses;
    VECTOR(binding_history) histories;
    bool reused;
} bindings;

void bindings_define(budget *b, bindings *table, uint64_t address, int64_t time, uint32_t id);
uint32_t bindings_search_history(const binding_history *history, int64_t time);
void bindings_clear(budget *b, bindings *table);

/* 0 if the address has no definition. */
static inline uint32_t
bindings_find(const bindings *table, uint64_t address, int64_t time)
{
    uint32_t number = intmap_get(&table->numbers, address);
    if (!number)
        return 0;
    const bound_address *bound = &table->addresses.items[number - 1];
    return bound->only_id
               ? bound->only_id
               : bindings_search_history(&table->histories.items[bound->history - 1], time);
}

#endif
