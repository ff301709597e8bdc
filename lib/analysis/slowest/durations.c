/* Follows each call in the last pass. The first has found the pauses, the compilations and the
 * cost of a probe, so a call's true time is known as it returns. */
#include "lib/analysis/slowest/durations.h"

#include "lib/analysis/percentiles.h"
#include "lib/analysis/slowest/estimates.h"
#include "lib/profile/profile.h"

enum {
    MOST_OPEN_PARTS = 256, /* of one call; then the smaller half is folded */
    LONGEST_CYCLE = 256    /* of recursion that is recognized */
};

typedef struct {
    int64_t start, own;
    int64_t callees; /* this and own are less the probes, so noise can take them under 0 */
    uint32_t path;
    uint32_t first_part; /* its own go from there to the next call's first */
} open_call;

typedef struct {
    VECTOR(open_call) calls;
    VECTOR(call_part) parts;
    int64_t now;
    const compilation *next_compilation;
    size_t compilations_left;
} thread_state;

typedef struct {
    uint32_t probe; /* ns */
    uint32_t part;  /* where its part last was */
    enum { UNSEEN, OUTERMOST, REENTERED } nesting;
} path_state;

typedef struct {
    durations public; /* first, so that the two convert */
    budget *budget;
    estimates estimates;
    VECTOR(thread_state) threads;
    VECTOR(path_state) paths;
} gathered;

static inline uint64_t
key_of(const call_part *part)
{
    return intmap_pair((uint32_t)part->metric << 1 | part->is_spread, part->path);
}

static int
compare_keys(const void *left, const void *right, G_GNUC_UNUSED void *user)
{
    return COMPARE(key_of(left), key_of(right));
}

/* Those without a path come first, since they cannot be folded into one. */
static int
compare_times(const void *left, const void *right, G_GNUC_UNUSED void *user)
{
    const call_part *l = left, *r = right;
    return !l->path != !r->path ? COMPARE(l->path, r->path) : COMPARE(r->time, l->time);
}

/* Leaves the innermost call that many parts at most, and loses no time. */
static void
fold_parts(thread_state *t, size_t most)
{
    const open_call *call = &t->calls.items[t->calls.count - 1];
    size_t count = t->parts.count - call->first_part, kept = 0;
    if (count <= most)
        return;
    call_part *parts = t->parts.items + call->first_part;
    vector_sort_items(parts, count, sizeof *parts, compare_keys, NULL);
    for (size_t i = 0; i < count; i++) {
        if (kept && key_of(&parts[kept - 1]) == key_of(&parts[i]))
            parts[kept - 1].time += parts[i].time;
        else
            parts[kept++] = parts[i];
    }
    if (kept > most) {
        call_part rest[2] = {{0, call->path, MPROF_METRIC_RUNNING_TIME, true},
                             {0, call->path, MPROF_METRIC_WAIT_TIME, true}};
        vector_sort_items(parts, kept, sizeof *parts, compare_times, NULL);
        for (size_t i = most - 2; i < kept; i++)
            rest[parts[i].metric == MPROF_METRIC_WAIT_TIME].time += parts[i].time;
        memcpy(&parts[most - 2], rest, sizeof rest);
    }
    t->parts.count = call->first_part + MIN(kept, most);
}

/* To the innermost call. */
static inline void
add_part(gathered *g, thread_state *t, call_part part)
{
    size_t first = t->calls.items[t->calls.count - 1].first_part;
    uint32_t *last = &g->paths.items[part.path].part;
    if (*last >= first && *last < t->parts.count &&
        key_of(&t->parts.items[*last]) == key_of(&part)) {
        t->parts.items[*last].time += part.time;
    } else if (part.time) {
        if (t->parts.count - first >= MOST_OPEN_PARTS)
            fold_parts(t, MOST_OPEN_PARTS / 2);
        *last = (uint32_t)t->parts.count;
        (void)vector_push(g->budget, &t->parts, part);
    }
}

static uint64_t
compiling_until(thread_state *t, int64_t time)
{
    uint64_t sum = 0;
    for (; t->compilations_left && t->next_compilation->end <= time; t->compilations_left--) {
        const compilation *c = t->next_compilation++;
        sum += c->end > t->now ? c->time : 0;
    }
    return sum;
}

