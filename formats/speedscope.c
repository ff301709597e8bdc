/* speedscope's own format, with an "evented" profile for each thread. A merged tree is laid out as
 * if each path had run once, which takes two events for a path however deep it is. */
#include "formats/builtin.h"
#include "formats/common/frames.h"
#include "formats/common/output.h"
#include "formats/common/timeline.h"
#include "formats/common/tree.h"
#include "lib/support/json.h"

#include <glib.h>

typedef struct {
    uint64_t end;
    uint32_t frame, depth;
} open_frame;

typedef struct {
    mprof_job *job;
    bool in_time_order;
    weight weight;
    timeline timeline;
    frame_table frames;
    VECTOR(open_frame) open;
    uint64_t now; /* of the last event */
    bool has_profile;
    json json;
    text out;
} speedscope;

static void
write_event(speedscope *s, const char *type, uint32_t frame_number, uint64_t at)
{
    s->now = MAX(s->now, at);
    json_break(&s->json);
    json_open(&s->json, NULL, '{');
    json_text(&s->json, "type", type);
    json_count(&s->json, "frame", frame_number);
    json_count(&s->json, "at", s->now);
    json_close(&s->json, '}');
}

/* Closes the frames that cannot hold a call of that depth and start. */
static void
close_frames(speedscope *s, uint32_t depth, uint64_t start)
{
    for (; s->open.count; s->open.count--) {
        const open_frame *last = &s->open.items[s->open.count - 1];
        if (last->depth < depth && last->end >= start)
            break;
        write_event(s, "C", last->frame, last->end);
    }
}

static bool
write_call(speedscope *s, const timed_call *call)
{
    uint32_t number = frame_of_method(&s->frames, call->method)->number;
    close_frames(s, call->depth, call->start);
    write_event(s, "O", number, call->start);
    return vector_push(job_budget(s->job), &s->open, (open_frame){call->end, number, call->depth});
}

static void
end_profile(speedscope *s)
{
    close_frames(s, 0, 0);
    json_close(&s->json, ']');
    json_break(&s->json);
    json_count(&s->json, "endValue", s->now);
    json_close(&s->json, '}');
}

/* Ends the one before it. */
static void
begin_profile(speedscope *s, uint32_t thread, uint64_t start)
{
    g_autofree char *title = thread_title(s->job->log, thread);
    const char *unit = metric_unit(s->weight.metric);
    if (s->has_profile)
        end_profile(s);
    json_break(&s->json);
    json_open(&s->json, NULL, '{');
    json_text(&s->json, "type", "evented");
    json_text(&s->json, "name", title);
    json_text(&s->json, "unit", strcmp(unit, "count") == 0 ? "none" : unit);
    json_count(&s->json, "startValue", start);
    json_open(&s->json, "events", '[');
    s->now = start;
    s->has_profile = true;
}

static bool
write_merged(speedscope *s)
{
    const mprof_costs *costs = s->weight.costs;
    for (tree_walk walk = {.profile = s->job->profile, .costs = costs}; tree_next(&walk);) {
        timed_call call = {.method = walk.path->method, .depth = MAX(walk.path->depth, 1)};
        /* A thread has no frame, so what it costs itself is shown beside its outermost ones. */
        uint64_t width = walk.path->depth ? costs->total[walk.id] : costs->self[walk.id];
        if (!walk.path->depth)
            begin_profile(s, walk.path->thread, 0);
        close_frames(s, call.depth, 0);
        call.start = s->now;
        call.end = s->now + width;
        if (width && !write_call(s, &call))
            return false;
    }
    return true;
}

static bool
write_timeline(speedscope *s)
{
    timeline *t = &s->timeline;
    for (size_t number = 0; number < t->threads.count; number++) {
        timed_call call;
        timeline_open_thread(t, number);
        for (bool first = true; timeline_next(t, &call); first = false) {
            if (first)
                begin_profile(s, t->threads.items[number].id, call.start);
            if (!write_call(s, &call))
                return false;
        }
    }
    return true;
}

