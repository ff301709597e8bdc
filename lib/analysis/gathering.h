/* What analyses gather during a run, beyond the profile. It is kept and freed with the profile. */
#ifndef ANALYSIS_GATHERING_H
#define ANALYSIS_GATHERING_H

#include <mprof/emitter.h>

/* An analysis's part in a run. Its state starts as NULL, and a lack of memory shows in the log's
 * budget. Only release is required. */
typedef struct {
    uint32_t need; /* the MPROF_NEED_ flag that asks for it */
    /* Those that pass the filters, with stacks, after the profile has had them. */
    void (*events)(void **state, const mprof_profile *profile, const mprof_batch *batch);
    void (*pause)(void **state, const mprof_profile *profile, mprof_heap *heap,
                  const mprof_pause *pause);
    void (*release)(void *state);
} gatherer;

/* For the pipeline. */
void gathering_begin(mprof_profile *profile, uint32_t needs);
/* If so, calls must come as events, and not only as sums. */
bool gathering_takes_events(uint32_t needs);
void gathering_events(const mprof_profile *profile, const mprof_batch *batch);
void gathering_pause(const mprof_profile *profile, mprof_heap *heap, const mprof_pause *pause);

/* A gatherer's state; NULL if the run did not need it. */
const void *gathered_by(const gatherer *g, const mprof_profile *profile);

#endif
