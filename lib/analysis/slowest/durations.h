/* Gathers the durations of each method's calls. */
#ifndef ANALYSIS_SLOWEST_DURATIONS_H
#define ANALYSIS_SLOWEST_DURATIONS_H

#include "lib/analysis/gathering.h"
#include "lib/analysis/slowest/method_durations.h"

typedef struct {
    VECTOR(method_durations) by_method;
    VECTOR(call_part) parts; /* of their slow calls */
} durations;

/* Its state is a durations. */
extern const gatherer duration_gatherer;

#endif
