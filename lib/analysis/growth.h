/* What the "leaks" analysis keeps of the heap shots, each of which is only lent to it. */
#ifndef ANALYSIS_GROWTH_H
#define ANALYSIS_GROWTH_H

#include "lib/support/budget.h"

#include <mprof/heap.h>
#include <mprof/log.h>

typedef struct growth growth;

/* The log is complete by now. NULL if there is no memory. */
growth *growth_new(const mprof_log *log, budget *b);
/* Takes each shot in the pipeline's window, in order. A lack of memory shows in the budget. */
void growth_add_shot(growth *g, mprof_heap *heap, const mprof_shot *shot, bool is_last);
void growth_free(growth *g);

#endif
