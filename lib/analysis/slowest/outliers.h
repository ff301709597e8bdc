/* Which calls and methods stand out, and in what order. */
#ifndef ANALYSIS_SLOWEST_OUTLIERS_H
#define ANALYSIS_SLOWEST_OUTLIERS_H

#include "lib/analysis/slowest/durations.h"

typedef struct {
    uint32_t method;
    bool only_waits; /* as a worker does for its next job */
    uint64_t worst;  /* call's time */
    const char *name;
} outlier;

typedef VECTOR(outlier) outlier_list;

/* How long a killed program ran on after the last event of an unfinished call's thread, if that is
 * more than its log's end can have lost. Else 0. */
uint64_t silence_after(const mprof_log *log, const slow_call *unfinished);

/* The innermost of the program's methods that the path's thread was in at its last event. */
uint32_t last_open_site(const mprof_profile *profile, uint32_t path);

/* The call that a kill or a crash cut off, if it outlasts all that returned. Else NULL. */
const slow_call *hung_call(const mprof_log *log, const method_durations *m);

/* The worst first. A lack of memory shows in the budget. */
void outliers_find(outlier_list *found, budget *b, const mprof_profile *profile,
                   const durations *all);

#endif
