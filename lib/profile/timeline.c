/* Adds events up by path and step. The steps get longer where their costs would be too many. */
#include "lib/profile/timeline.h"

#include "lib/model/short_calls.h"

enum {
    SHORTEST_STEP = 125000,  /* ns; it doubles to whole milliseconds */
    MOST_REPEATS = 250000,   /* costs beyond the first of each series */
    PROBES_OF_ALLOCATION = 5 /* with the calls of its two hidden wrappers */
};

timeline *
timeline_new(const profile_state *p)
{
    timeline *t = g_new(timeline, 1);
    *t = (timeline){.budget = p->budget,
                    .tally = p->calls,
                    .start = MAX(p->calls->from, 0),
                    .step_length = SHORTEST_STEP};
    t->end = MAX(t->start, MIN(p->calls->to, p->log->summary.last_time));
    while ((t->end - t->start) / t->step_length >= MOST_STEPS)
        t->step_length *= 2;
    return t;
}

void
timeline_free(timeline *t)
{
    if (!t)
        return;
    vector_clear(t->budget, &t->costs);
    vector_clear(t->budget, &t->paths);
    intmap_clear(t->budget, &t->latest);
    g_free(t);
}

static inline int64_t
start_of(const timeline *t, int64_t step)
{
    return t->start + step * t->step_length;
}

static uint16_t
step_of(const timeline *t, int64_t time)
{
    return (uint16_t)((CLAMP(time, t->start, t->end) - t->start) / t->step_length);
}

/* A cost that comes out of the order of time gives its step a second one. */
static void
add(timeline *t, mprof_timed_cost cost)
{
    bool is_of_calls = cost.metric == MPROF_METRIC_RUNNING_TIME;
    if (is_of_calls && !vector_extend(t->budget, &t->paths, (size_t)cost.path + 1))
        return;
    uint64_t key = intmap_pair(cost.path, cost.type ? TIMED_LONG_TIME + cost.type : cost.metric);
    uint32_t place = is_of_calls ? t->paths.items[cost.path].latest : intmap_get(&t->latest, key);
    if (place && t->costs.items[place - 1].step == cost.step) {
        mprof_timed_cost *sum = &t->costs.items[place - 1];
        sum->amount += cost.amount;
        sum->count += cost.count;
        sum->reserved += cost.reserved;
        sum->was_open |= cost.was_open;
    } else if (vector_push(t->budget, &t->costs, cost)) {
        t->series += !place;
        if (is_of_calls)
            t->paths.items[cost.path].latest = (uint32_t)t->costs.count;
        else
            intmap_put(t->budget, &t->latest, key, (uint32_t)t->costs.count);
    }
}

static void
keep_within_bounds(timeline *t)
{
    while (t->costs.count - t->series > MOST_REPEATS && !t->budget->exceeded) {
        size_t count = t->costs.count;
        t->costs.count = t->series = 0;
        for (size_t path = 0; path < t->paths.count; path++)
            t->paths.items[path].latest = 0;
        intmap_clear(t->budget, &t->latest);
        t->step_length *= 2;
        for (size_t i = 0; i < count; i++) {
            mprof_timed_cost cost = t->costs.items[i];
            cost.was_open &= cost.step % 2 == 0;
            cost.step /= 2;
            add(t, cost);
        }
    }
}

static void
add_time(timeline *t, unsigned metric, uint32_t path, uint16_t step, uint64_t time, bool was_open)
{
    if (time || was_open)
        add(t, (mprof_timed_cost){path, 0, step, (uint8_t)metric, was_open, .amount = time});
}

void
timeline_add_time(timeline *t, unsigned metric, uint32_t path, int64_t start, int64_t end)
{
    if (end <= start || end < t->start || start > t->end)
        return;
    bool is_own = metric == MPROF_METRIC_RUNNING_TIME;
    for (uint16_t step = step_of(t, start), last = step_of(t, end); step <= last; step++) {
        int64_t edge = start_of(t, step), from = MAX(start, edge);
        int64_t to = step < last ? edge + t->step_length : MIN(end, t->end);
        bool was_open = is_own && start < (step ? edge : t->tally->from);
        add_time(t, metric, path, step, (uint64_t)(to - from), was_open);
        if (!is_own || end - start < LONG_STEP)
            continue;
        paused_time paused = tally_paused_between(t->tally, from, to);
        add_time(t, MPROF_METRIC_GC_TIME, path, step, paused.collecting, false);
        add_time(t, MPROF_METRIC_PROFILER_TIME, path, step, paused.walking, false);
        if (end - start > LONGEST_PROBE)
            add_time(t, TIMED_LONG_TIME, path, step, (uint64_t)(to - from), false);
    }
}

/* The path was the innermost from one event to the next. Nearly all of a log takes the short way.
 * A call counts at the start. */
static inline void
add_step(timeline *t, uint32_t path, int64_t start, int64_t end, uint32_t probes, uint32_t calls)
{
    uint32_t place = t->paths.items[path].latest;
    if (LIKELY(place && (uint64_t)(end - start) < LONG_STEP && end <= t->end)) {
        mprof_timed_cost *cost = &t->costs.items[place - 1];
        int64_t edge = start_of(t, cost->step);
        if (LIKELY(start >= edge && end - edge < t->step_length)) {
            cost->amount += (uint64_t)(end - start);
            cost->reserved += probes;
            cost->count += calls;
            return;
        }
    }
    timeline_add_time(t, MPROF_METRIC_RUNNING_TIME, path, start, end);
    if (tally_overlaps(t->tally, start, start))
        add(t, (mprof_timed_cost){path, 0, step_of(t, start), MPROF_METRIC_RUNNING_TIME,
                                  .reserved = probes, .count = calls});
    keep_within_bounds(t);
}

