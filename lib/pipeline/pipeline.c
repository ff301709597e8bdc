/* Runs the passes over a log, and hands their events to the models and the emitters. */
#include "lib/analysis/gathering.h"
#include "lib/heap/heap.h"
#include "lib/model/short_calls.h"
#include "lib/pipeline/filter.h"
#include "lib/pipeline/job.h"
#include "lib/pipeline/plan.h"
#include "lib/pipeline/sink.h"
#include "lib/profile/profile.h"
#include "lib/support/presets.h"

#include <mprof/pipeline.h>

enum { KNOWN_NEEDS = MPROF_NEED_TIMELINE * 2 - 1 };

struct mprof_pipeline {
    selection selection;
    GPtrArray *jobs;
    uint32_t needs;

    /* While it runs. */
    mprof_reader *reader;
    filter filter;
    call_tally tally;
    mprof_heap *heap;
    bool filters_events, jobs_listen; /* in this pass */

    mprof_profile *profile;
};

static void
free_job(void *j)
{
    job_free(j);
}

mprof_pipeline *
mprof_pipeline_new(const char *const *options, mprof_error *error)
{
    mprof_error failure = {0};
    selection chosen;
    if (!selection_parse(&chosen, options, &failure)) {
        failure_report(&failure, error);
        return NULL;
    }
    mprof_pipeline *p = g_new(mprof_pipeline, 1);
    *p = (mprof_pipeline){.selection = chosen, .jobs = g_ptr_array_new_with_free_func(free_job)};
    return p;
}

void
mprof_pipeline_free(mprof_pipeline *pipeline)
{
    if (!pipeline)
        return;
    g_ptr_array_unref(pipeline->jobs);
    profile_free(pipeline->profile);
    selection_clear(&pipeline->selection);
    mprof_reader_free(pipeline->reader);
    g_free(pipeline);
}

void
mprof_pipeline_require(mprof_pipeline *pipeline, uint32_t needs)
{
    if (needs & (MPROF_NEED_OBJECT_TYPES | MPROF_NEED_LEAKS))
        needs |= MPROF_NEED_TYPED_COSTS;
    if (needs & (MPROF_NEED_LIVE | MPROF_NEED_TYPED_COSTS | MPROF_NEED_GC | MPROF_NEED_SLOWEST |
                 MPROF_NEED_TIMELINE))
        needs |= MPROF_NEED_PROFILE;
    pipeline->needs |= needs;
}

mprof_status
mprof_pipeline_add(mprof_pipeline *pipeline, const mprof_emitter *emitter, mprof_sink *sink,
                   const char *const *options, mprof_error *error)
{
    if (pipeline->reader)
        return mprof_fail(error, MPROF_ERROR_OPTION, "the pipeline has already run");
    mprof_error failure = {0};
    output_job *j = job_new(emitter, sink, options, &failure);
    if (!j)
        return failure_report(&failure, error);
    g_ptr_array_add(pipeline->jobs, j);
    mprof_pipeline_require(pipeline, j->public.needs);
    return MPROF_OK;
}

const mprof_profile *
mprof_pipeline_profile(const mprof_pipeline *pipeline)
{
    return pipeline->profile;
}

/* NULL after the last job, and once the run has failed. */
static output_job *
running_job(const mprof_pipeline *p, size_t index)
{
    return index < p->jobs->len && reader_is_sound(p->reader) ? p->jobs->pdata[index] : NULL;
}

static void
deliver_events(mprof_pipeline *p, mprof_event *events, size_t count)
{
    mprof_batch batch = {events, p->filters_events ? filter_drop_marked(events, count) : count};
    if (p->profile)
        profile_add_events(p->profile, events, batch.count);
    output_job *j;
    for (size_t i = 0; p->jobs_listen && batch.count && (j = running_job(p, i)); i++)
        if (j->emitter.events)
            job_check(j, j->emitter.events(&j->public, &batch));
}

