#include "lib/model/pass.h"

#include "lib/model/step.h"
#include "lib/order/interleave.h"

enum { SHORT_RUN = 8 };

void
pass_begin(pass *p, mprof_log *log, sequence *records, summarizer *totals, pass_setup setup,
           bool all_frames)
{
    *p = (pass){.log = log, .sequence = records, .summarizer = totals, .setup = setup};
    threads_rewind(&log->threads);
    counters_rewind(&log->counters);
    if (setup.keeps_stacks)
        stacks_init(&p->stacks, log, all_frames, setup.tally);
}

/* The range's names are taken before any of its other events. */
bool
pass_check_range(void *user, chunk *first, bool is_new)
{
    pass *p = user;
    symbols *names = &p->log->symbols;
    const partial_tree *tree = NULL;
    int64_t first_object = INT64_MAX;
    for (const chunk *c = first; c; c = c->next) {
        tree = c->tree ? c->tree : tree;
        if (c->objects.count && p->setup.mode.objects != OBJECTS_AS_RECORDS)
            first_object = MIN(first_object, c->first_time);
        for (size_t i = 0; p->summarizer && is_new && i < c->events.count; i++)
            symbols_define(names, &c->events.items[i]);
    }
    /* Coalescing goes by a type's address, which another thread may have given to another type. */
    return first_object > names->vtables_constant_after &&
           (!tree || stacks_can_graft(&p->stacks, tree));
}

void
pass_end(pass *p)
{
    stacks_clear(&p->stacks);
}

static void
resolve(pass *p, mprof_event *event)
{
    mprof_log *log = p->log;
    symbols *names = &log->symbols;
    const bindings *methods = &names->bound[ADDRESS_OF_METHOD];
    resolve_frames(p, event);
    switch (event->kind) {
    case MPROF_EVENT_JIT:
        event->jit.method = bindings_find(methods, event->jit.address, event->time);
        break;
    case MPROF_EVENT_CLAUSE: /* its method can be a null that decodes as an address */
        event->exception.method =
            bindings_find(methods, event->exception.method_address, event->time);
        break;
    case MPROF_EVENT_SAMPLE:
        event->thread = threads_sampled(&log->threads, event->sample.thread_id, event->time);
        break;
    case MPROF_EVENT_COUNTER_DESCRIPTIONS:
    case MPROF_EVENT_COUNTER_VALUES:
        counters_resolve(&log->counters, event);
        break;
    default:
        break;
    }
}

static bool
ends_own_thread(const step *s, const mprof_event *event)
{
    return event->kind == MPROF_EVENT_THREAD_END && event->metadata.id == s->series->system_id;
}

/* Returns false if it only closed a frame, and must be given the event again. */
static bool
take_event(pass *p, step *s, mprof_event *event)
{
    bool ends_thread = ends_own_thread(s, event);
    if (kind_keeps_order(event->kind)) {
        if (s->stack)
            stacks_step_to(&p->stacks, s->stack, event->time, 0);
        if (p->summarizer)
            threads_note_time(&p->log->threads, event->thread, event->time);
    }
    if (s->stack && (ends_thread || event->kind == MPROF_EVENT_GAP) &&
        stacks_close_frame(&p->stacks, s->stack,
                           ends_thread ? MPROF_EVENT_STILL_OPEN : MPROF_EVENT_REPAIRED, &s->out))
        return false;
    s->series->over |= ends_thread;
    if (p->summarizer)
        summarizer_event(p->summarizer, event);
    resolve(p, event);
    if (s->stack)
        stacks_place_event(&p->stacks, s->stack, event, &s->out);
    else
        *s->out++ = *event;
    return true;
}

static const record *
copy_calls(pass *p, step *s, const record *at, const record *end)
{
    for (; at < end && s->out < s->limit && kind_is_call(record_kind(at)); at++) {
        *s->out++ = (mprof_event){
            .kind = (uint16_t)record_kind(at),
            .thread = s->series->current,
            .time = record_time(at),
            .call.method = symbols_method(&p->log->symbols, at->operand, record_time(at))};
    }
    return at;
}

/* Even a pass that hands out no calls must find the methods that have no name. */
static const record *
check_calls(symbols *names, const record *at, const record *end)
{
    for (; at < end && kind_is_call(record_kind(at)); at++)
        symbols_method(names, at->operand, record_time(at));
    return at;
}

static const record *
take_calls(pass *p, step *s, const record *at, const record *end)
{
    if (record_kind(at) >= TREE_ENTER)
        return stacks_graft(&p->stacks, s->stack, p->run.chunk, at, end, &s->out, s->limit);
    if (s->stack)
        return stacks_follow_calls(&p->stacks, s->stack, at, end, &s->out, s->limit);
    if (p->setup.mode.calls == CALLS_AS_RECORDS)
        return copy_calls(p, s, at, end);
    return check_calls(&p->log->symbols, at, end);
}

static mprof_event *
event_of(const pass *p, const record *r)
{
    return p->run.chunk->events.items + r->operand;
}

/* Calls and objects are nearly all of a log, and come in long series. */
static void
take_series(pass *p, step *s)
{
    /* After a thread's end, any one record can be the next thread's first. */
    const record *first = p->run.at, *end = s->series->over ? first + 1 : p->run.end;
    p->run.at = kind_is_object(record_kind(first)) ? take_objects(p, s, first, end)
                                                   : take_calls(p, s, first, end);
    if (p->summarizer && p->run.at > first) {
        threads_note_time(&p->log->threads, s->series->current, record_time(first));
        threads_note_time(&p->log->threads, s->series->current, record_time(p->run.at - 1));
    }
}