/* A call's own time lies before, between and after its callees. */
static inline void
add_call(timeline *t, uint32_t path, int64_t start, int64_t end, uint32_t calls)
{
    timed_path *own = &t->paths.items[path];
    if (own->has_callees)
        add_step(t, path, own->last_leave, end, 1, 0);
    add_step(t, path, start, own->has_callees ? own->first_enter : end, 1, calls);
    own->has_callees = false;
}

static inline void
add_callee(timeline *t, uint32_t path, int64_t start, int64_t end)
{
    timed_path *caller = &t->paths.items[path];
    if (caller->has_callees)
        add_step(t, path, caller->last_leave, start, 1, 0);
    else
        caller->first_enter = start;
    caller->last_leave = end;
    caller->has_callees = true;
}

static inline void
add_leave(timeline *t, const mprof_path *nodes, uint32_t path, int64_t start, int64_t end)
{
    add_call(t, path, start, end, 1);
    add_callee(t, nodes[path].parent, start, end);
}

static inline void
follow_event(timeline *t, const mprof_path *nodes, const mprof_event *e)
{
    if (e->kind == MPROF_EVENT_LEAVE)
        add_leave(t, nodes, e->path, e->time - e->call.duration, e->time);
    else if (e->kind == MPROF_EVENT_ALLOCATION)
        add_step(t, e->path, e->time, e->time, PROBES_OF_ALLOCATION, 0);
    else if (e->kind == MPROF_EVENT_BUSY)
        add_call(t, e->path, e->time - e->call.duration, e->time, 0);
    else if (e->kind == MPROF_EVENT_WAIT)
        timeline_add_time(t, MPROF_METRIC_WAIT_TIME, e->path, e->time - e->call.duration, e->time);
}

static void
follow_short_calls(timeline *t, const mprof_path *nodes, const mprof_event *series)
{
    short_calls calls = event_short_calls(series);
    for (const short_call *call = calls.first; call < calls.end; call++) {
        const grafted_node *node = &calls.tree->grafted[call->node];
        int64_t end = short_call_end(call, series->time);
        mprof_event events[MOST_EVENTS_OF_A_STEP];
        if (LIKELY(!(node->flags & NODE_IS_SPECIAL)))
            add_leave(t, nodes, node->path, end - call->duration, end);
        else
            for (size_t i = 0, count = short_call_events(series, call, events); i < count; i++)
                follow_event(t, nodes, &events[i]);
    }
}

void
timeline_follow_calls(profile_state *p, const mprof_event *events, size_t count)
{
    timeline *t = p->timeline;
    if (!p->log->summary.calls || !vector_extend(t->budget, &t->paths, p->log->paths.nodes.count))
        return;
    for (const mprof_event *e = events; e < events + count; e++) {
        if (e->kind == EVENT_SHORT_CALLS)
            follow_short_calls(t, p->log->paths.nodes.items, e);
        else
            follow_event(t, p->log->paths.nodes.items, e);
    }
}

static void
add_one(timeline *t, mprof_metric metric, const mprof_event *e, uint32_t type, uint64_t amount)
{
    add(t, (mprof_timed_cost){e->path, type, step_of(t, e->time), (uint8_t)metric,
                              .count = metric == MPROF_METRIC_ALLOC_BYTES, .amount = amount});
}

void
timeline_add_event(profile_state *p, const mprof_event *event)
{
    timeline *t = p->timeline;
    if (event->kind == MPROF_EVENT_ALLOCATION) {
        add_one(t, MPROF_METRIC_ALLOC_BYTES, event, event->allocation.type, event->allocation.size);
    } else if (event->kind == MPROF_EVENT_THROW) {
        add_one(t, MPROF_METRIC_EXCEPTIONS, event, 0, 1);
    } else if (event->kind == MPROF_EVENT_MONITOR) {
        timeline_add_time(t, MPROF_METRIC_LOCK_TIME, event->path,
                          event->time - event->monitor.waited, event->time);
    } else if (event->kind == MPROF_EVENT_SAMPLE &&
               !mprof_log_thread(p->log, event->thread)->of_profiler) {
        add_one(t, MPROF_METRIC_SAMPLES, event, 0, 1);
        if (profile_sample_part(p, event) != MPROF_METRIC_SAMPLES)
            add_one(t, profile_sample_part(p, event), event, 0, 1);
    }
    keep_within_bounds(t);
}

void
timeline_finish(profile_state *p, const uint32_t *shown_paths, const bool *reported_threads)
{
    timeline *t = p->timeline;
    size_t kept = 0;
    for (size_t i = 0; i < t->costs.count; i++) {
        mprof_timed_cost cost = t->costs.items[i];
        const mprof_path *path = mprof_log_path(p->log, cost.path);
        if (shown_paths && cost.metric == MPROF_METRIC_RUNNING_TIME &&
            shown_paths[cost.path] == shown_paths[path->parent])
            cost.count = 0;
        cost.path = shown_paths ? shown_paths[cost.path] : cost.path;
        cost.reserved = 0;
        if ((cost.amount || cost.count || cost.was_open) &&
            (!reported_threads || !path->thread || reported_threads[path->thread]))
            t->costs.items[kept++] = cost;
    }
    p->public.start = t->start;
    p->public.end = t->end;
    p->public.step_length = t->step_length;
    p->public.timed = t->costs.items;
    p->public.timed_count = t->costs.count = kept;
}
