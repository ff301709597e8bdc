/* Takes each call as it returns in the last pass, after its callees. The first pass has found the
 * interruptions and the cost of a probe, so its true time is known by then. A path has one open
 * call at most, so it holds what that call's callees leave to it. */
#include "lib/analysis/slowest/durations.h"

#include "lib/analysis/percentiles.h"
#include "lib/analysis/slowest/estimates.h"
#include "lib/profile/profile.h"

enum { LONGEST_CYCLE = 256 }; /* of recursion that is recognized */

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
    estimates estimates;
    VECTOR(path_state) paths;
    VECTOR(long_state) long_states;
    VECTOR(part_stack) parts; /* by thread */
    part_finder finder;
    method_durations uncounted; /* takes recursive, unfinished and cut calls */
} gathered;

static bool
is_reentered(const mprof_path *nodes, uint32_t path)
{
    const mprof_path *node = &nodes[path];
    for (int i = 0; i < LONGEST_CYCLE && (node = &nodes[node->parent])->depth; i++)
        if (node->method == nodes[path].method)
            return true;
    return false;
}

/* NULL if there is no memory. */
static method_durations *
durations_of(gathered *g, const mprof_log *log, const mprof_event *leave)
{
    if (is_reentered(log->paths.nodes.items, leave->path))
        return &g->uncounted;
    if (!vector_extend(g->budget, &g->public.by_method, (size_t)leave->call.method + 1))
        return NULL;
    method_durations **m = &g->public.by_method.items[leave->call.method];
    if (!*m && (*m = budget_alloc(g->budget, 1, sizeof **m))) {
        (*m)->shortest = UINT64_MAX;
        (*m)->to_beat = -1;
    }
    return *m;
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
    long_state *own = long_state_of(g, &g->paths.items[wait->path]);
    interruptions_add(&own->of_callees, estimates_interruptions(&g->estimates, run, wait));
    own->waited += wait->call.duration;
}

/* Gives what interrupted the call's own code, and hands the whole to its caller. */
static own_delays
end_long_call(gathered *g, const gathering_run *run, path_state *path, const mprof_event *leave)
{
    interruptions all = estimates_interruptions(&g->estimates, run, leave);
    long_state inner = {0};
    if (path->long_place) {
        inner = *long_state_of(g, path);
        *long_state_of(g, path) = (long_state){0};
    }
    if (all.profiler || all.collecting || all.compiling)
        interruptions_add(&long_state_of(g, &g->paths.items[path->parent])->of_callees, all);
    return (own_delays){{MAX(all.profiler - inner.of_callees.profiler, 0),
                         MAX(all.collecting - inner.of_callees.collecting, 0),
                         MAX(all.compiling - inner.of_callees.compiling, 0)},
                        inner.waited};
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

static void
keep_slow_call(gathered *g, method_durations *m, const mprof_event *leave, uint64_t time)
{
    if (m->slowest.count < SLOW_CALLS && !vector_push(g->budget, &m->slowest, (slow_call){0}))
        return;
    slow_call *call = &m->slowest.items[m->slowest.count - 1];
    for (; call > m->slowest.items && call[-1].time < time; call--)
        *call = call[-1];
    *call = (slow_call){
        time, leave->time - leave->call.duration, leave->time, leave->path, leave->thread, {{0}}};
    const part_stack *stack = &g->parts.items[leave->thread];
    size_t count = g->paths.items[leave->path].part_count;
    for (size_t i = 0; i < count; i++) {
        call->parts[i] = stack->items[stack->count - count + i];
        call->parts[i].time = MAX(call->parts[i].time, 0);
    }
    if (m->slowest.count == SLOW_CALLS)
        m->to_beat = (int64_t)m->slowest.items[SLOW_CALLS - 1].time;
}

static inline void
count_call(method_durations *m, uint64_t time)
{
    m->calls++;
    m->shortest = MIN(m->shortest, time);
    m->buckets[bucket_of(time)]++;
}

/* A long call's parts become its caller's, and a short one is a single part. */
static inline void
return_to_caller(gathered *g, const mprof_event *leave, int64_t time)
{
    part_stack *stack = &g->parts.items[leave->thread];
    path_state *path = &g->paths.items[leave->path], *caller = &g->paths.items[path->parent];
    caller->overhead += leave->call.duration - time + caller->probe;
    if (G_UNLIKELY(time >= LONG_STEP)) {
        caller->part_count += path->part_count;
    } else {
        stack->count -= path->part_count;
        caller->part_count += (uint32_t)vector_push(
            g->budget, stack, (call_part){time, leave->path, MPROF_METRIC_RUNNING_TIME, false});
    }
    path->overhead = path->part_count = 0;
    if (G_UNLIKELY(caller->part_count >= MOST_OPEN_PARTS))
        parts_fold(stack, &caller->part_count, MOST_OPEN_PARTS / 2, path->parent, &g->finder);
}

static inline bool
counts(const gathering_run *run, const mprof_event *leave)
{
    return leave->time - leave->call.duration >= run->from && leave->time <= run->to &&
           !(leave->flags & (MPROF_EVENT_REPAIRED | MPROF_EVENT_STILL_OPEN));
}

static G_GNUC_NO_INLINE void
take_unusual_call(gathered *g, const gathering_run *run, const mprof_event *leave)
{
    path_state *path = &g->paths.items[leave->path];
    if (!path->durations && !(path->durations = durations_of(g, run->profile->log, leave)))
        return;
    method_durations *m = counts(run, leave) ? path->durations : &g->uncounted;
    own_delays own = end_long_call(g, run, path, leave);
    int64_t time = leave->call.duration - path->overhead - path->probe - own.interrupted.profiler;
    /* Small errors cancel out in the caller. A large one would eat its other callees' time. */
    time = MAX(time, -LONG_STEP);
    bool is_slow = MAX(time, 0) > m->to_beat;
    if (is_slow || time >= LONG_STEP)
        complete_parts(g, leave, time, own);
    if (is_slow)
        keep_slow_call(g, m, leave, (uint64_t)MAX(time, 0));
    count_call(m, (uint64_t)MAX(time, 0));
    return_to_caller(g, leave, time);
}

static inline void
take_call(gathered *g, const gathering_run *run, const mprof_event *leave)
{
    const path_state *path = &g->paths.items[leave->path];
    method_durations *m = path->durations;
    int64_t time = leave->call.duration - path->overhead - path->probe, shown = MAX(time, 0);
    if (G_UNLIKELY(!m || shown > m->to_beat || leave->call.duration >= LONG_STEP ||
                   !counts(run, leave))) {
        take_unusual_call(g, run, leave);
        return;
    }
    count_call(m, (uint64_t)shown);
    return_to_caller(g, leave, time);
}

static bool
make_room(gathered *g, const mprof_log *log)
{
    size_t known = g->paths.count, count = log->paths.nodes.count;
    if (!vector_extend(g->budget, &g->paths, count))
        return false;
    for (size_t path = known; path < count; path++) {
        g->paths.items[path].parent = log->paths.nodes.items[path].parent;
        g->paths.items[path].probe =
            path < g->estimates.probes.count ? g->estimates.probes.items[path] : 0;
    }
    return vector_extend(g->budget, &g->parts, log->threads.lives.count) &&
           vector_extend(g->budget, &g->finder, count) &&
           vector_extend(g->budget, &g->long_states, 1);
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
        if (G_LIKELY(e->kind == MPROF_EVENT_LEAVE)) {
            take_call(g, run, e);
        } else if (e->kind == MPROF_EVENT_WAIT && e->call.duration >= LONG_STEP) {
            take_wait(g, run, e);
        } else if (e->kind == MPROF_EVENT_ALLOCATION && !(e->flags & MPROF_EVENT_HAS_BACKTRACE)) {
            path_state *path = &g->paths.items[e->path];
            path->overhead += (int64_t)path->probe * g->estimates.probes_of_allocation;
        }
    }
}

