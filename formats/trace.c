/* Chrome's trace events. A thread's tid is its number, and the collector has the one after the
 * last. Calls are written at the end, and everything else as it comes: readers sort by time. */
#include "formats/builtin.h"
#include "formats/common/frames.h"
#include "formats/common/output.h"
#include "formats/common/timeline.h"
#include "lib/support/json.h"

#include <glib.h>
#include <math.h>

typedef struct {
    bool open;
    uint64_t start;
    bool collects[2]; /* by generation */
} gc_pause;

typedef struct {
    const mprof_log *log;
    timeline timeline;
    frame_table frames;
    gc_pause pause;
    VECTOR(bool) tids_used;
    json json; /* of depth 0 until there is an event */
    text out;
} trace;

static const char *
lacks(const mprof_summary *summary)
{
    bool has_any = summary->calls || summary->lock_contentions || summary->exceptions_thrown ||
                   events_of_kind(summary, MPROF_EVENT_GC) ||
                   events_of_kind(summary, MPROF_EVENT_COUNTER_VALUES);
    return has_any ? NULL : "calls,gc";
}

static size_t
collector_tid(const trace *t)
{
    return t->tids_used.count - 1;
}

/* In µs. */
static void
write_time(trace *t, const char *key, uint64_t ns)
{
    json_key(&t->json, key);
    text_fixed(&t->out, ns, 3);
}

/* Writes up to the event's name. The file's start waits for this, as filters may leave no event. */
static void
begin_event(trace *t, const char *phase, const char *category, size_t tid, uint64_t time)
{
    json *j = &t->json;
    if (!j->depth) {
        json_open(j, NULL, '{');
        json_open(j, "traceEvents", '[');
    }
    json_break(j);
    json_open(j, NULL, '{');
    json_text(j, "ph", phase);
    if (*phase == 'i')
        json_text(j, "s", "t"); /* an instant's scope is its thread */
    if (category)
        json_text(j, "cat", category);
    json_count(j, "pid", 1);
    json_count(j, "tid", tid);
    write_time(t, "ts", time);
    t->tids_used.items[tid] = true;
}

/* Ends an event with the method that it happened in, if that is known. */
static void
end_with_method(trace *t, uint32_t path)
{
    uint32_t method = mprof_log_path(t->log, path)->method;
    if (method) {
        json_open(&t->json, "args", '{');
        json_raw(&t->json, "in", frame_of_method(&t->frames, method)->name);
        json_close(&t->json, '}');
    }
    json_close(&t->json, '}');
}

static void
write_throw(trace *t, const mprof_event *event)
{
    begin_event(t, "i", "exception", mprof_log_thread(t->log, event->thread)->number,
                timeline_time(&t->timeline, event->time));
    json_text(&t->json, "name", "throw");
    end_with_method(t, event->path);
}

static void
write_lock_wait(trace *t, const mprof_event *event)
{
    if (event->monitor.action == MPROF_MONITOR_CONTENTION || event->monitor.waited < 0)
        return;
    uint64_t end = timeline_time(&t->timeline, event->time);
    uint64_t waited = MIN(end, (uint64_t)event->monitor.waited);
    begin_event(t, "X", "lock", mprof_log_thread(t->log, event->thread)->number, end - waited);
    json_text(&t->json, "name",
              event->monitor.action == MPROF_MONITOR_FAILED ? "lock wait (gave up)" : "lock wait");
    write_time(t, "dur", waited);
    end_with_method(t, event->path);
}

/* A concurrent major collection starts in one pause and ends in another: both count as major. */
static void
follow_collector(trace *t, const mprof_event *event)
{
    gc_pause *pause = &t->pause;
    uint64_t time = timeline_time(&t->timeline, event->time);
    uint32_t phase = event->gc.phase;
    bool stops = phase == MPROF_GC_PRE_STOP_WORLD || phase == MPROF_GC_PRE_STOP_WORLD_LOCKED ||
                 phase == MPROF_GC_POST_STOP_WORLD;
    if (stops && !pause->open) {
        *pause = (gc_pause){.open = true, .start = time};
    } else if (phase == MPROF_GC_START || phase == MPROF_GC_END) {
        pause->collects[event->gc.generation != 0] = true;
    } else if (phase == MPROF_GC_POST_START_WORLD && pause->open) {
        begin_event(t, "X", "gc", collector_tid(t), pause->start);
        json_text(&t->json, "name",
                  pause->collects[1]   ? "GC pause (major)"
                  : pause->collects[0] ? "GC pause (minor)"
                                       : "GC pause");
        write_time(t, "dur", MAX(time, pause->start) - pause->start);
        json_close(&t->json, '}');
        pause->open = false;
    }
}

static void
write_counter(trace *t, int64_t time, const char *name, const char *unit, double value)
{
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    begin_event(t, "C", "counter", 0, timeline_time(&t->timeline, time));
    json_text(&t->json, "name", name);
    json_open(&t->json, "args", '{');
    json_raw(&t->json, unit, g_ascii_formatd(number, sizeof number, "%.15g", value));
    json_close(&t->json, '}');
    json_close(&t->json, '}');
}

