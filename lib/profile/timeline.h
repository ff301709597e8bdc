/* A profile's costs by step of time. The profile says how much each path cost, and this says when.
 * So the steps of a path add up to its figures in the profile. */
#ifndef PROFILE_TIMELINE_H
#define PROFILE_TIMELINE_H

#include "lib/profile/profile_state.h"

enum { MOST_STEPS = 1024 };

/* Until the times are split, a cost of the running time has all of its path's own time, with its
 * probes in "reserved". The other parts of the time have what is known to lie in it. So has this:
 * the time of those steps from one event to the next that are too long for a probe. */
enum { TIMED_LONG_TIME = METRIC_COUNT };

typedef struct {
    int64_t first_enter, last_leave; /* of the calls that have returned into its open call */
    bool has_callees;
    uint32_t latest; /* as in the timeline, for its running time */
} timed_path;

typedef struct timeline {
    budget *budget;
    const call_tally *tally;
    int64_t start, end, step_length;
    VECTOR(mprof_timed_cost) costs;
    size_t series; /* of costs that differ only in their step */
    intmap latest; /* by series: one more than the place of its latest cost */
    VECTOR(timed_path) paths;
} timeline;

/* For a complete log. */
timeline *timeline_new(const profile_state *p);
void timeline_free(timeline *t);

/* Takes the leaves before any filter, since a hidden call has its probes too. */
void timeline_follow_calls(profile_state *p, const mprof_event *events, size_t count);
/* Takes any other event that the profile counts. */
void timeline_add_event(profile_state *p, const mprof_event *event);
/* Shares a stretch of time out among its steps. With the running time, it notes the pauses in it.
 */
void timeline_add_time(timeline *t, unsigned metric, uint32_t path, int64_t start, int64_t end);

/* Once the profile has split each path's time, and while it still has the tally. */
void timeline_split_times(profile_state *p);
/* As profile_finish(). */
void timeline_finish(profile_state *p, const uint32_t *shown_paths, const bool *reported_threads);

#endif
