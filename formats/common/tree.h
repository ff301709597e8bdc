/* The profile as a tree that a metric weighs: choosing the metric, and walking the tree. */
#ifndef FORMATS_COMMON_TREE_H
#define FORMATS_COMMON_TREE_H

#include "lib/view/metrics.h"

#include <mprof/emitter.h>

#define METRIC_OPTION                                                                              \
    {                                                                                              \
        "metric", "NAME",                                                                          \
            "Weigh by running-time, wait-time, gc-time, compile-time, time (their sum), calls, "   \
            "running-samples, wait-samples, gc-samples, samples, alloc-bytes, alloc-objects, "     \
            "live-bytes, live-objects, lock-time or exceptions (default: as top ranks)"            \
    }

typedef struct {
    bool asked_for;
    mprof_metric metric;
    const mprof_costs *costs; /* after weight_resolve() */
} weight;

/* For lacks(): whether the log has a metric that can be the default. */
const char *weight_lacks(const mprof_summary *summary);
/* For configure(). Reads METRIC_OPTION, and adds what that metric needs. */
mprof_status weight_configure(mprof_job *job, weight *w);
/* For finish(). Takes the log's best metric if none was asked for. Fails if it weighs nothing. */
mprof_status weight_resolve(mprof_job *job, weight *w);

/* For a format that has one column of time, or of samples in a log without calls. METRIC_OPTION
 * can choose another part of those; any other metric is meant for another output. */
mprof_metric time_metric(mprof_job *job);

/* Fails with the option that records a metric or, if the log has it, blames the filters. */
mprof_status fail_without_metric(mprof_job *job, mprof_metric metric);
/* "nanoseconds", "bytes" or "count". */
const char *metric_unit(mprof_metric metric);

/* Visits in pre-order the paths with a cost at or below them. Set the first two members. */
typedef struct {
    const mprof_profile *profile;
    const mprof_costs *costs; /* NULL for all of the profile's paths */
    size_t next;
    uint32_t id;
    const mprof_path *path;
} tree_walk;

static inline bool
tree_next(tree_walk *walk)
{
    while (walk->next < walk->profile->path_count) {
        walk->id = walk->profile->paths[walk->next++];
        if (!walk->costs || walk->costs->total[walk->id]) {
            walk->path = mprof_log_path(walk->profile->log, walk->id);
            return true;
        }
    }
    return false;
}

/* A format that spells out every stack. */
typedef struct {
    /* Makes this the innermost frame, at its depth. False if there is no memory. */
    bool (*enter)(void *state, const mprof_path *frame);
    /* The frames entered are now that path's stack. */
    void (*write)(void *state, const tree_walk *at);
} stack_writer;

/* Writes the stacks that have one of these costs, or all for NULL. They would grow with the square
 * of a recursion's depth, so a very deep one lists each caller once. Fails, before it writes any,
 * if they are past the limit all the same. */
mprof_status write_stacks(mprof_job *job, const mprof_costs *costs, stack_writer writer);

#endif
