#include "lib/model/summarizer.h"

#include "lib/support/options.h"

void
summarizer_init(summarizer *s, mprof_log *log)
{
    *s = (summarizer){.log = log};
    log->summary.kinds = s->kinds;
    log->summary.kind_count = LOGGED_KIND_COUNT;
    log->summary.damage = s->published;
}

void
summarizer_clear(summarizer *s)
{
    if (!s->log)
        return;
    vector_clear(&s->log->budget, &s->heapshots);
    vector_clear(&s->log->budget, &s->open_shots);
    vector_clear(&s->log->budget, &s->last_majors);
}

void
summarizer_chunk(summarizer *s, const chunk *c)
{
    mprof_summary *summary = &s->log->summary;
    summary->buffers++;
    for (size_t kind = 0; kind < LOGGED_KIND_COUNT; kind++) {
        s->kinds[kind].events += c->totals[kind].events;
        s->kinds[kind].bytes += c->totals[kind].bytes;
        summary->events += c->totals[kind].events;
    }
    summary->calls = s->kinds[MPROF_EVENT_ENTER].events;
    summary->allocations = s->kinds[MPROF_EVENT_ALLOCATION].events;
    summary->samples = s->kinds[MPROF_EVENT_SAMPLE].events;
    summary->exceptions_thrown = s->kinds[MPROF_EVENT_THROW].events;
    if (c->broken_limit)
        fail_past_limit(&s->log->failure, c->broken_limit, c->broken_limit_value);
    else if (c->fault)
        damage_note(&s->damage, DAMAGE_BAD_EVENT, c->place.offset + c->fault_position,
                    c->bytes.count - c->fault_position,
                    "event 0x%02x %s, so the rest of the buffer was skipped",
                    c->bytes.items[c->fault_position], c->fault);
}

static void
note_unfinished(summarizer *s, uint64_t offset)
{
    damage_note(&s->damage, DAMAGE_UNFINISHED_HEAPSHOT, offset, 0,
                "a heap shot is not whole, and was left out");
}

static void
drop_shot(summarizer *s, open_heapshot *shot)
{
    if (shot->open)
        note_unfinished(s, shot->offset);
    shot->open = false;
}

static open_heapshot *
shot_of(summarizer *s, uint32_t thread)
{
    bool has_room = vector_extend(&s->log->budget, &s->open_shots, (size_t)thread + 1);
    return has_room ? &s->open_shots.items[thread] : NULL;
}

void
summarizer_objects(summarizer *s, const mprof_event *events, size_t count)
{
    if (events->kind == MPROF_EVENT_ALLOCATION) {
        for (size_t i = 0; i < count; i++)
            s->log->summary.allocated_bytes += events[i].allocation.size;
        return;
    }
    open_heapshot *shot = shot_of(s, events->thread);
    for (size_t i = 0; shot && i < count; i++) {
        shot->totals.objects += events[i].heap_object.size ? event_members(&events[i]) : 0;
        shot->totals.bytes += events[i].heap_object.size;
        shot->totals.references += events[i].count;
    }
}

static void
follow_heapshot(summarizer *s, const mprof_event *event)
{
    open_heapshot *shot = shot_of(s, event->thread);
    if (!shot)
        return;
    if (event->kind == MPROF_EVENT_HEAP_END) {
        if (shot->open)
            (void)vector_push(&s->log->budget, &s->heapshots, shot->totals);
        else if (!shot->offset) /* else it was counted at the gap inside it */
            note_unfinished(s, s->log->symbols.offset);
        *shot = (open_heapshot){0};
        return;
    }
    drop_shot(s, shot);
    if (event->kind == MPROF_EVENT_HEAP_START)
        *shot = (open_heapshot){true, s->log->symbols.offset, {.time = event->time}};
}

static void
count_collection(summarizer *s, const mprof_event *start)
{
    mprof_summary *summary = &s->log->summary;
    ++*(start->gc.generation ? &summary->major_collections : &summary->minor_collections);
    if (start->gc.generation &&
        vector_extend(&s->log->budget, &s->last_majors, (size_t)start->thread + 1))
        s->last_majors.items[start->thread] = start->time;
}

void
summarizer_event(summarizer *s, const mprof_event *event)
{
    mprof_summary *summary = &s->log->summary;
    switch (event->kind) {
    case MPROF_EVENT_GC_MOVES:
        summary->moves += event->count;
        break;
    case MPROF_EVENT_GC:
        if (event->gc.phase == MPROF_GC_START)
            count_collection(s, event);
        break;
    case MPROF_EVENT_MONITOR:
        summary->lock_contentions += event->monitor.action == MPROF_MONITOR_CONTENTION;
        break;
    case MPROF_EVENT_THREAD_START:
    case MPROF_EVENT_THREAD_END:
    case MPROF_EVENT_THREAD_NAME:
        threads_note(&s->log->threads, event);
        break;
    case MPROF_EVENT_HEAP_START:
    case MPROF_EVENT_HEAP_END:
        follow_heapshot(s, event);
        break;
    case MPROF_EVENT_GAP:
        follow_heapshot(s, event);
        symbols_marker(&s->log->symbols, MARKER_CALLERS_LOST);
        break;
    case MPROF_EVENT_SAMPLE:
        symbols_marker(&s->log->symbols, MARKER_NATIVE);
        symbols_marker(&s->log->symbols, MARKER_WAITING);
        break;
    default:
        break;
    }
}