/* Returns what is left of the step for running. */
static int64_t
take_long_step(gathered *g, const call_tally *tally, thread_state *t, int64_t end, bool waits)
{
    open_call *call = &t->calls.items[t->calls.count - 1];
    paused_time paused =
        tally->is_raw ? (paused_time){0} : tally_paused_between(tally, t->now, end);
    uint64_t left = (uint64_t)(end - t->now);
    left -= MIN(paused.walking, left);
    call_part parts[] = {{waits ? left : 0, call->path, MPROF_METRIC_WAIT_TIME, false},
                         {paused.collecting, 0, MPROF_METRIC_GC_TIME, false},
                         {compiling_until(t, end), 0, MPROF_METRIC_COMPILE_TIME, false}};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        parts[i].time = MIN(parts[i].time, left);
        left -= parts[i].time;
        call->callees += (int64_t)parts[i].time;
        add_part(g, t, parts[i]);
    }
    return (int64_t)left;
}

static inline void
step_to(gathered *g, const gathering_run *run, thread_state *t, int64_t end, bool waits)
{
    int64_t step = end - t->now;
    if (t->calls.count && step > 0)
        t->calls.items[t->calls.count - 1].own += G_UNLIKELY(step >= LONG_STEP || waits)
                                                      ? take_long_step(g, run->calls, t, end, waits)
                                                      : step;
    t->now = MAX(t->now, end);
}

static inline void
take_out_probes(gathered *g, thread_state *t, uint32_t count)
{
    if (t->calls.count) {
        open_call *call = &t->calls.items[t->calls.count - 1];
        call->own -= (int64_t)g->paths.items[call->path].probe * count;
    }
}

static bool
is_reentered(const mprof_log *log, uint32_t path)
{
    const mprof_path *node = mprof_log_path(log, path);
    uint32_t method = node->method;
    for (int i = 0; i < LONGEST_CYCLE && (node = mprof_log_path(log, node->parent))->depth; i++)
        if (node->method == method)
            return true;
    return false;
}

static void
keep_slow_call(gathered *g, method_durations *m, thread_state *t, size_t first, slow_call call)
{
    for (size_t i = 0; i < PARTS_OF_A_CALL && first + i < t->parts.count; i++)
        call.parts[i] = t->parts.items[first + i];
    if (m->slowest.count < SLOW_CALLS && !vector_push(g->budget, &m->slowest, call))
        return;
    size_t place = m->slowest.count - 1;
    for (; place && m->slowest.items[place - 1].time < call.time; place--)
        m->slowest.items[place] = m->slowest.items[place - 1];
    m->slowest.items[place] = call;
    if (m->slowest.count == SLOW_CALLS)
        m->to_beat = m->slowest.items[SLOW_CALLS - 1].time;
}

/* NULL if the call does not count. */
static inline method_durations *
durations_for(gathered *g, const gathering_run *run, const open_call *call,
              const mprof_event *leave)
{
    path_state *path = &g->paths.items[call->path];
    if (G_UNLIKELY(path->nesting == UNSEEN))
        path->nesting = is_reentered(run->profile->log, call->path) ? REENTERED : OUTERMOST;
    if (path->nesting == REENTERED || call->start < run->from || leave->time > run->to ||
        (leave->flags & (MPROF_EVENT_REPAIRED | MPROF_EVENT_STILL_OPEN)) ||
        !vector_extend(g->budget, &g->public.by_method, (size_t)leave->call.method + 1))
        return NULL;
    method_durations **m = &g->public.by_method.items[leave->call.method];
    if (G_UNLIKELY(!*m) && (*m = budget_alloc(g->budget, 1, sizeof **m)))
        (*m)->shortest = UINT64_MAX;
    return *m;
}

