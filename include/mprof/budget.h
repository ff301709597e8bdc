/* The memory that a reader's option "max-memory" bounds.
 *
 * The reader, the models, the built-in formats and the analyses all count theirs in it. An emitter
 * or a program can do the same for what it allocates itself. Any thread may call these. */
#ifndef MPROF_BUDGET_H
#define MPROF_BUDGET_H

#include <mprof/log.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct mprof_budget mprof_budget;

/* It lives as long as the log. */
mprof_budget *mprof_log_budget(const mprof_log *log);

/* False, with nothing counted, if that would pass the limit. The reader or its pipeline then fails
 * with MPROF_ERROR_LIMIT. */
bool mprof_budget_charge(mprof_budget *budget, size_t bytes);
/* Gives back what was charged. */
void mprof_budget_refund(mprof_budget *budget, size_t bytes);
size_t mprof_budget_used(const mprof_budget *budget);

#ifdef __cplusplus
}
#endif

#endif
