#include "lib/analysis/gc/collections.h"

#include "lib/analysis/gc/nursery.h"
#include "lib/analysis/time_notes.h"
#include "lib/model/pauses.h"
#include "lib/profile/profile.h"
#include "lib/support/presets.h"

/* One thread logs all of a pause, so the order of the file will do. */
typedef struct {
    pause_tracker tracker;
    uint32_t path, stopping;
    bool collects, is_major, begins_major;
} stopping_thread;

typedef struct {
    int64_t time;
    uint32_t path;
} sample_in_gc;

typedef struct {
    collections public; /* first, so that the two convert */
    budget *budget;
    VECTOR(stopping_thread) threads;
    VECTOR(sample_in_gc) samples; /* which tell who forced a pause where no calls do */
    nursery nursery;
    heap_intake at_last, at_last_major; /* the nursery's sums at those collections */
    uint64_t last_minor;
} gathered;

/* Collect, GetTotalMemory and AddMemoryPressure can all start a collection. */
static bool
calls_collector(const mprof_log *log, uint32_t path)
{
    const mprof_path *node = mprof_log_path(log, path);
    if (mprof_log_method(log, node->method)->flags & MPROF_METHOD_MARKER)
        node = mprof_log_path(log, node->parent);
    const mprof_method *method = mprof_log_method(log, node->method);
    return g_str_equal(method->type_name, "System.GC") &&
           !g_str_has_prefix(method->member, "WaitFor");
}

/* Gives the pause what came since the last. */
static void
take_intake(gathered *g, gc_pause *pause, bool begins_major)
{
    heap_intake now = g->nursery.so_far, since = begins_major ? g->at_last_major : g->at_last;
    heap_intake bytes = {now.young - g->at_last.young, now.large - since.large,
                         now.survived - since.survived};
    pause->before = (run_up){bytes, g->nursery.used, g->last_minor};
    if (pause->kind == PAUSE_MINOR)
        g->last_minor = bytes.young;
    g->nursery.used = (address_span){0};
    g->at_last = now;
    if (begins_major)
        g->at_last_major = now;
}

static void
end_pause(gathered *g, const gathering_run *run, stopping_thread *thread)
{
    const pause_tracker *p = &thread->tracker;
    gc_pause pause = {.start = p->start,
                      .end = p->end,
                      .duration = pause_program_time(p),
                      .stopping = thread->stopping,
                      .path = thread->path,
                      .kind = p->major || thread->is_major ? PAUSE_MAJOR : PAUSE_MINOR,
                      .has_shot = p->has_shot};
    pause.ends_major = pause.kind == PAUSE_MAJOR && !thread->begins_major;
    if (thread->collects)
        take_intake(g, &pause, thread->begins_major);
    if (thread->collects && p->start >= run->from && p->start <= run->to)
        (void)vector_push(g->budget, &g->public.pauses, pause);
    *thread = (stopping_thread){0};
}

static void
follow_pause(gathered *g, const gathering_run *run, const mprof_event *event)
{
    if (!vector_extend(g->budget, &g->threads, (size_t)event->thread + 1))
        return;
    stopping_thread *thread = &g->threads.items[event->thread];
    while (!pause_tracker_take(&thread->tracker, event))
        end_pause(g, run, thread);
    if (event->kind == MPROF_EVENT_GC &&
        (event->gc.phase == MPROF_GC_START || event->gc.phase == MPROF_GC_END)) {
        if (!thread->collects)
            nursery_begin_collection(&g->nursery);
        thread->collects = true;
        thread->is_major |= event->gc.generation != 0;
        thread->begins_major |= event->gc.generation != 0 && event->gc.phase == MPROF_GC_START;
        thread->path = event->path;
    }
    if (event->kind == MPROF_EVENT_GC && event->gc.phase == MPROF_GC_POST_STOP_WORLD)
        thread->stopping = (uint32_t)MIN(pause_program_time(&thread->tracker), UINT32_MAX);
    if (thread->tracker.due)
        end_pause(g, run, thread);
}

static void
begin(void **state, const gathering_run *run)
{
    gathered *g = *state = g_new0(gathered, 1);
    g->budget = g->nursery.budget = profile_budget(run->profile);
    g->nursery.from = run->from;
    g->nursery.to = run->to;
    g->nursery.slot_bits = mprof_log_summary(run->profile->log)->pointer_size == 8 ? 4 : 3;
}

static void
take_events(void **state, const gathering_run *run, const mprof_batch *batch)
{
    const mprof_log *log = run->profile->log;
    gathered *g = *state;
    for (const mprof_event *e = batch->events; e < batch->events + batch->count; e++) {
        switch (e->kind) {
        case MPROF_EVENT_ALLOCATION:
            nursery_allocate(&g->nursery, e);
            break;
        case MPROF_EVENT_SAMPLE:
            if (calls_collector(log, e->path))
                (void)vector_push(g->budget, &g->samples, (sample_in_gc){e->time, e->path});
            break;
        case MPROF_EVENT_GC_MOVES:
            nursery_move(&g->nursery, e);
            follow_pause(g, run, e);
            break;
        case MPROF_EVENT_GC:
        case MPROF_EVENT_SYNC_POINT:
        case MPROF_EVENT_HEAP_START:
        case MPROF_EVENT_HEAP_END:
        case MPROF_EVENT_GAP:
            follow_pause(g, run, e);
            break;
        default:
            break;
        }
    }
}

static int
compare_starts(const void *left, const void *right, G_GNUC_UNUSED void *user)
{
    return COMPARE(*(const int64_t *)left, *(const int64_t *)right);
}