static bool
find_stack(pass *p, step *s)
{
    return !p->setup.keeps_stacks || (s->stack = stacks_of(&p->stacks, s->series->current));
}

static bool
find_thread(pass *p, step *s)
{
    s->series = threads_series(&p->log->threads, p->run.chunk->thread_id);
    return s->series && find_stack(p, s);
}

/* Busy threads take turns every record or two, so a chunk's thread is looked up only once. */
static bool
resume_thread(pass *p, step *s)
{
    chunk *c = p->run.chunk;
    if (p->run.at != c->records.items) {
        s->series = &p->log->threads.series.items[c->series];
        return find_stack(p, s);
    }
    if (!find_thread(p, s))
        return false;
    c->series = (uint32_t)(s->series - p->log->threads.series.items);
    if (s->stack)
        stacks_begin_buffer(s->stack, c);
    return true;
}

/* Whose buffers a stretch of damage held is not known, so it is a gap for every thread. */
static void
take_gap(pass *p, step *s)
{
    mprof_event gap = {
        .kind = MPROF_EVENT_GAP, .thread = s->series->current, .time = record_time(p->run.at)};
    if (take_event(p, s, &gap))
        s->series->gaps_seen = p->run.chunk->place.gaps_before;
}

/* Returns false after a failure. */
static bool
take_record(pass *p, step *s)
{
    unsigned kind = record_kind(p->run.at);
    bool in_series = kind_is_call(kind) || kind_is_object(kind) || kind >= TREE_ENTER;
    mprof_event *event = in_series ? NULL : event_of(p, p->run.at);
    bool after_gap = s->series->gaps_seen != p->run.chunk->place.gaps_before;
    if (UNLIKELY(s->series->over) &&
        (after_gap || threads_event_shows_life(s->series, kind, event))) {
        threads_begin_next_life(&p->log->threads, s->series);
        if (!find_stack(p, s))
            return false;
    }
    if (UNLIKELY(after_gap)) {
        take_gap(p, s);
    } else if (in_series) {
        take_series(p, s);
    } else {
        event->thread = s->series->current;
        p->run.at += take_event(p, s, event);
        /* These can add a thread, and so move ours. */
        if (kind == MPROF_EVENT_SAMPLE ||
            (kind >= MPROF_EVENT_THREAD_START && kind <= MPROF_EVENT_THREAD_NAME))
            return find_thread(p, s);
    }
    return true;
}

static bool
take_run(pass *p, step *s)
{
    bool sound = resume_thread(p, s);
    while (sound && p->run.at < p->run.end && s->out < s->limit)
        sound = take_record(p, s);
    if (p->run.at == p->run.end && p->run.chunk->tree && run_ends_chunk(&p->run))
        stacks_finish_graft(&p->stacks, p->run.chunk);
    return sound;
}

static void
close_open_frames(pass *p, step *s)
{
    while (p->stacks_closed < p->stacks.by_thread.count && s->out < s->limit)
        if (!stacks_close_frame(&p->stacks, &p->stacks.by_thread.items[p->stacks_closed],
                                MPROF_EVENT_STILL_OPEN, &s->out))
            p->stacks_closed++;
}

static bool
next_run(pass *p)
{
    p->records_ended = !sequence_next(p->sequence, &p->run);
    if (p->records_ended)
        return false;
    p->log->symbols.offset = p->run.chunk->place.offset;
    if (p->summarizer)
        summarizer_chunk(p->summarizer, p->run.chunk);
    else
        p->threads_take_turns =
            p->run.end - p->run.at < SHORT_RUN && record_kind(p->run.at) == MPROF_EVENT_ALLOCATION;
    return true;
}

/* Fills a batch of its own. False if no such runs come next. */
static bool
take_parallel_runs(pass *p, size_t *count)
{
    _Static_assert((int)MOST_PARALLEL_RECORDS <= BATCH_SIZE, "they fit in a batch");
    mprof_event by_run[MOST_PARALLEL_RECORDS];
    step s = {.out = by_run, .limit = by_run + MOST_PARALLEL_RECORDS};
    parallel_runs parallel;
    p->threads_take_turns = false;
    if (!sequence_next_parallel(p->sequence, &parallel))
        return false;
    *count = 0;
    for (size_t i = 0; i < parallel.count; i++) {
        p->run = parallel.runs[i];
        if (!take_run(p, &s))
            return true;
    }
    interleave_events(&parallel, by_run, p->events);
    *count = (size_t)(s.out - by_run);
    p->threads_take_turns = *count >= SHORT_RUN && parallel.count > 1;
    return true;
}

bool
pass_next(pass *p, size_t *count)
{
    step s = {.out = p->events, .limit = p->events + BATCH_SIZE};
    if (p->threads_take_turns && p->run.at == p->run.end && take_parallel_runs(p, count))
        return true;
    while (!p->records_ended && s.out < s.limit) {
        if (p->run.at == p->run.end && (p->threads_take_turns || !next_run(p)))
            break;
        /* The events point into their chunk, which goes with the run after its last. */
        if ((p->run.at < p->run.end && !take_run(p, &s)) ||
            (p->run.at == p->run.end && run_ends_chunk(&p->run)))
            break;
    }
    if (p->records_ended)
        close_open_frames(p, &s);
    *count = (size_t)(s.out - p->events);
    return *count || !p->records_ended;
}
