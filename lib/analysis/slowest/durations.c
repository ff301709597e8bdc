/* Takes each call as it returns in the last pass, after its callees. The first pass has found the
 * interruptions and the cost of a probe, so its true time is known by then. A path has one open
 * call at most, so it holds what that call's callees leave to it. */
#include "lib/analysis/slowest/durations.h"

#include "lib/analysis/slowest/interruption_list.h"
#include "lib/model/short_calls.h"
#include "lib/profile/profile.h"

enum {
    LONGEST_CYCLE = 256,      /* of recursion that is recognized */
    MOST_LOST_NS = 2000000000 /* by record, when the program is killed */
};

typedef struct {
    int64_t overhead; /* the profiler's time in the open call so far */
    method_durations *durations;
    uint32_t parent;
    uint32_t probe;      /* ns */
    uint32_t part_count; /* the open call's, which are the last of its thread's */
    uint32_t long_place; /* of its long_state, from 1; or 0 */
} path_state;

/* What only a path with long calls or waits has. */
typedef struct {
    interruptions of_callees; /* and of its waits */
    int64_t waited;
} long_state;

/* What kept a call's own code from running. */
typedef struct {
    interruptions interrupted;
    int64_t waited;
} own_delays;

typedef struct {
    durations public; /* first, so that the two convert */
    budget *budget;
    interruption_list interrupted;
    uint32_t probes_of_allocation;
    VECTOR(path_state) paths;
    VECTOR(long_state) long_states;
    VECTOR(part_stack) parts; /* by thread */
    part_finder finder;
    VECTOR(uint32_t) outermost_callers; /* by method: its least depth with callees, or 0 */
    method_durations of_recursion;      /* is never shown */
    uint8_t short_buckets[LONG_STEP];   /* by ns: faster than bucket_of() */
} gathered;

/* No frame above the method's outermost one with callees can be of it. */
static bool
is_reentered(const gathered *g, const mprof_path *nodes, uint32_t path)
{
    const mprof_path *node = &nodes[path];
    uint32_t outermost = g->outermost_callers.items[node->method];
    for (int i = 0; outermost && i < LONGEST_CYCLE && node->depth > outermost; i++)
        if ((node = &nodes[node->parent])->method == nodes[path].method)
            return true;
    return false;
}

/* The first stands in if there is no memory. The pointer lasts until the next call. */
static long_state *
long_state_of(gathered *g, path_state *path)
{
    if (!path->long_place && vector_push(g->budget, &g->long_states, (long_state){0}))
        path->long_place = (uint32_t)g->long_states.count - 1;
    return &g->long_states.items[path->long_place];
}

/* As in a profile, nothing interrupts a thread that waits. */
static void
take_wait(gathered *g, const gathering_run *run, const mprof_event *wait)
{
    path_state *path = &g->paths.items[wait->path];
    long_state *own = long_state_of(g, path);
    const mprof_log *log = run->profile->log;
    if (mprof_log_method(log, mprof_log_path(log, wait->path)->method)->flags &
        MPROF_METHOD_WAITS) {
        /* Its callees are part of the wait: Monitor.Wait blocks in one. */
        g->parts.items[wait->thread].count -= path->part_count;
        path->overhead = path->part_count = 0;
        own->of_callees = (interruptions){0};
    }
    interruptions_add(&own->of_callees, interruptions_during(&g->interrupted, run, wait));
    own->waited += wait->call.duration;
}

/* Gives what interrupted the call's own code, and hands the whole to its caller. */
static own_delays
end_long_call(gathered *g, const gathering_run *run, path_state *path, const mprof_event *leave)
{
    interruptions all = interruptions_during(&g->interrupted, run, leave);
    long_state inner = {0};
    if (path->long_place) {
        inner = *long_state_of(g, path);
        *long_state_of(g, path) = (long_state){0};
    }
    if (all.profiler || all.collecting || all.compiling || all.without_core)
        interruptions_add(&long_state_of(g, &g->paths.items[path->parent])->of_callees, all);
    return (own_delays){{MAX(all.profiler - inner.of_callees.profiler, 0),
                         MAX(all.collecting - inner.of_callees.collecting, 0),
                         MAX(all.compiling - inner.of_callees.compiling, 0), 0},
                        inner.waited + MAX(all.without_core - inner.of_callees.without_core, 0)};
}

