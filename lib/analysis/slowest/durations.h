/* Gathers the durations of each method's calls. */
#ifndef ANALYSIS_SLOWEST_DURATIONS_H
#define ANALYSIS_SLOWEST_DURATIONS_H

#include "lib/analysis/gathering.h"
#include "lib/analysis/slowest/method_durations.h"

/* Where a thread was when the log ended, if it had open calls. */
typedef struct {
    uint32_t path;    /* as the filters show it */
    uint32_t method;  /* the innermost, whatever the filters */
    uint64_t silence; /* how long the program ran on in the window, if a kill lost less; or 0 */
} last_position;

typedef struct {
    VECTOR(last_position) last_positions; /* by thread */
    VECTOR(method_durations) by_method;
    VECTOR(call_part) parts; /* of their slow calls */
} durations;

/* Its state is a durations. */
extern const gatherer duration_gatherer;

#endif
