/* What each call path cost. An emitter gets it with MPROF_NEED_PROFILE. */
#ifndef MPROF_PROFILE_H
#define MPROF_PROFILE_H

#include <mprof/log.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum mprof_metric {
    MPROF_METRIC_TIME, /* ns in calls: running, waiting, collecting and compiling */
    MPROF_METRIC_CALLS,
    MPROF_METRIC_SAMPLES, /* of the program's own threads */
    MPROF_METRIC_ALLOC_BYTES,
    MPROF_METRIC_ALLOC_OBJECTS,
    MPROF_METRIC_LIVE_BYTES,   /* at the last usable shot, by allocation path; MPROF_NEED_LIVE */
    MPROF_METRIC_LIVE_OBJECTS, /* the same */
    MPROF_METRIC_LOCK_TIME,    /* ns from a contention to its end */
    MPROF_METRIC_EXCEPTIONS,
    /* The parts of the time. With a pipeline's "raw-time", there are only the first two. */
    MPROF_METRIC_WAIT_TIME,    /* in a native call that blocks, or waiting for a lock */
    MPROF_METRIC_RUNNING_TIME, /* what the other three leave */
    MPROF_METRIC_GC_TIME,      /* stopped by the collector */
    MPROF_METRIC_COMPILE_TIME, /* an estimate; it includes loading classes */
    /* The parts of the samples. The rest have no managed frame, or fell in a heap shot. */
    MPROF_METRIC_RUNNING_SAMPLES,
    MPROF_METRIC_WAIT_SAMPLES,
    MPROF_METRIC_GC_SAMPLES,
    MPROF_METRIC_PROFILER_TIME, /* an estimate of what profiling added; no part of the time */
    MPROF_METRIC_TIME_ERROR     /* by how much that, and so the running time, may be off */
} mprof_metric;

/* A metric's name, such as "alloc-bytes". NULL past the last metric. */
const char *mprof_metric_name(unsigned metric);

/* One metric, by path id. */
typedef struct mprof_costs {
    const uint64_t *self;
    const uint64_t *total; /* with the paths below */
    uint64_t sum;          /* of all paths */
} mprof_costs;

/* The part of a path's cost that concerns one type. */
typedef struct mprof_typed_cost {
    uint32_t metric; /* ALLOC_BYTES, LIVE_BYTES, LOCK_TIME or EXCEPTIONS */
    uint32_t path;
    uint32_t type;    /* of the object, lock or exception; or 0 */
    uint32_t catcher; /* the method that caught the exceptions; or 0 */
    uint64_t count;   /* objects, waits or throws */
    uint64_t amount;  /* in the metric's unit */
    uint64_t longest; /* of the waits */
} mprof_typed_cost;

/* A part of a path's own cost that lies in one step of time. There is no such cost of TIME, which
 * is the sum of its parts, nor of TIME_ERROR or the live metrics. PROFILER_TIME is on the thread's
 * root. How RUNNING_TIME is shared out among a path's steps is an estimate. */
typedef struct mprof_timed_cost {
    uint32_t path;
    uint32_t type; /* of the objects, in ALLOC_BYTES; or 0 */
    uint16_t step; /* from 0 */
    uint8_t metric;
    bool was_open; /* the path was its thread's innermost call as the step began */
    uint32_t reserved;
    uint64_t count;  /* the calls that begin, in RUNNING_TIME; the objects, in ALLOC_BYTES; or 0 */
    uint64_t amount; /* in the metric's unit */
} mprof_timed_cost;

enum { MPROF_PATH_STILL_OPEN = 1 }; /* a call on it had not returned when its thread ended */

/* Borrowed from the pipeline, and valid while that and its reader live. Filters have been
 * applied. Ids depend on how the log was read; the orders here do not. */
typedef struct mprof_profile {
    const mprof_log *log;
    /* Every path with a cost at or below it, and the root of every reported thread of the
     * program, in pre-order. Threads go by number, and path 0 is last. Siblings go by running time,
     * time, running samples, samples, allocated bytes, then name. A metric's tree is the paths
     * whose total is not 0. */
    size_t path_count;
    const uint32_t *paths;
    const uint8_t *path_flags; /* by path id */
    /* Sorted by metric, path in pre-order, type's name and catcher's name. */
    size_t typed_count;
    const mprof_typed_cost *typed;

    const char *const *filters; /* the pipeline's options, which end with NULL; or NULL */

    /* With MPROF_NEED_TIMELINE: the log's time within the window, in at most 1,024 steps. The costs
     * are in no order, and add up to each path's own. */
    int64_t start, end, step_length;
    size_t timed_count;
    const mprof_timed_cost *timed;
} mprof_profile;

/* NULL if the metric's sum is 0. */
const mprof_costs *mprof_profile_costs(const mprof_profile *profile, mprof_metric metric);

#ifdef __cplusplus
}
#endif

#endif
