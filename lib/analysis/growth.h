/* What the "leaks" analysis keeps of the heap shots, each of which is only lent to it. */
#ifndef ANALYSIS_GROWTH_H
#define ANALYSIS_GROWTH_H

#include "lib/support/budget.h"

#include <mprof/heap.h>
#include <mprof/profile.h>

typedef struct growth growth;

/* The log is complete by now. NULL if there is no memory. */
growth *growth_new(const mprof_log *log, budget *b);
/* Takes each shot in the pipeline's window, in order. A lack of memory shows in the budget. */
void growth_add_shot(growth *g, mprof_heap *heap, const mprof_shot *shot, bool is_last);
/* Takes the costs as they stand at the last shot: what is allocated later cannot survive in it. */
void growth_keep_allocations(growth *g, const mprof_typed_cost *costs, size_t count);
void growth_free(growth *g);

#endif
