/* Plans the passes over a log, and hands their events to the models and the emitters. */
#include "lib/analysis/gathering.h"
#include "lib/heap/heap.h"
#include "lib/pipeline/filter.h"
#include "lib/pipeline/job.h"
#include "lib/pipeline/sink.h"
#include "lib/profile/profile.h"

#include <mprof/pipeline.h>

enum {
    NEEDS_OF_PROFILE_HEAP = MPROF_NEED_LIVE | MPROF_NEED_OBJECT_TYPES | MPROF_NEED_LEAKS,
    NEEDS_OF_HEAP = MPROF_NEED_HEAP | NEEDS_OF_PROFILE_HEAP,
    KNOWN_NEEDS = MPROF_NEED_NO_ENTERS * 2 - 1,
    NEEDS_COMPLETE_LOG =
        MPROF_NEED_TIME_ORDER | MPROF_NEED_HEAP | MPROF_NEED_OBJECT_TYPES | MPROF_NEED_LEAKS
};

struct mprof_pipeline {
    selection selection;
    GPtrArray *jobs;
    uint32_t needs;

    /* While it runs. */
    mprof_reader *reader;
    filter filter;
    mprof_heap *heap;
    bool jobs_listen; /* to this pass */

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
    if (needs & (NEEDS_OF_PROFILE_HEAP | MPROF_NEED_TYPED_COSTS))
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
    mprof_batch batch = {events, p->filter.log ? filter_drop_marked(events, count) : count};
    if (p->profile) {
        profile_add_events(p->profile, events, batch.count);
        gathering_events(p->profile, &batch);
    }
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

static void
deliver(mprof_pipeline *p, mprof_event *events, size_t count)
{
    if (p->filter.log) {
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

/* Whether a job takes events, and lacks one of those needs. With 0, whether any takes them. */
static bool
has_job_for_events(const mprof_pipeline *p, uint32_t unless)
{
    for (size_t i = 0; i < p->jobs->len; i++) {
        const output_job *j = p->jobs->pdata[i];
        if (j->emitter.events && (!unless || (j->public.needs & unless) != unless))
            return true;
    }
    return false;
}

static bool
wants_stacks(const mprof_pipeline *p)
{
    return has_job_for_events(p, 0) || (p->needs & (MPROF_NEED_PROFILE | MPROF_NEED_HEAP));
}

/* For a pass that has just begun. */
static void
tally_calls_if_unheard(mprof_pipeline *p)
{
    if (p->profile && !p->filter.log && !gathering_takes_events(p->profile) &&
        !(p->jobs_listen && has_job_for_events(p, MPROF_NEED_NO_ENTERS | MPROF_NEED_NO_LEAVES)))
        p->reader->pass.stacks.tally = profile_call_tally(p->profile);
}

static void
start_profile(mprof_pipeline *p)
{
    g_clear_pointer(&p->profile, profile_free);
    if (p->needs & MPROF_NEED_PROFILE) {
        p->profile = profile_new(&p->reader->log, p->needs);
        gathering_begin(p->profile, p->needs);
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
                 "the log holds nothing for %s; record %swith --profile=log:%s", j->emitter.name,
                 summary->damage_count ? "an undamaged one " : "", lacking);
    }
}

/* A profile is right after one pass unless names turn out to have come too late, or the heap to
 * be needed. A spool is too dear for that chance, except where it is a real one. */
static bool
may_read_again(const mprof_pipeline *p)
{
    const char *recorded_with = p->reader->log.summary.options;
    bool may_have_samples = !recorded_with || strstr(recorded_with, "sampl");
    return (p->needs & (NEEDS_OF_PROFILE_HEAP | MPROF_NEED_TYPED_COSTS)) ||
           ((p->needs & MPROF_NEED_PROFILE) &&
            (may_have_samples || sequence_rereads_freely(&p->reader->sequence)));
}

static bool
profile_was_misread(const mprof_pipeline *p)
{
    const symbols *names = &p->reader->log.symbols;
    return names->methods_misread || (names->types_misread && (p->needs & MPROF_NEED_TYPED_COSTS));
}

static bool
heap_is_of_use(const mprof_pipeline *p)
{
    const mprof_summary *s = &p->reader->log.summary;
    bool has_objects_to_name =
        (s->exceptions_thrown || s->lock_contentions) && (s->allocations || s->heapshot_count);
    return (p->needs & MPROF_NEED_HEAP) ||
           ((p->needs & (MPROF_NEED_LIVE | MPROF_NEED_LEAKS)) && s->heapshot_count) ||
           ((p->needs & MPROF_NEED_OBJECT_TYPES) && has_objects_to_name);
}

/* Returns the heap, if its layout was noted and it is of use. */
static mprof_heap *
run_first_pass(mprof_pipeline *p, bool delivers, bool read_again)
{
    mprof_reader *r = p->reader;
    mprof_heap *heap = p->needs & NEEDS_OF_HEAP ? heap_new(&r->log) : NULL;
    bool finds_survivors = heap && (p->needs & MPROF_NEED_HEAP);
    call_treatment calls = finds_survivors ? CALLS_LEFT_OUT : CALLS_AND_OBJECTS_LEFT_OUT;
    reader_begin_first_pass(r, delivers && wants_stacks(p) ? CALLS_WITH_STACKS : calls, read_again);
    if (finds_survivors)
        survivors_begin(&heap->survivors, true);
    tally_calls_if_unheard(p);
    mprof_event *events;
    size_t count;
    while (reader_next_events(r, &events, &count)) {
        if (heap)
            heap_layout_note(&heap->layout, events, count);
        if (finds_survivors)
            survivors_note(&heap->survivors, events, count);
        if (delivers)
            deliver(p, events, count);
    }
    if (!heap || !reader_is_sound(r) || !heap_is_of_use(p)) {
        heap_free(heap);
        return NULL;
    }
    heap_finalize_layout(heap);
    if (finds_survivors)
        survivors_end(&heap->survivors);
    return heap;
}

static void
run_survivor_pass(mprof_pipeline *p)
{
    mprof_event *events;
    size_t count;
    reader_begin_later_pass(p->reader, CALLS_LEFT_OUT);
    survivors_begin(&p->heap->survivors, false);
    while (reader_next_events(p->reader, &events, &count))
        survivors_note(&p->heap->survivors, events, count);
    survivors_end(&p->heap->survivors);
}

static void
run_pass_in_time_order(mprof_pipeline *p)
{
    mprof_event *events;
    size_t count;
    start_profile(p);
    bool needs_leaves = p->profile || p->filter.log || has_job_for_events(p, MPROF_NEED_NO_LEAVES);
    reader_begin_later_pass(p->reader, needs_leaves ? CALLS_WITH_STACKS : CALLS_WITH_FEW_LEAVES);
    tally_calls_if_unheard(p);
    while (reader_next_events(p->reader, &events, &count))
        deliver(p, events, count);
    if (p->heap && reader_is_sound(p->reader)) {
        pauses_end_of_log(&p->heap->pauses);
        deliver_pause(p);
    }
}

static void
run_later_passes(mprof_pipeline *p)
{
    bool finds_survivors = p->heap && heap_needs_survivor_pass(p->heap);
    p->reader->passes_planned = 2U + finds_survivors;
    if (finds_survivors)
        run_survivor_pass(p);
    if (reader_is_sound(p->reader))
        run_pass_in_time_order(p);
}

static void
run_passes(mprof_pipeline *p)
{
    mprof_reader *r = p->reader;
    bool waits_for_complete_log = p->selection.options || (p->needs & NEEDS_COMPLETE_LOG);
    bool read_again = waits_for_complete_log || may_read_again(p);
    r->passes_planned = p->needs & NEEDS_OF_HEAP ? 2 : 1U + waits_for_complete_log;
    if (!waits_for_complete_log) {
        start_profile(p);
        begin_jobs(p);
    }
    p->heap = run_first_pass(p, !waits_for_complete_log, read_again);
    p->jobs_listen = false;
    check_log_fills_jobs(p);
    if (p->selection.options && reader_is_sound(r)) {
        selection_resolve(&p->selection, &r->log);
        p->filter = (filter){.selection = &p->selection, .log = &r->log};
    }
    if (waits_for_complete_log)
        begin_jobs(p);
    if (!reader_is_sound(r))
        return;
    bool misread = p->profile && profile_was_misread(p);
    if (waits_for_complete_log || p->heap || (misread && read_again))
        run_later_passes(p);
    else if (misread)
        reader_warn(r, "some methods are named late or twice, so their calls may be split or "
                       "misnamed; give the log as a plain file, which can be read again");
    if (reader_is_sound(r) && r->done < 1)
        reader_report_progress(r, 1);
}

static void
finish_jobs(mprof_pipeline *p)
{
    if (p->profile && reader_is_sound(p->reader))
        profile_finish(p->profile, p->selection.threads);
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
    g_clear_pointer(&pipeline->heap, heap_free);
    if (!reader_is_sound(reader))
        g_clear_pointer(&pipeline->profile, profile_free);
    return failure_report(&reader->log.failure, error);
}
