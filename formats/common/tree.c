#include "formats/common/tree.h"

#include "formats/common/heapshot_choice.h"
#include "lib/support/presets.h"
#include "lib/support/units.h"

#include <glib.h>

enum { MOST_STACK_FRAMES = 250000000 };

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
    for (unsigned m = 0; m < METRIC_COUNT; m++) {
        if (g_ascii_strcasecmp(typed, mprof_metric_name(m)) == 0) {
            *w = (weight){.asked_for = true, .metric = m};
            job->needs |= describe_metric(m)->needs;
            return MPROF_OK;
        }
        g_string_append_printf(names, "%s%s", m ? ", " : "", mprof_metric_name(m));
    }
    return mprof_fail(job->error, MPROF_ERROR_OPTION, "--metric takes one of %s: not \"%s\"",
                      names->str, typed);
}

mprof_status
weight_resolve(mprof_job *job, weight *w)
{
    if (!w->asked_for)
        w->metric = best_metric(mprof_log_summary(job->log));
    if (describe_metric(w->metric)->needs & MPROF_NEED_LIVE)
        heapshot_warn_if_at_shutdown(job);
    w->costs = mprof_profile_costs(job->profile, w->metric);
    return w->costs ? MPROF_OK : fail_without_metric(job, w->metric);
}

mprof_metric
time_metric(mprof_job *job)
{
    mprof_metric usual = mprof_log_summary(job->log)->calls ? MPROF_METRIC_RUNNING_TIME
                                                            : MPROF_METRIC_RUNNING_SAMPLES;
    const char *typed = mprof_job_option(job, "metric");
    for (const metric_info *info = metric_table; typed && info < metric_table + METRIC_COUNT;
         info++)
        if (g_ascii_strcasecmp(typed, info->name) == 0 &&
            info->unit == describe_metric(usual)->unit &&
            info->logged == describe_metric(usual)->logged)
            return info->metric;
    return usual;
}

mprof_status
fail_without_metric(mprof_job *job, mprof_metric metric)
{
    const metric_info *info = describe_metric(metric);
    if (!metric_is_logged(mprof_log_summary(job->log), metric))
        return mprof_fail(job->error, MPROF_ERROR_NO_DATA, "the log has no %s: record with %s",
                          info->events, how_to_record(info->record_with).text);
    return mprof_fail(job->error, MPROF_ERROR_NO_DATA,
                      "no %s are left to write: they lie outside the filters, or cost nothing",
                      info->events);
}

const char *
metric_unit(mprof_metric metric)
{
    mprof_column_type unit = describe_metric(metric)->unit;
    return unit == MPROF_COLUMN_TIME    ? "nanoseconds"
           : unit == MPROF_COLUMN_BYTES ? "bytes"
                                        : "count";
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