static inline void
leave_call(gathered *g, const gathering_run *run, thread_state *t, const mprof_event *leave)
{
    open_call call = t->calls.items[t->calls.count - 1];
    int64_t signed_time = call.own + call.callees;
    uint64_t time = (uint64_t)MAX(signed_time, 0);
    method_durations *m = durations_for(g, run, &call, leave);
    bool is_slow = m && (time > m->to_beat || m->slowest.count < SLOW_CALLS);
    if (is_slow || time >= LONG_STEP) {
        add_part(
            g, t,
            (call_part){(uint64_t)MAX(call.own, 0), call.path, MPROF_METRIC_RUNNING_TIME, false});
        fold_parts(t, PARTS_OF_A_CALL);
    }
    if (m) {
        m->calls++;
        m->shortest = MIN(m->shortest, time);
        m->buckets[bucket_of(time)] += m->buckets[bucket_of(time)] < UINT32_MAX;
    }
    if (is_slow)
        keep_slow_call(g, m, t, call.first_part,
                       (slow_call){time, call.start, leave->time, call.path, leave->thread, {{0}}});

    /* A long call's parts become its caller's. */
    if (!--t->calls.count || time < LONG_STEP)
        t->parts.count = call.first_part;
    if (!t->calls.count)
        return;
    open_call *caller = &t->calls.items[t->calls.count - 1];
    caller->callees += signed_time;
    if (time < LONG_STEP)
        add_part(g, t, (call_part){time, call.path, MPROF_METRIC_RUNNING_TIME, false});
    else if (t->parts.count - caller->first_part >= MOST_OPEN_PARTS)
        fold_parts(t, MOST_OPEN_PARTS / 2);
}

static bool
make_room(gathered *g, const mprof_log *log)
{
    return vector_extend(g->budget, &g->paths, log->paths.nodes.count) &&
           vector_extend(g->budget, &g->threads, log->threads.lives.count);
}

static void
take_events(void **state, const gathering_run *run, const mprof_batch *batch)
{
    gathered *g = *state;
    if (!make_room(g, run->profile->log))
        return;
    for (const mprof_event *e = batch->events; e < batch->events + batch->count; e++) {
        thread_state *t = &g->threads.items[e->thread];
        if (!gathering_has_thread(run, e->thread))
            continue;
        if (e->kind == MPROF_EVENT_ENTER) {
            step_to(g, run, t, e->time, false);
            take_out_probes(g, t, 1);
            open_call call = {e->time, .path = e->path, .first_part = (uint32_t)t->parts.count};
            if (!vector_push(g->budget, &t->calls, call))
                return;
            t->now = e->time;
        } else if (e->kind == MPROF_EVENT_LEAVE && t->calls.count) {
            step_to(g, run, t, e->time, false);
            take_out_probes(g, t, 1);
            leave_call(g, run, t, e);
        } else if (e->kind == MPROF_EVENT_WAIT) {
            step_to(g, run, t, e->time - e->call.duration, false);
            step_to(g, run, t, e->time, true);
        } else if (e->kind == MPROF_EVENT_ALLOCATION) {
            take_out_probes(g, t, g->estimates.probes_of_allocation);
        }
    }
}

static void
begin(void **state, const gathering_run *run)
{
    const mprof_log *log = run->profile->log;
    gathered *g = *state = g_new0(gathered, 1);
    const estimates *e = &g->estimates;
    g->budget = profile_budget(run->profile);
    if (!run->calls->is_raw)
        estimates_make(&g->estimates, run);
    if (!make_room(g, log))
        return;
    for (size_t path = 0; path < e->probes.count; path++)
        g->paths.items[path].probe = e->probes.items[path];
    for (size_t i = e->compilations.count; i--;) {
        thread_state *t =
            &g->threads.items[mprof_log_path(log, e->compilations.items[i].path)->thread];
        t->next_compilation = &e->compilations.items[i];
        t->compilations_left++;
    }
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
            for (size_t p = 0; p < PARTS_OF_A_CALL; p++)
                call.parts[p].path = gathering_shown_path(run, call.parts[p].path);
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
    for (size_t i = 0; i < g->threads.count; i++) {
        vector_clear(g->budget, &g->threads.items[i].calls);
        vector_clear(g->budget, &g->threads.items[i].parts);
    }
    vector_clear(g->budget, &g->public.by_method);
    vector_clear(g->budget, &g->threads);
    vector_clear(g->budget, &g->paths);
    estimates_clear(&g->estimates, g->budget);
    g_free(g);
}

const gatherer duration_gatherer = {MPROF_NEED_SLOWEST,    .takes_calls = true, .begin = begin,
                                    .events = take_events, .finish = finish,    .release = release};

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
