/* Splits each path's own time into running, waiting, collecting, compiling and the profiler's. */
#include "lib/model/blocking_calls.h"
#include "lib/model/stacks.h"
#include "lib/profile/core_waits.h"
#include "lib/profile/timeline.h"
#include "lib/view/names.h"

enum { MOST_PROBES_OF_ALLOCATION = 7, MOST_FOR_PROBE = 1000000 };

static const mprof_metric metrics_of_calls[] = {
    MPROF_METRIC_TIME,          MPROF_METRIC_CALLS,     MPROF_METRIC_RUNNING_TIME,
    MPROF_METRIC_WAIT_TIME,     MPROF_METRIC_GC_TIME,   MPROF_METRIC_COMPILE_TIME,
    MPROF_METRIC_PROFILER_TIME, MPROF_METRIC_TIME_ERROR};

/* A path's time was measured with its callees', and so its own is what they leave. */
static void
find_own_times(profile_state *p, call_cost *costs, size_t count)
{
    uint64_t *self = p->self[MPROF_METRIC_TIME].items; /* the callees', until a path's turn */
    for (size_t path = count; --path;) {
        const mprof_path *node = &p->log->paths.nodes.items[path];
        uint64_t time = MAX(costs[path].time, self[path]);
        self[path] = time - self[path];
        if (node->depth) {
            self[node->parent] += time;
            costs[node->parent].other_probes += costs[path].calls;
        }
        if (mprof_log_method(p->log, node->method)->flags & MPROF_METHOD_MARKER)
            costs[node->parent].time += time; /* no call of its caller's held it */
        p->self[MPROF_METRIC_CALLS].items[path] = costs[path].calls;
        p->path_flags.items[path] = costs[path].was_left_open ? MPROF_PATH_STILL_OPEN : 0;
    }
}

/* What is left of a path's time is running. */
static void
take_part(profile_state *p, size_t path, mprof_metric part, uint64_t time)
{
    uint64_t *running = &p->self[MPROF_METRIC_RUNNING_TIME].items[path];
    time = MIN(time, *running);
    *running -= time;
    p->self[part].items[path] += time;
    if (part == MPROF_METRIC_PROFILER_TIME)
        p->self[MPROF_METRIC_TIME].items[path] -= time;
}

static void
take_known_parts(profile_state *p, size_t path, const rare_cost *cost, bool is_raw)
{
    const mprof_method *method = mprof_log_method(p->log, p->log->paths.nodes.items[path].method);
    p->self[MPROF_METRIC_RUNNING_TIME].items[path] = p->self[MPROF_METRIC_TIME].items[path];
    bool only_waits = (method->flags & MPROF_METHOD_WAITS) && !method_mostly_copies(method);
    take_part(p, path, MPROF_METRIC_WAIT_TIME, only_waits ? UINT64_MAX : cost->lock_wait);
    if (is_raw)
        return;
    take_part(p, path, MPROF_METRIC_PROFILER_TIME, cost->paused.walking);
    take_part(p, path, MPROF_METRIC_GC_TIME, cost->paused.collecting);
    take_part(p, path, MPROF_METRIC_COMPILE_TIME, cost->compiling);
}

static path_steps
steps_of(const void *state, size_t path)
{
    const profile_state *p = state;
    const call_cost *cost = &p->calls->by_path.items[path];
    const rare_cost *rare = tally_rare_of(p->calls, cost);
    uint64_t time = p->self[MPROF_METRIC_RUNNING_TIME].items[path];
    uint64_t all = cost->calls + cost->other_probes, long_time = MIN(rare->long_time, time);
    return (path_steps){
        .calls = cost->calls,
        .shortest_step = cost->calls && !cost->other_probes ? cost->shortest : UINT16_MAX,
        .short_steps = time ? all - MIN(all, rare->long_steps) : 0,
        .short_time = time - long_time,
        .long_time = long_time,
        .other_time = rare->paused.collecting + rare->paused.walking + rare->compiling,
        .allocator_steps = rare->allocator_steps,
        .allocator_time = rare->allocator_time,
        .is_whole = !rare->compiling && !rare->lock_wait};
}

static void
take_probes(void *state, size_t path, uint64_t time, uint64_t error)
{
    profile_state *p = state;
    take_part(p, path, MPROF_METRIC_PROFILER_TIME, time);
    p->self[MPROF_METRIC_TIME_ERROR].items[path] = error;
}