static void
classify_pauses(gathered *g, const gathering_run *run)
{
    const mprof_log *log = run->profile->log;
    vector_sort(&g->public.pauses, compare_starts, NULL);
    vector_sort(&g->samples, compare_starts, NULL);
    size_t next = 0;
    pause_cause of_major = CAUSE_UNKNOWN;
    for (size_t i = 0; i < g->public.pauses.count; i++) {
        gc_pause *pause = &g->public.pauses.items[i];
        uint32_t thread = mprof_log_path(log, pause->path)->thread;
        for (; next < g->samples.count && g->samples.items[next].time <= pause->end; next++) {
            const sample_in_gc *sample = &g->samples.items[next];
            if (sample->time >= pause->start && mprof_log_path(log, sample->path)->thread == thread)
                pause->path = sample->path;
        }
        bool is_forced = calls_collector(log, pause->path);
        bool is_major = pause->kind == PAUSE_MAJOR;
        pause_cause cause = of_major;
        if (!pause->ends_major)
            cause = cause_of_pause(&log->summary, is_major, &pause->before);
        of_major = is_major ? cause : of_major;
        pause->cause = (uint8_t)(is_forced ? CAUSE_FORCED : cause);
        pause->path = gathering_shown_path(run, pause->path);
        pause_reason reason =
            log_pause_reason(log, thread, pause->end, pause->has_shot && !is_forced);
        if (reason == PAUSED_AT_EXIT) {
            /* Stopping waits for the profiler's threads to end, up to a second. */
            pause->kind = PAUSE_AT_EXIT;
            pause->start += pause->stopping;
            pause->duration -= MIN(pause->stopping, pause->duration);
        } else if (reason == PAUSED_FOR_SHOT) {
            pause->kind = PAUSE_FOR_SHOT;
        }
    }
}

static uint64_t
measure_run(const collections *c, const gathering_run *run)
{
    const mprof_log *log = run->profile->log;
    int64_t start = MAX(run->from, log->summary.first_time);
    int64_t end = MIN(run->to, MIN(log->shutdown_time, log->summary.last_time));
    uint64_t left_out = 0;
    for (size_t i = 0; i < c->pauses.count; i++) {
        const gc_pause *pause = &c->pauses.items[i];
        if (pause->kind == PAUSE_AT_EXIT)
            continue;
        end = MAX(end, pause->end);
        accumulate(&left_out, (uint64_t)(pause->end - pause->start) -
                                  (pause_is_of_program(pause) ? pause->duration : 0));
    }
    uint64_t whole = end > start ? (uint64_t)(end - start) : 0;
    return whole - MIN(left_out, whole);
}

/* Returns the bytes of all, whatever the filters keep. */
static uint64_t
list_sites(gathered *g, const gathering_run *run, const object_sums *sums, site_list *sites)
{
    const mprof_log *log = run->profile->log;
    uint64_t unfiltered = 0;
    for (size_t i = 0; i < sums->list.count; i++) {
        const mprof_typed_cost *cost = &sums->list.items[i];
        accumulate(&unfiltered, cost->amount);
        uint32_t path = gathering_shown_path(run, cost->path);
        site at = {cost->type, site_of_path(log, path), .count = cost->count,
                   .amount = cost->amount};
        if (gathering_has_thread(run, mprof_log_path(log, cost->path)->thread) &&
            !path_is_filtered_out(log, path))
            (void)vector_push(g->budget, sites, at);
    }
    sites_merge(log, sites);
    return unfiltered;
}

static void
finish(void *state, const gathering_run *run)
{
    gathered *g = state;
    for (size_t i = 0; i < g->threads.count; i++)
        end_pause(g, run, &g->threads.items[i]);
    classify_pauses(g, run);
    g->public.run_time = measure_run(&g->public, run);
    g->public.unfiltered.young = g->nursery.young_in_window;
    g->public.unfiltered.survived = list_sites(g, run, &g->nursery.survivors, &g->public.survivors);
    g->public.unfiltered.large = list_sites(g, run, &g->nursery.large, &g->public.large);
    nursery_clear(&g->nursery);
}

static void
release(void *state)
{
    gathered *g = state;
    vector_clear(g->budget, &g->public.pauses);
    vector_clear(g->budget, &g->public.survivors);
    vector_clear(g->budget, &g->public.large);
    vector_clear(g->budget, &g->threads);
    vector_clear(g->budget, &g->samples);
    nursery_clear(&g->nursery);
    g_free(g);
}

const gatherer collection_gatherer = {MPROF_NEED_GC, .begin = begin, .events = take_events,
                                      .finish = finish, .release = release};

/* Even a program that never fills its nursery collects as it exits. */
mprof_status
collections_of(const mprof_profile *profile, const char *subject, const collections **found,
               mprof_error *error)
{
    const mprof_summary *summary = mprof_log_summary(profile->log);
    if (!summary->kinds[MPROF_EVENT_GC].events && log_shows_pauses(profile->log))
        return mprof_fail(error, MPROF_ERROR_NO_DATA,
                          "%s has no collections: they were recorded, but it ends before the first",
                          subject);
    if (!summary->kinds[MPROF_EVENT_GC].events)
        return mprof_fail(error, MPROF_ERROR_NO_DATA, "%s has no collections; record with %s",
                          subject, how_to_record("gc").text);
    *found = gathered_by(&collection_gatherer, profile);
    return *found ? MPROF_OK : gathering_fail_without("gc", error);
}
