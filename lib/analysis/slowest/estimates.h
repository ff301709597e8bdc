/* What the first pass tells of time, in the form that following single calls needs. */
#ifndef ANALYSIS_SLOWEST_ESTIMATES_H
#define ANALYSIS_SLOWEST_ESTIMATES_H

#include "lib/analysis/gathering.h"
#include "lib/model/call_tally.h"

/* All zeros estimates nothing. */
typedef struct {
    VECTOR(uint32_t) probes; /* by path: the ns that each of its steps goes to a probe */
    uint32_t probes_of_allocation;
    VECTOR(compilation) compilations; /* by thread, and then by time */
} estimates;

/* A lack of memory shows in the log's budget. */
void estimates_make(estimates *e, const gathering_run *run);
void estimates_clear(estimates *e, budget *b);

#endif