/* Adds the parts of a call's own time to its callees', and keeps the largest. */
static void
complete_parts(gathered *g, const mprof_event *leave, int64_t time, own_delays own)
{
    part_stack *stack = &g->parts.items[leave->thread];
    uint32_t *count = &g->paths.items[leave->path].part_count;
    for (size_t i = stack->count - *count; i < stack->count; i++)
        time -= stack->items[i].time;
    const call_part parts[] = {{own.waited, leave->path, MPROF_METRIC_WAIT_TIME, false},
                               {own.interrupted.collecting, 0, MPROF_METRIC_GC_TIME, false},
                               {own.interrupted.compiling, 0, MPROF_METRIC_COMPILE_TIME, false},
                               {INT64_MAX, leave->path, MPROF_METRIC_RUNNING_TIME, false}};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        call_part part = parts[i];
        part.time = MIN(part.time, part.metric == MPROF_METRIC_RUNNING_TIME ? time : MAX(time, 0));
        time -= part.time;
        *count += part.time && vector_push(g->budget, stack, part);
    }
    if (*count > PARTS_OF_A_CALL)
        parts_fold(stack, count, PARTS_OF_A_CALL, leave->path, &g->finder);
}

/* A place's room grows once at most, so the parts' list is bounded. */
static void
keep_slow_call(gathered *g, const slow_call *ended)
{
    const path_state *path = &g->paths.items[ended->path];
    const part_stack *stack = &g->parts.items[ended->thread];
    slow_call *call = durations_keep(path->durations, g->budget, *ended);
    if (!call)
        return;
    if (call->part_room < path->part_count) {
        size_t first = g->public.parts.count,
               room = call->part_room ? PARTS_OF_A_CALL : path->part_count;
        if (!vector_extend(g->budget, &g->public.parts, first + room))
            return;
        call->first_part = (uint32_t)first;
        call->part_room = (uint16_t)room;
    }
    for (size_t i = stack->count - path->part_count; i < stack->count; i++) {
        call_part *kept = &g->public.parts.items[call->first_part + call->part_count++];
        *kept = stack->items[i];
        kept->time = MAX(kept->time, 0);
    }
}

/* A long call's parts become its caller's, and a short one is a single part. */
static void
return_to_caller(gathered *g, const mprof_event *leave, int64_t time)
{
    part_stack *stack = &g->parts.items[leave->thread];
    path_state *path = &g->paths.items[leave->path], *caller = &g->paths.items[path->parent];
    caller->overhead += leave->call.duration - time + caller->probe;
    if (UNLIKELY(time >= LONG_STEP)) {
        caller->part_count += path->part_count;
    } else {
        stack->count -= path->part_count;
        caller->part_count += (uint32_t)vector_push(
            g->budget, stack, (call_part){time, leave->path, MPROF_METRIC_RUNNING_TIME, false});
    }
    path->overhead = path->part_count = 0;
    if (UNLIKELY(caller->part_count >= MOST_OPEN_PARTS))
        parts_fold(stack, &caller->part_count, MOST_OPEN_PARTS / 2, path->parent, &g->finder);
}

/* A thread's innermost open call is closed first. */
static void
note_last_position(gathered *g, const gathering_run *run, const mprof_event *leave)
{
    const mprof_log *log = run->profile->log;
    last_position *last = &g->public.last_positions.items[leave->thread];
    if (last->path)
        return;
    *last = (last_position){leave->path, mprof_log_path(log, leave->path)->method, 0};
    int64_t end = MIN(log->summary.last_time, run->to);
    bool lived_on =
        log->summary.clean_shutdown == 0 && !log->threads.lives.items[leave->thread].ended;
    if (lived_on && end > leave->time && end - leave->time > MOST_LOST_NS)
        last->silence = (uint64_t)(end - leave->time);
}

static void
take_call(gathered *g, const gathering_run *run, const mprof_event *leave)
{
    path_state *path = &g->paths.items[leave->path];
    own_delays own = end_long_call(g, run, path, leave);
    int64_t time = leave->call.duration - path->overhead - path->probe - own.interrupted.profiler;
    /* Small errors cancel out in the caller. A large one would eat its other callees' time. */
    time = MAX(time, -LONG_STEP);
    slow_call call = {.time = (uint64_t)MAX(time, 0),
                      .start = leave->time - leave->call.duration,
                      .end = leave->time,
                      .path = leave->path,
                      .thread = leave->thread,
                      .thread_number = mprof_log_thread(run->profile->log, leave->thread)->number,
                      .is_unfinished = leave->flags & MPROF_EVENT_STILL_OPEN};
    bool counts = path->durations != &g->of_recursion && call.end <= run->to &&
                  call.start >= run->from && !(leave->flags & MPROF_EVENT_REPAIRED);
    bool is_slow = counts && durations_is_slow(path->durations, &call);
    if (is_slow || time >= LONG_STEP)
        complete_parts(g, leave, time, own);
    if (is_slow)
        keep_slow_call(g, &call);
    if (call.is_unfinished)
        note_last_position(g, run, leave);
    else if (counts)
        durations_count(path->durations, g->budget, call.time);
    return_to_caller(g, leave, time);
}

