#include "formats/common/tree.h"

#include "lib/support/units.h"

#include <glib.h>

enum { MOST_STACK_FRAMES = 250000000 };

static const struct {
    const char *unit, *what, *record_with;
} metrics[] = {
    [MPROF_METRIC_TIME] = {"nanoseconds", "calls", "calls"},
    [MPROF_METRIC_CALLS] = {"count", "calls", "calls"},
    [MPROF_METRIC_SAMPLES] = {"count", "samples", "sample"},
    [MPROF_METRIC_ALLOC_BYTES] = {"bytes", "allocations", "alloc"},
    [MPROF_METRIC_ALLOC_OBJECTS] = {"count", "allocations", "alloc"},
    [MPROF_METRIC_LIVE_BYTES] = {"bytes", "objects in heap shots", "alloc,heapshot"},
    [MPROF_METRIC_LIVE_OBJECTS] = {"count", "objects in heap shots", "alloc,heapshot"},
    [MPROF_METRIC_LOCK_TIME] = {"nanoseconds", "waits for locks", "monitor"},
    [MPROF_METRIC_EXCEPTIONS] = {"count", "exceptions", "exception"},
    [MPROF_METRIC_WAIT_TIME] = {"nanoseconds", "calls that wait", "calls"},
};

/* Best first. Live bytes have stacks only where the log has allocations too. */
static const mprof_metric defaults[] = {MPROF_METRIC_TIME, MPROF_METRIC_SAMPLES,
                                        MPROF_METRIC_ALLOC_BYTES, MPROF_METRIC_LOCK_TIME,
                                        MPROF_METRIC_EXCEPTIONS};

bool
metric_is_logged(const mprof_summary *summary, mprof_metric metric)
{
    switch (metric) {
    case MPROF_METRIC_SAMPLES:
        return summary->samples;
    case MPROF_METRIC_ALLOC_BYTES:
    case MPROF_METRIC_ALLOC_OBJECTS:
        return summary->allocations;
    case MPROF_METRIC_LIVE_BYTES:
    case MPROF_METRIC_LIVE_OBJECTS:
        return summary->heapshot_count && summary->heapshots[summary->heapshot_count - 1].objects;
    case MPROF_METRIC_LOCK_TIME:
        return summary->lock_contentions;
    case MPROF_METRIC_EXCEPTIONS:
        return summary->exceptions_thrown;
    default:
        return summary->calls;
    }
}

mprof_metric
best_metric(const mprof_summary *summary)
{
    for (size_t i = 0; i < G_N_ELEMENTS(defaults); i++)
        if (metric_is_logged(summary, defaults[i]))
            return defaults[i];
    return defaults[0];
}

const char *
weight_lacks(const mprof_summary *summary)
{
    return metric_is_logged(summary, best_metric(summary)) ? NULL : "calls,alloc";
}

mprof_status
weight_configure(mprof_job *job, weight *w)
{
    const char *typed = mprof_job_option(job, "metric");
    if (!typed)
        return MPROF_OK;
    g_autoptr(GString) names = g_string_new(NULL);
    for (unsigned m = 0; m < G_N_ELEMENTS(metrics); m++) {
        if (g_ascii_strcasecmp(typed, mprof_metric_name(m)) == 0) {
            *w = (weight){.asked_for = true, .metric = m};
            if (m == MPROF_METRIC_LIVE_BYTES || m == MPROF_METRIC_LIVE_OBJECTS)
                job->needs |= MPROF_NEED_LIVE;
            return MPROF_OK;
        }
        g_string_append_printf(names, "%s%s", m ? ", " : "", mprof_metric_name(m));
    }
    return mprof_fail(job->error, MPROF_ERROR_OPTION, "metric takes one of %s: not \"%s\"",
                      names->str, typed);
}

mprof_status
weight_resolve(mprof_job *job, weight *w)
{
    if (!w->asked_for)
        w->metric = best_metric(mprof_log_summary(job->log));
    w->costs = mprof_profile_costs(job->profile, w->metric);
    return w->costs ? MPROF_OK : fail_without_metric(job, w->metric);
}

mprof_status
fail_without_metric(mprof_job *job, mprof_metric metric)
{
    if (!metric_is_logged(mprof_log_summary(job->log), metric))
        return mprof_fail(job->error, MPROF_ERROR_NO_DATA,
                          "the log has no %s: record with --profile=log:%s", metrics[metric].what,
                          metrics[metric].record_with);
    return mprof_fail(job->error, MPROF_ERROR_NO_DATA,
                      "no %s are left to write: they lie outside the filters, or cost nothing",
                      metrics[metric].what);
}

const char *
metric_unit(mprof_metric metric)
{
    return metrics[metric].unit;
}

mprof_status
check_stack_sizes(mprof_job *job, const mprof_costs *costs)
{
    uint64_t frames = 0;
    for (tree_walk walk = {.profile = job->profile, .costs = costs}; tree_next(&walk);)
        if (!costs || costs->self[walk.id])
            frames += walk.path->depth;
    if (frames <= MOST_STACK_FRAMES)
        return MPROF_OK;
    return mprof_fail(job->error, MPROF_ERROR_LIMIT,
                      "the stacks have %s frames in all, and this format is limited to %s: "
                      "shorten them with --max-depth",
                      format_count(frames).text, format_count(MOST_STACK_FRAMES).text);
}
