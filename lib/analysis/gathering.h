/* What analyses gather during a run, beyond the profile. It is kept and freed with the profile. */
#ifndef ANALYSIS_GATHERING_H
#define ANALYSIS_GATHERING_H

#include <mprof/emitter.h>

/* A run, and its filters. A gatherer applies those itself: half a pause or call would mislead. */
typedef struct {
    const mprof_profile *profile;
    const struct call_tally *calls;
    int64_t from, to;
    /* By id, where NULL changes nothing. The threads are known once the log is complete, and the
     * paths only in finish(). */
    const bool *threads;
    const uint32_t *shown_paths;
} gathering_run;

static inline bool
gathering_has_thread(const gathering_run *run, uint32_t thread)
{
    return !run->threads || run->threads[thread];
}

static inline uint32_t
gathering_shown_path(const gathering_run *run, uint32_t path)
{
    return run->shown_paths ? run->shown_paths[path] : path;
}

/* An analysis's part in a run. Its state starts as NULL, and a lack of memory shows in the log's
 * budget. Only release is required. */
typedef struct {
    uint32_t need;     /* the MPROF_NEED_ flag that asks for it */
    bool takes_leaves; /* of calls, with their durations; most come as EVENT_SHORT_CALLS */
    /* For one that takes leaves, the profile has taken the log's calls. */
    void (*begin)(void **state, const gathering_run *run);
    /* All of them, with stacks. Each thread's are in order, and each pause comes between the other
     * threads' events from before and after it. */
    void (*events)(void **state, const gathering_run *run, const mprof_batch *batch);
    void (*pause)(void **state, const mprof_profile *profile, mprof_heap *heap,
                  const mprof_pause *pause);
    void (*finish)(void *state, const gathering_run *run); /* if there is a state */
    void (*release)(void *state);
} gatherer;

/* For the pipeline. */
void gathering_begin(mprof_profile *profile, uint32_t needs, const gathering_run *run);
bool gathering_takes_leaves(uint32_t needs);
void gathering_events(const gathering_run *run, const mprof_batch *batch);
void gathering_pause(const mprof_profile *profile, mprof_heap *heap, const mprof_pause *pause);
void gathering_finish(const gathering_run *run);

/* A gatherer's state; NULL if the run did not need it. */
const void *gathered_by(const gatherer *g, const mprof_profile *profile);

/* For an analysis that finds none. */
mprof_status gathering_fail_without(const char *analysis, mprof_error *error);

#endif
