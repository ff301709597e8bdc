/* What diff and the gc analysis take from each other. */
#ifndef ANALYSIS_GC_GC_H
#define ANALYSIS_GC_GC_H

#include "lib/analysis/analyses.h"

mprof_status gc_compare(table *t, const mprof_profile *before, const mprof_profile *after,
                        const request *asked, mprof_error *error);

bool grew_past_threshold(const request *asked, uint64_t before, uint64_t after);
/* Fails if only the first run shut down cleanly. */
mprof_status check_both_ran_through(const mprof_profile *before, const mprof_profile *after,
                                    mprof_error *error);

#endif