static void
take_event(gathered *g, const gathering_run *run, const mprof_event *e)
{
    path_state *path = &g->paths.items[e->path];
    if (e->kind == MPROF_EVENT_LEAVE)
        take_call(g, run, e);
    else if (e->kind == MPROF_EVENT_WAIT && e->call.duration >= LONG_STEP)
        take_wait(g, run, e);
    else if (e->kind == MPROF_EVENT_ALLOCATION && !(e->flags & MPROF_EVENT_HAS_BACKTRACE))
        path->overhead += (int64_t)path->probe * g->probes_of_allocation;
}

/* As take_call(), for the calls that need only be counted: nearly all of a log. The stack has room
 * for a part of each. Returns the first other call. */
static G_GNUC_NO_INLINE const short_call *
take_usual_calls(const gathered *g, part_stack *stack, const grafted_node *nodes,
                 const short_call *call, const short_call *end)
{
    path_state *paths = g->paths.items;
    call_part *top = stack->items + stack->count;
    for (; call < end; call++) {
        grafted_node node = nodes[call->node];
        if (UNLIKELY(node.flags & NODE_IS_SPECIAL)) {
            if (node.flags & MPROF_METHOD_HIDDEN && !(node.flags & MPROF_METHOD_WAITS))
                continue;
            break;
        }
        path_state *path = &paths[node.path], *caller = &paths[path->parent];
        const method_durations *m = path->durations;
        int64_t overhead = path->overhead + path->probe, time = call->duration - overhead;
        uint64_t shown = (uint64_t)MAX(time, 0);
        if (UNLIKELY((uint64_t)(call->duration | overhead) >= LONG_STEP ||
                     !durations_is_usual(m, shown) || caller->part_count >= MOST_OPEN_PARTS - 1))
            break;
        top -= path->part_count;
        *top++ = (call_part){time, node.path, MPROF_METRIC_RUNNING_TIME, false};
        caller->part_count++;
        caller->overhead += overhead + caller->probe;
        path->overhead = path->part_count = 0;
        m->buckets.items[g->short_buckets[shown]]++;
    }
    stack->count = (size_t)(top - stack->items);
    return call;
}

static void
take_short_calls(gathered *g, const gathering_run *run, const mprof_event *series)
{
    enum { AT_ONCE = 256 };
    short_calls calls = event_short_calls(series);
    part_stack *stack = &g->parts.items[series->thread];
    bool all_count = series->time <= run->to &&
                     short_call_end(calls.first, series->time) - UINT16_MAX >= run->from;
    for (const short_call *call = calls.first; call < calls.end;) {
        const short_call *end = call + MIN(calls.end - call, AT_ONCE);
        if (all_count && vector_reserve(g->budget, stack, stack->count + (size_t)(end - call)))
            call = take_usual_calls(g, stack, calls.tree->grafted, call, end);
        mprof_event events[MOST_EVENTS_OF_A_STEP];
        size_t count = call < end ? short_call_events(series, call++, events) : 0;
        for (size_t i = 0; i < count; i++)
            take_event(g, run, &events[i]);
    }
}

static void
add_path(gathered *g, const mprof_path *nodes, uint32_t path)
{
    const mprof_path *caller = &nodes[nodes[path].parent];
    uint32_t *outermost = &g->outermost_callers.items[caller->method];
    *outermost = *outermost ? MIN(*outermost, caller->depth) : caller->depth;
    g->paths.items[path].parent = nodes[path].parent;
    g->paths.items[path].durations = is_reentered(g, nodes, path)
                                         ? &g->of_recursion
                                         : &g->public.by_method.items[nodes[path].method];
}

static bool
make_room(gathered *g, const mprof_log *log)
{
    size_t known = g->paths.count, count = log->paths.nodes.count;
    if (g->budget->exceeded || !vector_extend(g->budget, &g->paths, count))
        return false;
    for (size_t path = known; path < count; path++)
        add_path(g, log->paths.nodes.items, (uint32_t)path);
    return vector_extend(g->budget, &g->parts, log->threads.lives.count) &&
           vector_extend(g->budget, &g->public.last_positions, log->threads.lives.count) &&
           vector_extend(g->budget, &g->finder, count);
}

