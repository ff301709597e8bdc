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
    intmap constant;  /* the addresses that have only ever meant one thing */
    intmap addresses; /* every address, to one more than its place in histories */
    VECTOR(binding_history) histories;
    bool reused;
} bindings;

void bindings_define(budget *b, bindings *table, uint64_t address, int64_t time, uint32_t id);
uint32_t bindings_search_history(const bindings *table, uint64_t address, int64_t time);
void bindings_clear(budget *b, bindings *table);

/* 0 if the address has no definition. */
static inline uint32_t
bindings_find(const bindings *table, uint64_t address, int64_t time)
{
    uint32_t id = intmap_get(&table->constant, address);
    return id ? id : bindings_search_history(table, address, time);
}

#endif
