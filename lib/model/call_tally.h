/* What the calls on each path cost, as the shadow stacks and the partial trees add it up. */
#ifndef MODEL_CALL_TALLY_H
#define MODEL_CALL_TALLY_H

#include "lib/support/vector.h"

#include <glib.h>
#include <stdint.h>

typedef struct {
    uint64_t time; /* with the callees' */
    uint64_t calls;
    uint64_t lock_wait; /* where precompiled code logged no call of the method that blocks */
    bool was_left_open;
} call_cost;

/* Start with the first three. */
typedef struct {
    budget *budget;
    int64_t from, to; /* calls are cut to this window */
    VECTOR(call_cost) by_path;
} call_tally;

/* NULL if there is no memory. */
static inline call_cost *
tally_at(call_tally *t, uint32_t path)
{
    return vector_extend(t->budget, &t->by_path, (size_t)path + 1) ? &t->by_path.items[path] : NULL;
}

static inline bool
tally_overlaps(const call_tally *t, int64_t start, int64_t end)
{
    return t && end >= t->from && start <= t->to;
}

static inline uint64_t
tally_clip(const call_tally *t, int64_t start, int64_t end)
{
    return (uint64_t)(MIN(end, t->to) - MAX(start, t->from));
}

#endif