static void
take_events(void **state, const gathering_run *run, const mprof_batch *batch)
{
    gathered *g = *state;
    if (!make_room(g, run->profile->log))
        return;
    for (const mprof_event *e = batch->events, *end = e + batch->count; e < end; e++) {
        if (!gathering_has_thread(run, e->thread))
            continue;
        if (e->kind == EVENT_SHORT_CALLS)
            take_short_calls(g, run, e);
        else
            take_event(g, run, e);
    }
}

static void
begin(void **state, const gathering_run *run)
{
    gathered *g = *state = g_new0(gathered, 1);
    const mprof_log *log = run->profile->log;
    budget *b = g->budget = profile_budget(run->profile);
    size_t methods = log->symbols.methods.count + MARKER_COUNT; /* which can still be added */
    if (!vector_extend(b, &g->public.by_method, methods) ||
        !vector_extend(b, &g->outermost_callers, methods) ||
        !vector_extend(b, &g->long_states, 1) ||
        !vector_extend(b, &g->of_recursion.buckets, BUCKETS) || !make_room(g, log))
        return;
    g->of_recursion.usual_times = UINT64_MAX;
    for (unsigned ns = 0; ns < LONG_STEP; ns++)
        g->short_buckets[ns] = (uint8_t)bucket_of(ns);
    if (!run->calls->is_raw)
        interruptions_list(&g->interrupted, run);
    g->probes_of_allocation = profile_probes_of_allocation(run->profile);
    for (uint32_t path = 0; path < g->paths.count; path++)
        g->paths.items[path].probe = profile_probe_time(run->profile, path);
}

static void
release_open_calls(gathered *g)
{
    durations_clear(&g->of_recursion, g->budget);
    for (size_t i = 0; i < g->parts.count; i++)
        vector_clear(g->budget, &g->parts.items[i]);
    vector_clear(g->budget, &g->parts);
    vector_clear(g->budget, &g->finder);
    vector_clear(g->budget, &g->outermost_callers);
    vector_clear(g->budget, &g->long_states);
    vector_clear(g->budget, &g->paths);
    vector_clear(g->budget, &g->interrupted.ends);
}

/* False if the filters hide the call. */
static bool
show_call(const gathering_run *run, slow_call *call)
{
    uint32_t parent = mprof_log_path(run->profile->log, call->path)->parent;
    call->path = gathering_shown_path(run, call->path);
    return call->path != gathering_shown_path(run, parent);
}

/* A path that the filters hide is shown as its parent is. */
static void
finish(void *state, const gathering_run *run)
{
    gathered *g = state;
    const mprof_log *log = run->profile->log;
    release_open_calls(g);
    if (!run->shown_paths && !log->symbols.reaches_call_depth)
        return;
    for (size_t i = 0; i < g->public.parts.count; i++) {
        call_part *part = &g->public.parts.items[i];
        uint32_t cut = profile_cut_callees(log, part->path);
        part->path = gathering_shown_path(run, cut ? cut : part->path);
    }
    for (size_t i = 0; i < g->public.last_positions.count; i++)
        g->public.last_positions.items[i].path =
            gathering_shown_path(run, g->public.last_positions.items[i].path);
    for (size_t method = 0; method < g->public.by_method.count; method++) {
        method_durations *m = &g->public.by_method.items[method];
        size_t kept = 0;
        for (size_t i = 0; i < m->slowest.count; i++)
            if (show_call(run, &m->slowest.items[i]))
                m->slowest.items[kept++] = m->slowest.items[i];
        m->slowest.count = kept;
        if (m->unfinished.path && !show_call(run, &m->unfinished))
            m->unfinished.path = 0;
    }
}

static void
release(void *state)
{
    gathered *g = state;
    release_open_calls(g);
    for (size_t i = 0; i < g->public.by_method.count; i++)
        durations_clear(&g->public.by_method.items[i], g->budget);
    vector_clear(g->budget, &g->public.by_method);
    vector_clear(g->budget, &g->public.parts);
    vector_clear(g->budget, &g->public.last_positions);
    g_free(g);
}

const gatherer duration_gatherer = {MPROF_NEED_SLOWEST, .takes_leaves = true,
                                    .begin = begin,     .events = take_events,
                                    .finish = finish,   .release = release};
