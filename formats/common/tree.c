#include "formats/common/tree.h"

#include "formats/common/heapshot_choice.h"
#include "formats/common/output.h"
#include "lib/support/presets.h"
#include "lib/support/units.h"
#include "lib/support/vector.h"

#include <glib.h>

enum { MOST_STACK_FRAMES = 250000000, DEEPEST_WHOLE_STACK = 1000 };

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

/* The current stack of a walk. */
typedef struct {
    VECTOR(mprof_path) frames;   /* down to DEEPEST_WHOLE_STACK */
    VECTOR(mprof_path) distinct; /* each method's outermost frame */
    VECTOR(bool) is_distinct;    /* by method */
} open_stack;

static bool
follow_walk(open_stack *s, budget *b, const mprof_path *path)
{
    while (s->distinct.count && s->distinct.items[s->distinct.count - 1].depth >= path->depth)
        s->is_distinct.items[s->distinct.items[--s->distinct.count].method] = false;
    if (!vector_extend(b, &s->is_distinct, (size_t)path->method + 1))
        return false;
    if (!s->is_distinct.items[path->method] && !vector_push(b, &s->distinct, *path))
        return false;
    s->is_distinct.items[path->method] = true;
    if (path->depth > DEEPEST_WHOLE_STACK)
        return true;
    s->frames.count = path->depth;
    return vector_push(b, &s->frames, *path);
}

static bool
enter_distinct(mprof_job *job, const open_stack *s, const mprof_path *path, stack_writer writer)
{
    size_t callers =
        s->distinct.count - (s->distinct.items[s->distinct.count - 1].method == path->method);
    for (uint32_t depth = 1; depth <= callers; depth++) {
        mprof_path frame = depth < callers ? s->distinct.items[depth] : *path;
        frame.depth = depth;
        if (!writer.enter(job->state, &frame))
            return false;
    }
    return true;
}

static bool
walk_stacks(mprof_job *job, const mprof_costs *costs, open_stack *s, stack_writer writer)
{
    size_t entered = 0; /* of the frames */
    for (tree_walk walk = {.profile = job->profile, .costs = costs}; tree_next(&walk);) {
        bool is_deep = walk.path->depth > DEEPEST_WHOLE_STACK;
        if (!follow_walk(s, job_budget(job), walk.path))
            return false;
        entered = MIN(entered, walk.path->depth);
        if (costs && !costs->self[walk.id])
            continue;
        for (; entered < (is_deep ? 1 : s->frames.count); entered++)
            if (!writer.enter(job->state, &s->frames.items[entered]))
                return false;
        if (is_deep && !enter_distinct(job, s, walk.path, writer))
            return false;
        entered = is_deep ? 1 : entered;
        writer.write(job->state, &walk);
    }
    return true;
}

static mprof_status
check_stack_sizes(mprof_job *job, const mprof_costs *costs, open_stack *s)
{
    uint64_t frames = 0;
    bool shortens = false;
    for (tree_walk walk = {.profile = job->profile, .costs = costs}; tree_next(&walk);) {
        bool is_deep = walk.path->depth > DEEPEST_WHOLE_STACK;
        if (!follow_walk(s, job_budget(job), walk.path))
            return fail_without_memory(job);
        if (!costs || costs->self[walk.id])
            frames += is_deep ? s->distinct.count : walk.path->depth;
        shortens |= is_deep && s->distinct.count <= walk.path->depth;
    }
    if (frames > MOST_STACK_FRAMES)
        return mprof_fail(job->error, MPROF_ERROR_LIMIT,
                          "the stacks have %s frames in all, and this format is limited to %s: "
                          "shorten them with --max-depth",
                          format_count(frames).text, format_count(MOST_STACK_FRAMES).text);
    if (shortens)
        mprof_job_warn(job, "stacks of over %s frames are written without their recursion",
                       format_count(DEEPEST_WHOLE_STACK).text);
    return MPROF_OK;
}

mprof_status
write_stacks(mprof_job *job, const mprof_costs *costs, stack_writer writer)
{
    open_stack s = {0};
    mprof_status status = check_stack_sizes(job, costs, &s);
    if (status == MPROF_OK && !walk_stacks(job, costs, &s, writer))
        status = fail_without_memory(job);
    vector_clear(job_budget(job), &s.frames);
    vector_clear(job_budget(job), &s.distinct);
    vector_clear(job_budget(job), &s.is_distinct);
    return status;
}