static void
write_runtime_counters(trace *t, const mprof_event *event)
{
    for (uint32_t i = 0; i < event->count; i++) {
        const mprof_counter *c = &event->counters[i];
        if (!c->name || c->text || !isfinite(c->value))
            continue;
        g_autofree char *full_name =
            c->category ? g_strconcat(c->category, ": ", c->name, NULL) : NULL;
        const char *name = full_name ? full_name : c->name;
        if (c->unit == MPROF_UNIT_100_NS)
            write_counter(t, event->time, name, "ms", c->value / 10000);
        else
            write_counter(t, event->time, name, c->unit == MPROF_UNIT_BYTES ? "bytes" : "value",
                          c->value);
    }
}

static mprof_status
take_events(mprof_job *job, const mprof_batch *batch)
{
    trace *t = job->state;
    for (size_t i = 0; i < batch->count; i++) {
        const mprof_event *event = &batch->events[i];
        switch (event->kind) {
        case MPROF_EVENT_LEAVE:
            timeline_add(&t->timeline, event);
            break;
        case MPROF_EVENT_THROW:
            write_throw(t, event);
            break;
        case MPROF_EVENT_MONITOR:
            write_lock_wait(t, event);
            break;
        case MPROF_EVENT_GC:
            follow_collector(t, event);
            break;
        case MPROF_EVENT_GC_RESIZE:
            write_counter(t, event->time, "Heap size", "bytes", (double)event->gc_resize.bytes);
            break;
        case MPROF_EVENT_COUNTER_VALUES:
            write_runtime_counters(t, event);
            break;
        default:
            break;
        }
    }
    return MPROF_OK;
}

/* Callers go first, because the file's order decides between calls of one start and length. */
static void
write_calls(trace *t)
{
    for (size_t number = 0; number < t->timeline.threads.count; number++) {
        timeline_open_thread(&t->timeline, number);
        for (timed_call call; timeline_next(&t->timeline, &call);) {
            begin_event(t, "X", "call", number, call.start);
            json_raw(&t->json, "name", frame_of_method(&t->frames, call.method)->name);
            write_time(t, "dur", call.end - call.start);
            json_close(&t->json, '}');
        }
    }
}

static void
write_thread_names(trace *t)
{
    for (size_t tid = 1; tid <= collector_tid(t); tid++) {
        if (!t->tids_used.items[tid])
            continue;
        g_autofree char *title = tid == collector_tid(t)
                                     ? g_strdup("Garbage collector")
                                     : thread_title(t->log, t->timeline.threads.items[tid].id);
        begin_event(t, "M", NULL, tid, 0);
        json_text(&t->json, "name", "thread_name");
        json_open(&t->json, "args", '{');
        json_text(&t->json, "name", title);
        json_close(&t->json, '}');
        json_close(&t->json, '}');
    }
}

static mprof_status
configure(mprof_job *job)
{
    trace *t = job->state;
    return timeline_configure(job, &t->timeline);
}

static mprof_status
begin(mprof_job *job)
{
    trace *t = job->state;
    t->log = job->log;
    output_init(&t->out, job);
    t->json = (json){&t->out, .compact = true};
    if (!frame_table_init(&t->frames, job->log, escape_json) ||
        !vector_extend(job_budget(job), &t->tids_used,
                       (size_t)mprof_log_summary(job->log)->threads + 2))
        return fail_without_memory(job);
    return timeline_begin(job, &t->timeline);
}

static mprof_status
finish(mprof_job *job)
{
    trace *t = job->state;
    const timeline *calls = &t->timeline;
    if (!t->json.depth && !calls->seen)
        return mprof_fail(job->error, MPROF_ERROR_NO_DATA,
                          "no calls, pauses, lock waits, throws or counters are left to write: "
                          "they lie outside the filters");
    if (!t->json.depth && !calls->kept)
        return timeline_fail_empty(job, calls);
    write_calls(t);
    write_thread_names(t);
    json *j = &t->json;
    json_close(j, ']');
    json_break(j);
    json_text(j, "displayTimeUnit", "ns");
    json_break(j);
    json_open(j, "otherData", '{');
    json_signed(j, "min_time_ns", calls->min_time);
    json_count(j, "calls_left_out", calls->seen - calls->kept);
    json_close(j, '}');
    json_close(j, '}');
    text_char(&t->out, '\n');
    text_flush(&t->out);
    return timeline_report(job, calls);
}

static void
release(mprof_job *job)
{
    trace *t = job->state;
    timeline_clear(&t->timeline);
    frame_table_clear(&t->frames);
    vector_clear(job_budget(job), &t->tids_used);
}

const mprof_emitter trace_emitter = {
    .abi = MPROF_EMITTER_ABI,
    .size = sizeof(mprof_emitter),
    .name = "trace",
    .summary = "A timeline of calls, pauses, locks and counters, for Perfetto and chrome://tracing",
    .extensions = (const char *const[]){".trace.json", NULL},
    .options = (const mprof_option[]){MIN_TIME_OPTION, {0}},
    .needs = MPROF_NEED_TIME_ORDER,
    .state_size = sizeof(trace),
    .lacks = lacks,
    .configure = configure,
    .begin = begin,
    .events = take_events,
    .finish = finish,
    .release = release,
};