static void
deliver_pause(mprof_pipeline *p)
{
    mprof_pause *pause = heap_begin_pause(p->heap);
    if (!pause)
        return;
    pause->in_window =
        pause->time <= p->selection.to && pause->time + pause->duration >= p->selection.from;
    if (p->profile && reader_is_sound(p->reader)) {
        if (pause->shot && log_is_last_usable_heapshot(&p->reader->log, pause->shot->number))
            profile_add_live(p->profile, p->heap, pause->shot);
        gathering_pause(p->profile, p->heap, pause);
    }
    output_job *j;
    for (size_t i = 0; p->jobs_listen && (j = running_job(p, i)); i++)
        if (j->emitter.pause && j->public.heap)
            job_check(j, j->emitter.pause(&j->public, pause));
    heap_end_pause(p->heap);
}

static gathering_run
run_for_gatherers(const mprof_pipeline *p, const uint32_t *shown_paths)
{
    const selection *s = &p->selection;
    return (gathering_run){p->profile, &p->tally, s->from, s->to, s->threads, shown_paths};
}

static size_t
drop_short_calls(mprof_event *events, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (events[i].kind != EVENT_SHORT_CALLS)
            events[kept++] = events[i];
    return kept;
}

static void
deliver(mprof_pipeline *p, mprof_event *events, size_t count)
{
    if (p->profile) {
        gathering_run run = run_for_gatherers(p, NULL);
        gathering_events(&run, &(mprof_batch){events, count});
        profile_follow_calls(p->profile, events, count);
    }
    if (p->reader->pass.setup.mode.calls == CALLS_WITH_LEAVES)
        count = drop_short_calls(events, count);
    if (p->filters_events) {
        filter_apply(&p->filter, events, count);
        events = p->filter.events.items;
        count = p->filter.events.count;
    }
    while (count && reader_is_sound(p->reader)) {
        size_t taken = p->heap ? heap_follow(p->heap, events, count) : count;
        deliver_events(p, events, taken);
        if (p->heap)
            deliver_pause(p);
        events += taken;
        count -= taken;
    }
}

static void
start_profile(mprof_pipeline *p)
{
    g_clear_pointer(&p->profile, profile_free);
    if (p->needs & MPROF_NEED_PROFILE) {
        p->profile = profile_new(&p->reader->log, p->needs, &p->tally);
        p->profile->filters = (const char *const *)p->selection.options;
        if (gathering_takes_leaves(p->needs))
            profile_take_calls(p->profile, p->reader->all_frames);
        gathering_run run = run_for_gatherers(p, NULL);
        gathering_begin(p->profile, p->needs, &run);
    }
}

static void
begin_jobs(mprof_pipeline *p)
{
    output_job *j;
    p->jobs_listen = true;
    for (size_t i = 0; (j = running_job(p, i)); i++) {
        j->public.heap = j->public.needs & MPROF_NEED_HEAP ? p->heap : NULL;
        if (j->emitter.begin)
            job_check(j, j->emitter.begin(&j->public));
    }
}

static void
check_log_fills_jobs(mprof_pipeline *p)
{
    output_job *j;
    for (size_t i = 0; (j = running_job(p, i)); i++) {
        const mprof_summary *summary = &p->reader->log.summary;
        const char *lacking = j->emitter.lacks ? j->emitter.lacks(summary) : NULL;
        if (lacking)
            fail(&p->reader->log.failure, MPROF_ERROR_NO_DATA,
                 "the log holds nothing for %s; record %swith %s", j->emitter.name,
                 summary->damage_count ? "an undamaged one " : "", how_to_record(lacking).text);
    }
}

static bool
has_window(const mprof_pipeline *p)
{
    return p->selection.from > INT64_MIN || p->selection.to < INT64_MAX;
}

