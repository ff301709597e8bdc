/* Which objects of a heap shot keep which others alive. */
#ifndef ANALYSIS_LEAKS_DOMINATORS_H
#define ANALYSIS_LEAKS_DOMINATORS_H

#include "lib/support/budget.h"

#include <mprof/heap.h>

typedef struct {
    uint64_t retained; /* its size, and that of all it dominates */
    uint32_t object;
    uint32_t end; /* it dominates the nodes from itself up to this index */
} dominator_node;

/* The dominator tree in pre-order, with one node for each object, under one super-root that holds
 * the entries. They must reach every object. Release it with budget_free(). NULL without memory. */
dominator_node *dominator_tree(budget *b, const mprof_shot *shot, const uint32_t *entries,
                               size_t entry_count);

/* What a set of objects retains. All zeros is the empty set. */
typedef struct {
    uint64_t bytes;
    uint32_t covered;
} retention;

/* Adds a member, unless another dominates it. Indexes must come in ascending order. */
static inline void
retention_add(retention *set, const dominator_node *tree, uint32_t index)
{
    if (index >= set->covered) {
        set->bytes += tree[index].retained;
        set->covered = tree[index].end;
    }
}

#endif
