#include "formats/common/timeline.h"

#include "formats/common/output.h"
#include "formats/common/tree.h"
#include "lib/support/units.h"

#include <errno.h>
#include <glib.h>

enum { MOST_CALLS_BY_DEFAULT = 250000 };

mprof_status
timeline_configure(mprof_job *job, timeline *t)
{
    const char *typed = mprof_job_option(job, "min-time");
    t->min_time_given = typed;
    if (!typed || parse_time(typed, &t->min_time))
        return MPROF_OK;
    return mprof_fail(job->error, MPROF_ERROR_OPTION,
                      "--min-time takes a time with its unit, such as 50us, or 0: not \"%s\"",
                      typed);
}

mprof_status
timeline_begin(mprof_job *job, timeline *t)
{
    const mprof_summary *summary = mprof_log_summary(job->log);
    t->log = job->log;
    t->file.memory = job_budget(job);
    t->origin = MIN(summary->first_time, 0);
    if (!vector_extend(t->file.memory, &t->threads, (size_t)summary->threads + 1))
        return fail_without_memory(job);
    for (uint32_t id = summary->threads; id; id--)
        t->threads.items[mprof_log_thread(t->log, id)->number].id = id;
    return MPROF_OK;
}

uint64_t
timeline_time(const timeline *t, int64_t time)
{
    return (uint64_t)MAX(time, t->origin) - (uint64_t)t->origin;
}

/* The step after one, which has that time. */
static int64_t
next_step_time(size_t step, int64_t time)
{
    return step == 0 ? 1 : step % 3 == 2 ? time / 2 * 5 : time * 2;
}

/* Counts a call that is kept for now, and raises the minimum while too many are. */
static void
adapt_min_time(timeline *t, int64_t duration)
{
    size_t step = t->step;
    for (int64_t time = t->min_time; step + 1 < TIMELINE_STEPS; step++) {
        time = next_step_time(step, time);
        if (duration < time)
            break;
    }
    t->kept_by_step[step]++;
    while (t->kept > MOST_CALLS_BY_DEFAULT && t->step + 1 < TIMELINE_STEPS) {
        t->kept -= t->kept_by_step[t->step];
        t->min_time = next_step_time(t->step++, t->min_time);
    }
}

void
timeline_add(timeline *t, const mprof_event *leave)
{
    int64_t duration = leave->call.duration;
    t->seen++;
    if (duration < t->min_time)
        return;
    t->kept++;
    if (!t->min_time_given)
        adapt_min_time(t, duration);
    uint64_t end = timeline_time(t, leave->time);
    timed_call call = {.start = end - MIN(end, (uint64_t)duration),
                       .end = end,
                       .method = leave->call.method,
                       .depth = mprof_log_path(t->log, leave->path)->depth};
    spill_push(&t->file, &t->threads.items[mprof_log_thread(t->log, leave->thread)->number].ended,
               call);
}

/* Calls come back last ended first, so a caller comes before its callees. Holding it back until
 * they have passed gives them last started first, which the second stack turns around. */
void
timeline_open_thread(timeline *t, size_t number)
{
    spill_stack *ended = &t->threads.items[number].ended;
    VECTOR(timed_call) callers = {0};
    for (bool more = true; more;) {
        timed_call call = {0};
        more = spill_pop(&t->file, ended, &call);
        if (more && call.end - call.start < (uint64_t)t->min_time)
            continue;
        while (callers.count && callers.items[callers.count - 1].depth >= call.depth)
            spill_push(&t->file, &t->ordered, callers.items[--callers.count]);
        if (more && !vector_push(t->file.memory, &callers, call))
            t->file.failure = ENOMEM;
    }
    vector_clear(t->file.memory, &callers);
    spill_stack_clear(&t->file, ended);
}

bool
timeline_next(timeline *t, timed_call *call)
{
    return spill_pop(&t->file, &t->ordered, call);
}

mprof_status
timeline_report(mprof_job *job, const timeline *t)
{
    if (t->file.failure == ENOMEM)
        return fail_without_memory(job);
    if (t->file.failure)
        return mprof_fail(job->error, MPROF_ERROR_IO,
                          "cannot keep the timeline's calls in a temporary file in %s: %s",
                          g_get_tmp_dir(), g_strerror(t->file.failure));
    if (t->kept < t->seen)
        mprof_job_warn(job, "the timeline leaves out %s of %s calls, which are shorter than %s%s",
                       format_count(t->seen - t->kept).text, format_count(t->seen).text,
                       format_time((uint64_t)t->min_time).text,
                       t->min_time_given ? "" : "; --min-time sets another limit");
    return MPROF_OK;
}

mprof_status
timeline_fail_empty(mprof_job *job, const timeline *t)
{
    if (!t->seen)
        return fail_without_metric(job, MPROF_METRIC_CALLS);
    return mprof_fail(job->error, MPROF_ERROR_NO_DATA,
                      "all %s calls are shorter than %s: give a lower --min-time",
                      format_count(t->seen).text, format_time((uint64_t)t->min_time).text);
}

void
timeline_clear(timeline *t)
{
    for (size_t i = 0; i < t->threads.count; i++)
        spill_stack_clear(&t->file, &t->threads.items[i].ended);
    vector_clear(t->file.memory, &t->threads);
    spill_stack_clear(&t->file, &t->ordered);
    spill_file_close(&t->file);
}