static demands
demands_of(const mprof_pipeline *p)
{
    demands asked = {.needs = p->needs,
                     .has_filters = p->selection.options != NULL,
                     .has_window = has_window(p),
                     .calls = CALLS_ADDED_UP};
    for (size_t i = 0; i < p->jobs->len; i++) {
        const output_job *j = p->jobs->pdata[i];
        if (!j->emitter.events)
            continue;
        asked.has_listeners = true;
        if (!(j->public.needs & MPROF_NEED_NO_LEAVES))
            asked.calls = CALLS_WITH_BOTH;
        else if (!(j->public.needs & MPROF_NEED_NO_ENTERS))
            asked.calls |= CALLS_WITH_ENTERS;
    }
    if (gathering_takes_leaves(p->needs) || (p->needs & MPROF_NEED_TIMELINE)) {
        asked.has_listeners = true;
        asked.calls |= CALLS_WITH_LEAVES;
    }
    return asked;
}

/* Only the window is known before the log is complete. The profile gets the rest at its end. */
static void
start_filter(mprof_pipeline *p, bool is_whole)
{
    filter_clear(&p->filter);
    p->filter = (filter){.selection = &p->selection,
                         .log = &p->reader->log,
                         .all_frames = p->reader->all_frames,
                         .maps_paths = is_whole};
    p->filters_events = is_whole ? p->selection.options != NULL : has_window(p);
}

static void
run_first_pass(mprof_pipeline *p, plan planned)
{
    mprof_reader *r = p->reader;
    mprof_heap *heap = planned.notes_heap_layout ? heap_new(&r->log) : NULL;
    planned.first.tally = p->needs & MPROF_NEED_PROFILE ? &p->tally : NULL;
    if (!planned.listeners_wait) {
        start_filter(p, false);
        start_profile(p);
        begin_jobs(p);
    }
    reader_begin_pass(r, planned.first, planned.reread);
    if (planned.tries_survivors)
        survivors_begin(&heap->survivors, true);
    mprof_event *events;
    size_t count;
    while (reader_next_events(r, &events, &count)) {
        if (heap)
            heap_layout_note(&heap->layout, events, count);
        if (planned.tries_survivors)
            survivors_note(&heap->survivors, events, count);
        if (!planned.listeners_wait)
            deliver(p, events, count);
    }
    p->jobs_listen = false;
    p->heap = heap;
}

static void
prepare_heap(mprof_pipeline *p, plan planned)
{
    heap_finalize_layout(p->heap);
    if (planned.tries_survivors)
        survivors_end(&p->heap->survivors);
}

static void
run_survivor_pass(mprof_pipeline *p)
{
    mprof_event *events;
    size_t count;
    p->reader->passes_planned++;
    reader_begin_pass(p->reader, (pass_setup){.mode.calls = CALLS_FIRST_USES}, REREAD_NEVER);
    survivors_begin(&p->heap->survivors, false);
    while (reader_next_events(p->reader, &events, &count))
        survivors_note(&p->heap->survivors, events, count);
    survivors_end(&p->heap->survivors);
}

static void
run_recount_pass(mprof_pipeline *p)
{
    mprof_event *events;
    size_t count;
    p->reader->passes_planned++;
    tally_rewind(&p->tally);
    reader_begin_pass(p->reader, (pass_setup){{.calls = CALLS_ADDED_UP}, true, &p->tally},
                      REREAD_NEVER);
    while (reader_next_events(p->reader, &events, &count))
        continue;
}

static void
run_last_pass(mprof_pipeline *p, plan planned)
{
    mprof_reader *r = p->reader;
    r->passes_planned = 2;
    if (r->sequence.reread == REREAD_NEVER)
        fail(&r->log.failure, MPROF_ERROR_LIMIT,
             "an address is named again after its use, so the log must be read twice; give it as "
             "a plain file");
    if (p->heap && heap_needs_survivor_pass(p->heap))
        run_survivor_pass(p);
    if (planned.recounts_calls && reader_is_sound(r))
        run_recount_pass(p);
    if (!reader_is_sound(r))
        return;
    reader_begin_pass(r, planned.last, REREAD_NEVER);
    start_profile(p); /* while the workers begin */
    mprof_event *events;
    size_t count;
    while (reader_next_events(r, &events, &count))
        deliver(p, events, count);
    if (p->heap && reader_is_sound(r)) {
        pauses_end_of_log(&p->heap->pauses);
        deliver_pause(p);
    }
}