static void
begin(void **state, const gathering_run *run)
{
    gathered *g = *state = g_new0(gathered, 1);
    g->budget = profile_budget(run->profile);
    g->uncounted.to_beat = INT64_MAX;
    if (!run->calls->is_raw)
        estimates_make(&g->estimates, run);
}

/* A path that the filters hide is shown as its parent is. */
static void
finish(void *state, const gathering_run *run)
{
    gathered *g = state;
    for (size_t method = 0; method < g->public.by_method.count; method++) {
        method_durations *m = g->public.by_method.items[method];
        size_t kept = 0;
        for (size_t i = 0; m && i < m->slowest.count; i++) {
            slow_call call = m->slowest.items[i];
            uint32_t parent = mprof_log_path(run->profile->log, call.path)->parent;
            call.path = gathering_shown_path(run, call.path);
            for (call_part *p = call.parts; p < call.parts + PARTS_OF_A_CALL; p++) {
                uint32_t cut = profile_cut_callees(run->profile->log, p->path);
                p->path = gathering_shown_path(run, cut ? cut : p->path);
            }
            if (call.path != gathering_shown_path(run, parent))
                m->slowest.items[kept++] = call;
        }
        if (m)
            m->slowest.count = kept;
    }
}

static void
release(void *state)
{
    gathered *g = state;
    for (size_t i = 0; i < g->public.by_method.count; i++) {
        method_durations *m = g->public.by_method.items[i];
        if (m)
            vector_clear(g->budget, &m->slowest);
        budget_free(g->budget, m);
    }
    for (size_t i = 0; i < g->parts.count; i++)
        vector_clear(g->budget, &g->parts.items[i]);
    vector_clear(g->budget, &g->public.by_method);
    vector_clear(g->budget, &g->parts);
    vector_clear(g->budget, &g->finder);
    vector_clear(g->budget, &g->long_states);
    vector_clear(g->budget, &g->paths);
    estimates_clear(&g->estimates, g->budget);
    g_free(g);
}

const gatherer duration_gatherer = {MPROF_NEED_SLOWEST, .takes_leaves = true,
                                    .begin = begin,     .events = take_events,
                                    .finish = finish,   .release = release};

uint64_t
durations_percentile(const method_durations *m, unsigned percent)
{
    uint64_t rank = percentile_rank(percent, m->calls);
    if (m->calls - rank < m->slowest.count)
        return m->slowest.items[m->calls - rank].time;
    unsigned bucket = 0;
    for (; bucket < BUCKETS - 1 && rank > m->buckets[bucket]; bucket++)
        rank -= m->buckets[bucket];
    uint64_t middle = (bucket_start(bucket) + bucket_start(bucket + 1)) / 2;
    return CLAMP(middle, m->shortest, m->slowest.items[m->slowest.count - 1].time);
}
