/* The interruptions that the first pass found, in the form that following single calls needs. */
#ifndef ANALYSIS_SLOWEST_INTERRUPTION_LIST_H
#define ANALYSIS_SLOWEST_INTERRUPTION_LIST_H

#include "lib/analysis/gathering.h"
#include "lib/model/call_tally.h"

/* What kept a thread from running for a while, in ns. */
typedef struct {
    int64_t profiler, collecting, compiling, without_core;
} interruptions;

static inline void
interruptions_add(interruptions *sum, interruptions more)
{
    sum->profiler += more.profiler;
    sum->collecting += more.collecting;
    sum->compiling += more.compiling;
    sum->without_core += more.without_core;
}

/* The end of an interruption of one thread alone. */
typedef struct {
    int64_t end;
    uint32_t thread;
    interruptions sum; /* of it and of those before it in the list */
} interruption_end;

/* All zeros has none. */
typedef struct {
    VECTOR(interruption_end) ends; /* by thread, and then by time */
    size_t passed;                 /* by the latest search */
} interruption_list;

/* Of a finished tally. A lack of memory shows in its budget. */
void interruptions_list(interruption_list *list, const gathering_run *run);

/* During the span that a leave or a wait ends. */
interruptions interruptions_during(interruption_list *list, const gathering_run *run,
                                   const mprof_event *span);

#endif
