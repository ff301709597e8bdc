/* What the first pass tells of time, in the form that following single calls needs. */
#ifndef ANALYSIS_SLOWEST_ESTIMATES_H
#define ANALYSIS_SLOWEST_ESTIMATES_H

#include "lib/analysis/gathering.h"
#include "lib/model/call_tally.h"

/* What kept a thread from running for a while, in ns. */
typedef struct {
    int64_t profiler, collecting, compiling;
} interruptions;

static inline void
interruptions_add(interruptions *sum, interruptions more)
{
    sum->profiler += more.profiler;
    sum->collecting += more.collecting;
    sum->compiling += more.compiling;
}

/* The end of an interruption of one thread alone. */
typedef struct {
    int64_t end;
    uint32_t thread;
    interruptions sum; /* of it and of those before it in the list */
} interruption_end;

/* All zeros estimates nothing. */
typedef struct {
    VECTOR(uint32_t) probes; /* by path: the ns that each of its steps goes to a probe */
    uint32_t probes_of_allocation;
    VECTOR(interruption_end) ends; /* by thread, and then by time */
} estimates;

/* A lack of memory shows in the log's budget. */
void estimates_make(estimates *e, const gathering_run *run);
void estimates_clear(estimates *e, budget *b);

/* During the span that a leave or a wait ends. */
interruptions estimates_interruptions(const estimates *e, const gathering_run *run,
                                      const mprof_event *span);

#endif