/* A path whose steps are mostly probes would not have needed the core without them. */
static void
take_core_waits(profile_state *p)
{
    enum { CHEAP_STEP = 1000 };
    call_tally *t = p->calls;
    size_t kept = 0;
    for (size_t i = 0; i < t->core_waits.count; i++) {
        interruption wait = t->core_waits.items[i];
        path_steps s = steps_of(p, wait.path);
        rare_cost *cost = tally_rare_at(t, wait.path);
        if (!cost)
            return;
        cost->long_time -= MIN(wait.time, cost->long_time);
        if (s.short_steps >= ENOUGH_STEPS && s.short_time / s.short_steps < CHEAP_STEP) {
            cost->paused.walking += wait.time;
            take_part(p, wait.path, MPROF_METRIC_PROFILER_TIME, wait.time);
            (void)vector_push(t->budget, &t->handovers, wait);
        } else {
            p->core_wait += wait.time;
            take_part(p, wait.path, MPROF_METRIC_WAIT_TIME, wait.time);
            t->core_waits.items[kept++] = wait;
        }
    }
    t->core_waits.count = kept;
}

bool
profile_extend_calls(profile_state *p)
{
    size_t count = p->log->paths.nodes.count;
    bool has_room = p->log->summary.calls && tally_at(p->calls, (uint32_t)count - 1) &&
                    vector_extend(p->budget, &p->path_flags, count);
    for (size_t i = 0; i < G_N_ELEMENTS(metrics_of_calls); i++)
        has_room = has_room && vector_extend(p->budget, &p->self[metrics_of_calls[i]], count);
    return has_room;
}

void
profile_take_calls(mprof_profile *profile, bool all_frames)
{
    profile_state *p = (profile_state *)profile;
    call_tally *calls = p->calls;
    if (p->has_taken_calls)
        return;
    p->has_taken_calls = true;
    tally_finish(calls, p->log, all_frames, method_is_framework);
    if (!profile_extend_calls(p))
        return;
    size_t count = p->log->paths.nodes.count;
    find_own_times(p, calls->by_path.items, count);
    for (size_t path = 1; path < count; path++)
        take_known_parts(p, path, tally_rare_of(calls, &calls->by_path.items[path]), calls->is_raw);
    if (calls->is_raw)
        return;
    probed_paths paths = {p, steps_of, take_probes};
    find_core_waits(calls, p->log, &paths);
    take_core_waits(p);
    estimate_probe_times(p->log, &paths);
}

uint32_t
profile_probe_time(const mprof_profile *profile, uint32_t path)
{
    const profile_state *p = (const profile_state *)profile;
    if (path >= p->self[MPROF_METRIC_PROFILER_TIME].count)
        return 0;
    const call_cost *cost = &p->calls->by_path.items[path];
    uint64_t time = p->self[MPROF_METRIC_PROFILER_TIME].items[path];
    uint64_t steps = MAX(cost->calls + cost->other_probes, 1);
    time -= MIN(tally_rare_of(p->calls, cost)->paused.walking, time);
    return (uint32_t)MIN((time + steps / 2) / steps, MOST_FOR_PROBE);
}

/* Nearly all steps that no visible call ends are of allocations. */
uint32_t
profile_probes_of_allocation(const mprof_profile *profile)
{
    const call_tally *t = ((const profile_state *)profile)->calls;
    uint64_t others = 0, allocations = MAX(profile->log->summary.allocations, 1);
    for (size_t path = 0; path < t->by_path.count; path++)
        others += t->by_path.items[path].other_probes - t->by_path.items[path].calls;
    return (uint32_t)CLAMP((others + allocations / 2) / allocations, 1, MOST_PROBES_OF_ALLOCATION);
}

mprof_metric
profile_sample_part(const profile_state *p, const mprof_event *sample)
{
    if (sample->flags & EVENT_SAMPLE_WAITS)
        return MPROF_METRIC_WAIT_SAMPLES;
    if (sample->flags & EVENT_SAMPLE_IS_BARE) /* as of an idle finalizer, which no pause delays */
        return MPROF_METRIC_SAMPLES;
    const world_pause *pause = p->calls->is_raw ? NULL : tally_latest_pause(p->calls, sample->time);
    /* A restart can be in the file after its samples, so no pass counts it. */
    if (pause && !pause->is_restart && sample->time < pause->end)
        return sample->time < pause->walk ? MPROF_METRIC_GC_SAMPLES : MPROF_METRIC_SAMPLES;
    return MPROF_METRIC_RUNNING_SAMPLES;
}