static int
compare_times(const void *left, const void *right, void *unused)
{
    (void)unused;
    return COMPARE(((const mprof_heapshot_totals *)left)->time,
                   ((const mprof_heapshot_totals *)right)->time);
}

static void
publish_damage(summarizer *s, const damage_record *of_input)
{
    mprof_summary *summary = &s->log->summary;
    summary->complete = true;
    for (damage_kind kind = 0; kind < DAMAGE_KIND_COUNT; kind++) {
        damage_entry *entry = &s->damage.entries[kind];
        if (of_input->entries[kind].count)
            *entry = of_input->entries[kind];
        if (!entry->count)
            continue;
        summary->complete &= kind >= DAMAGE_MISSING_NAMES;
        s->published[summary->damage_count++] = (mprof_damage){
            damage_kind_name(kind), entry->cause, entry->offset, entry->bytes, entry->count};
    }
}

static void
find_time_span(mprof_log *log)
{
    for (size_t id = 1; id < log->threads.lives.count; id++) {
        const mprof_thread *thread = &log->threads.lives.items[id].info;
        log->summary.first_time = MIN(log->summary.first_time, thread->first_time);
        log->summary.last_time = MAX(log->summary.last_time, thread->last_time);
    }
}

/* No event says that the runtime shuts down, but three things show it. From Mono 5 on, it first
 * stops the profiler's sampler. Nothing waits for that thread's end event, so the shot of
 * heapshot-on-shutdown, the last before the writer ends, can precede it. And every Mono then has
 * one more major collection, after which only finalizers run. INT64_MAX if the log shows none. */
static int64_t
find_shutdown_time(const summarizer *s)
{
    const mprof_summary *summary = &s->log->summary;
    int64_t time = INT64_MAX, writer_stops = INT64_MAX, last_major = 0;
    for (size_t id = 1; id < s->log->threads.lives.count; id++) {
        const thread_life *life = &s->log->threads.lives.items[id];
        if (life->info.of_profiler)
            time = MIN(time, life->end_time);
        if (life->info.of_profiler && g_strcmp0(life->info.name, "Profiler Writer") == 0)
            writer_stops = life->end_time;
        if (id < s->last_majors.count && g_strcmp0(life->info.name, "Finalizer") != 0)
            last_major = MAX(last_major, s->last_majors.items[id]);
    }
    /* A newer program can turn the logging of collections off, so its last may not show. */
    bool sampler_tells = summary->data_version >= 16 && time != INT64_MAX;
    if (!sampler_tells && summary->clean_shutdown == 1 && last_major)
        time = MIN(time, last_major);
    if (writer_stops != INT64_MAX && was_recorded_with(summary->options, "heapshot-on-shutdown"))
        for (size_t i = s->heapshots.count; i--;)
            if (s->heapshots.items[i].time < writer_stops)
                return MIN(time, s->heapshots.items[i].time);
    return time;
}

void
summarizer_finish(summarizer *s, const damage_record *of_input)
{
    mprof_log *log = s->log;
    if (log->summary.calls > log->symbols.call_depth) /* a later pass cannot add a method */
        symbols_marker(&log->symbols, MARKER_CALLEES_CUT);
    symbols_finalize(&log->symbols);
    log->summary.clean_shutdown = threads_finalize(&log->threads);
    find_time_span(log);

    for (size_t i = 0; i < s->open_shots.count; i++)
        drop_shot(s, &s->open_shots.items[i]);
    vector_sort(&s->heapshots, compare_times, NULL);
    log->summary.heapshots = s->heapshots.items;
    log->summary.heapshot_count = s->heapshots.count;
    log->shutdown_time = find_shutdown_time(s);
    for (size_t i = 0; i < s->heapshots.count; i++)
        s->heapshots.items[i].at_shutdown = s->heapshots.items[i].time >= log->shutdown_time;
    log_choose_heapshots(log, INT64_MIN, INT64_MAX);

    if (log->symbols.missing_names && log->layout->names_every_method) {
        damage_note(&s->damage, DAMAGE_MISSING_NAMES, log->symbols.first_missing_offset, 0,
                    "a method or class is used whose name never comes, so its address stands in");
        s->damage.entries[DAMAGE_MISSING_NAMES].count = log->symbols.missing_names;
    }
    publish_damage(s, of_input);
}
