#include "tests/model/story.h"

#include <inttypes.h>
#include <string.h>

static bool
is_call(const mprof_event *event)
{
    return event->kind <= MPROF_EVENT_EXCEPTION_LEAVE;
}

static const char *
told_kind(const mprof_event *event)
{
    static const char *const names[] = {
        [MPROF_EVENT_ENTER] = "enter",
        [MPROF_EVENT_LEAVE] = "leave",
        [MPROF_EVENT_EXCEPTION_LEAVE] = "unwind",
        [MPROF_EVENT_ALLOCATION] = "new",
        [MPROF_EVENT_THROW] = "throw",
        [MPROF_EVENT_MONITOR] = "lock",
        [MPROF_EVENT_SAMPLE] = "sample",
        [MPROF_EVENT_GAP] = "gap",
        [MPROF_EVENT_WAIT] = "wait",
    };
    return event->kind < G_N_ELEMENTS(names) ? names[event->kind] : NULL;
}

static void
tell_place(GString *story, const mprof_log *log, const mprof_event *event)
{
    g_autofree char *path = path_text(log, event->path);
    if (*path)
        g_string_append_printf(story, " %s", path);
    else if (is_call(event))
        g_string_append_printf(story, " %s", mprof_log_method(log, event->call.method)->name);
}

static void
tell_details(GString *story, const mprof_log *log, const mprof_event *event)
{
    if (event->kind == MPROF_EVENT_ALLOCATION)
        g_string_append_printf(story, " %s", mprof_log_type(log, event->allocation.type)->name);
    if ((event->kind == MPROF_EVENT_LEAVE && event->path) || event->kind == MPROF_EVENT_WAIT)
        g_string_append_printf(story, " %" PRId64, event->call.duration);
    if (event->kind == MPROF_EVENT_MONITOR && event->monitor.action != MPROF_MONITOR_CONTENTION)
        g_string_append_printf(story, " %" PRId64, event->monitor.waited);
    if (event->flags & MPROF_EVENT_UNWOUND && event->kind == MPROF_EVENT_LEAVE)
        g_string_append(story, " unwound");
    if (event->flags & MPROF_EVENT_REPAIRED)
        g_string_append(story, " repaired");
    if (event->flags & MPROF_EVENT_STILL_OPEN)
        g_string_append(story, " open");
}

static char *
tell(const mprof_log *log, const GArray *events)
{
    GString *story = g_string_new("");
    for (guint i = 0; i < events->len; i++) {
        const mprof_event *event = &g_array_index(events, mprof_event, i);
        if (!told_kind(event))
            continue;
        g_string_append_printf(story, "%" PRIu32 " %" PRId64 " %s",
                               mprof_log_thread(log, event->thread)->number, event->time,
                               told_kind(event));
        if (event->kind != MPROF_EVENT_GAP) {
            tell_place(story, log, event);
            tell_details(story, log, event);
        }
        g_string_append_c(story, '\n');
    }
    return g_string_free(story, FALSE);
}

void
pull_events(test_run *run, GArray *events)
{
    if (!run->reader)
        return;
    mprof_batch batch;
    while ((run->status = mprof_reader_next(run->reader, &batch, &run->error)) == MPROF_OK) {
        if (events)
            g_array_append_vals(events, batch.events, (guint)batch.count);
    }
    run->summary = mprof_log_summary(run->log);
}

test_run *
read_through(GBytes *log, const char *const *options)
{
    test_run *run = open_log(log, options);
    pull_events(run, NULL);
    return run;
}

test_run *
read_story(GBytes *log, const char *const *options)
{
    g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(mprof_event));
    test_run *run = open_log(log, options);
    pull_events(run, events);
    run->text = tell(run->log, events);
    return run;
}

static GArray **
kept_events(mprof_job *job)
{
    return job->state;
}

static mprof_status
begin(mprof_job *job)
{
    *kept_events(job) = g_array_new(FALSE, FALSE, sizeof(mprof_event));
    return MPROF_OK;
}

static mprof_status
keep(mprof_job *job, const mprof_batch *batch)
{
    g_array_append_vals(*kept_events(job), batch->events, (guint)batch->count);
    return MPROF_OK;
}

static mprof_status
finish(mprof_job *job)
{
    g_autofree char *story = tell(job->log, *kept_events(job));
    mprof_sink_write(job->sink, story, strlen(story));
    return MPROF_OK;
}

static void
release(mprof_job *job)
{
    g_clear_pointer(kept_events(job), g_array_unref);
}

const mprof_emitter story_emitter = {
    .abi = MPROF_EMITTER_ABI,
    .size = sizeof(mprof_emitter),
    .name = "story",
    .summary = "The events as text",
    .extensions = OPTIONS(".story"),
    .needs = MPROF_NEED_TIME_ORDER,
    .state_size = sizeof(GArray *),
    .begin = begin,
    .events = keep,
    .finish = finish,
    .release = release,
};
