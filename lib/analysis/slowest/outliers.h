/* Which calls and methods stand out, and in what order. */
#ifndef ANALYSIS_SLOWEST_OUTLIERS_H
#define ANALYSIS_SLOWEST_OUTLIERS_H

#include "lib/analysis/slowest/durations.h"

typedef struct {
    uint32_t method;
    bool only_waits;       /* as a worker does for its next job */
    const slow_call *call; /* its worst */
    uint64_t worst;        /* that call's time, with any silence after it */
    const char *name;
} outlier;

typedef VECTOR(outlier) outlier_list;

/* The call that a kill or a crash cut off, if it outlasts all that returned. Else NULL. */
const slow_call *hung_call(const mprof_log *log, const durations *all, const method_durations *m);

/* The worst first. A lack of memory shows in the budget. */
void outliers_find(outlier_list *found, budget *b, const mprof_profile *profile,
                   const durations *all);

#endif
