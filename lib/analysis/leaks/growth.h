/* What the "leaks" analysis keeps of the heap shots, each of which is only lent to it. */
#ifndef ANALYSIS_LEAKS_GROWTH_H
#define ANALYSIS_LEAKS_GROWTH_H

#include "lib/analysis/gathering.h"

typedef struct growth growth;

extern const gatherer growth_gatherer;

/* NULL without MPROF_NEED_LEAKS, or if the log has no heap shot. */
static inline const growth *
profile_growth(const mprof_profile *profile)
{
    return gathered_by(&growth_gatherer, profile);
}

#endif