static void
write_frames(speedscope *s)
{
    json *j = &s->json;
    json_break(j);
    json_open(j, "shared", '{');
    json_open(j, "frames", '[');
    for (const frame *f = s->frames.frames; f < s->frames.frames + s->frames.count; f++) {
        json_break(j);
        json_open(j, NULL, '{');
        json_raw(j, "name", f->name);
        const mprof_definition *source = frame_source(&s->frames, f);
        if (source) {
            json_text(j, "file", source->file);
            json_count(j, "line", source->line);
        } else if (f->module) {
            json_raw(j, "file", f->module);
        }
        json_close(j, '}');
    }
    json_close(j, ']');
    json_close(j, '}');
}

static mprof_status
configure(mprof_job *job)
{
    speedscope *s = job->state;
    s->job = job;
    s->in_time_order = mprof_job_option(job, "timeline");
    mprof_status status = weight_configure(job, &s->weight);
    if (status != MPROF_OK)
        return status;
    if (s->in_time_order && s->weight.metric != MPROF_METRIC_TIME)
        return mprof_fail(job->error, MPROF_ERROR_OPTION,
                          "a timeline shows time, so it cannot be weighted by %s",
                          mprof_metric_name(s->weight.metric));
    if (s->in_time_order)
        job->needs = MPROF_NEED_TIME_ORDER;
    return timeline_configure(job, &s->timeline);
}

static mprof_status
begin(mprof_job *job)
{
    speedscope *s = job->state;
    if (s->in_time_order)
        return timeline_begin(job, &s->timeline);
    /* Not an error, as the option can be meant for a trace in the same run. */
    if (mprof_job_option(job, "min-time"))
        mprof_job_warn(job, "speedscope keeps every call: --min-time applies only with --timeline");
    return MPROF_OK;
}

static mprof_status
take_events(mprof_job *job, const mprof_batch *batch)
{
    speedscope *s = job->state;
    for (size_t i = 0; s->in_time_order && i < batch->count; i++)
        if (batch->events[i].kind == MPROF_EVENT_LEAVE)
            timeline_add(&s->timeline, &batch->events[i]);
    return MPROF_OK;
}

static mprof_status
finish(mprof_job *job)
{
    speedscope *s = job->state;
    if (s->in_time_order && !s->timeline.kept)
        return timeline_fail_empty(job, &s->timeline);
    mprof_status status = s->in_time_order ? MPROF_OK : weight_resolve(job, &s->weight);
    if (status != MPROF_OK)
        return status;
    output_init(&s->out, job);
    s->json = (json){&s->out, .compact = true};
    json_open(&s->json, NULL, '{');
    json_text(&s->json, "$schema", "https://www.speedscope.app/file-format-schema.json");
    json_break(&s->json);
    json_text(&s->json, "exporter", "libmprof");
    json_text(&s->json, "name",
              s->in_time_order ? "timeline" : mprof_metric_name(s->weight.metric));
    json_open(&s->json, "profiles", '[');
    if (!frame_table_init(&s->frames, job->log, escape_json) ||
        !(s->in_time_order ? write_timeline(s) : write_merged(s)))
        return fail_without_memory(job);
    end_profile(s);
    json_close(&s->json, ']');
    write_frames(s);
    json_close(&s->json, '}');
    text_char(&s->out, '\n');
    text_flush(&s->out);
    return timeline_report(job, &s->timeline);
}

static void
release(mprof_job *job)
{
    speedscope *s = job->state;
    timeline_clear(&s->timeline);
    frame_table_clear(&s->frames);
    vector_clear(job_budget(job), &s->open);
}

const mprof_emitter speedscope_emitter = {
    .abi = MPROF_EMITTER_ABI,
    .size = sizeof(mprof_emitter),
    .name = "speedscope",
    .summary = "A flame graph or timeline for each thread, for speedscope",
    .extensions = (const char *const[]){".speedscope.json", NULL},
    .options =
        (const mprof_option[]){METRIC_OPTION,
                               {"timeline", NULL, "Give the calls in time order, not merged"},
                               MIN_TIME_OPTION,
                               {0}},
    .needs = MPROF_NEED_PROFILE | MPROF_NEED_NO_ENTERS | MPROF_NEED_NO_LEAVES,
    .state_size = sizeof(speedscope),
    .lacks = weight_lacks,
    .configure = configure,
    .begin = begin,
    .events = take_events,
    .finish = finish,
    .release = release,
};