static void
run_passes(mprof_pipeline *p)
{
    mprof_reader *r = p->reader;
    demands asked = demands_of(p);
    plan planned = plan_passes(&asked, &r->log);
    p->tally = (call_tally){&r->log.budget, p->selection.from, p->selection.to,
                            .is_raw = p->selection.has_raw_times};
    r->passes_planned = 1U + (planned.has_last || planned.notes_heap_layout);
    run_first_pass(p, planned);
    check_log_fills_jobs(p);
    if (p->selection.options && reader_is_sound(r))
        selection_resolve(&p->selection, &r->log);
    if (!reader_is_sound(r))
        return;

    planned = plan_passes(&asked, &r->log);
    start_filter(p, true);
    if (planned.follows_heap)
        prepare_heap(p, planned);
    else
        g_clear_pointer(&p->heap, heap_free);
    if (planned.listeners_wait)
        begin_jobs(p);
    if (planned.has_last && reader_is_sound(r))
        run_last_pass(p, planned);
    if (reader_is_sound(r) && r->done < 1)
        reader_report_progress(r, 1);
}

static void
finish_jobs(mprof_pipeline *p)
{
    if (p->profile && reader_is_sound(p->reader))
        profile_take_calls(p->profile, p->reader->all_frames);
    if (p->profile && reader_is_sound(p->reader)) {
        gathering_run run = run_for_gatherers(p, filter_shown_paths(&p->filter));
        gathering_finish(&run);
        profile_finish(p->profile, run.shown_paths, run.threads);
    }
    output_job *j;
    for (size_t i = 0; (j = running_job(p, i)); i++) {
        j->public.profile = p->profile;
        if (j->emitter.finish)
            job_check(j, j->emitter.finish(&j->public));
    }
    for (size_t i = 0; (j = running_job(p, i)); i++) {
        sink_flush(j->public.sink);
        job_check(j, MPROF_OK);
    }
}

/* With NULL for both, it parts them again. */
static void
connect_jobs(mprof_pipeline *p, mprof_reader *reader, GHashTable *warnings)
{
    for (size_t i = 0; i < p->jobs->len; i++) {
        output_job *j = p->jobs->pdata[i];
        j->reader = reader;
        j->warnings = warnings;
        j->public.log = &p->reader->log;
        j->public.heap = NULL;
        sink_watch(j->public.sink, reader ? &reader->cancelled : NULL);
    }
}

mprof_status
mprof_pipeline_run(mprof_pipeline *pipeline, mprof_reader *reader, mprof_error *error)
{
    if (pipeline->reader || reader->passes_begun)
        return mprof_fail(error, MPROF_ERROR_OPTION,
                          "a pipeline runs once, on a reader that has not been read from");
    if (pipeline->needs & ~(uint32_t)KNOWN_NEEDS)
        return mprof_fail(error, MPROF_ERROR_VERSION,
                          "a format or analysis needs a newer libmprof than %s", mprof_version());
    g_autoptr(GHashTable) warnings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    pipeline->reader = reader_hold(reader);
    connect_jobs(pipeline, reader, warnings);
    run_passes(pipeline);
    finish_jobs(pipeline);
    connect_jobs(pipeline, NULL, NULL);
    filter_clear(&pipeline->filter);
    tally_clear(&pipeline->tally);
    g_clear_pointer(&pipeline->heap, heap_free);
    if (!reader_is_sound(reader))
        g_clear_pointer(&pipeline->profile, profile_free);
    return failure_report(&reader->log.failure, error);
}
