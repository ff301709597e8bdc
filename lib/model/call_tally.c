#include "lib/model/call_tally.h"

#include "lib/model/blocking_calls.h"
#include "lib/model/compiling.h"
#include "lib/model/method_names.h"

rare_cost *
tally_rare_at(call_tally *t, uint32_t path)
{
    call_cost *cost = tally_at(t, path);
    if (cost && !cost->rare && vector_push(t->budget, &t->rare, (rare_cost){0}))
        cost->rare = (uint32_t)t->rare.count;
    return cost && cost->rare ? &t->rare.items[cost->rare - 1] : NULL;
}

void
tally_hidden_calls(call_tally *t, uint32_t path, const mprof_method *method, uint64_t time,
                   uint64_t calls)
{
    int part = method_part_in_allocator(method);
    call_cost *cost = tally_at(t, path);
    if (cost)
        cost->other_probes += 2 * calls;
    rare_cost *rare = part ? tally_rare_at(t, path) : NULL;
    if (rare) {
        rare->allocator_steps += calls;
        rare->allocator_time += part > 0 ? time : -time;
    }
}

void
tally_rewind(call_tally *t)
{
    t->by_path.count = t->rare.count = t->last_halts.count = t->before_first_enters.count =
        t->stalls.count = t->compilations.count = t->handovers.count = t->own_pauses.count =
            t->slices.count = 0;
    t->knows_pauses = true;
}

void
tally_clear(call_tally *t)
{
    vector_clear(t->budget, &t->by_path);
    vector_clear(t->budget, &t->rare);
    vector_clear(t->budget, &t->pauses);
    vector_clear(t->budget, &t->own_pauses);
    vector_clear(t->budget, &t->last_halts);
    vector_clear(t->budget, &t->before_first_enters);
    vector_clear(t->budget, &t->stalls);
    vector_clear(t->budget, &t->compilations);
    vector_clear(t->budget, &t->handovers);
    vector_clear(t->budget, &t->slices);
    vector_clear(t->budget, &t->core_waits);
}

static void
move_cost(call_tally *t, uint32_t to_path, uint32_t from_path, const mprof_method *hidden)
{
    call_cost *to = &t->by_path.items[to_path], *from = &t->by_path.items[from_path];
    to->other_probes += from->other_probes;
    if (hidden) {
        tally_hidden_calls(t, to_path, hidden, from->time, from->calls);
    } else {
        call_cost_add(to, from->time, from->calls, from->shortest);
        to->was_left_open |= from->was_left_open;
    }
    rare_cost moved = *tally_rare_of(t, from), *sum = from->rare ? tally_rare_at(t, to_path) : NULL;
    if (sum) {
        sum->long_steps += moved.long_steps;
        sum->long_time += moved.long_time;
        sum->slow_time += moved.slow_time;
        sum->lock_wait += moved.lock_wait;
        sum->allocator_steps += moved.allocator_steps;
        sum->allocator_time += moved.allocator_time;
        sum->compiling += moved.compiling;
        sum->paused.collecting += moved.paused.collecting;
        sum->paused.walking += moved.paused.walking;
    }
    *from = (call_cost){0};
}

/* Which names came late depends on how the log was read, and no estimate may. */
static void
apply_late_names(call_tally *t, mprof_log *log, bool all_frames)
{
    size_t count = t->by_path.count;
    uint32_t *final = budget_alloc(t->budget, count, sizeof *final);
    for (uint32_t path = 0; final && path < count; path++) {
        mprof_path node = log->paths.nodes.items[path];
        uint32_t method = symbols_final_method(&log->symbols, node.method);
        bool is_hidden =
            !all_frames && (mprof_log_method(log, method)->flags & MPROF_METHOD_HIDDEN);
        if (!node.depth)
            final[path] = path;
        else if (is_hidden)
            final[path] = final[node.parent];
        else
            final[path] = paths_child(&log->paths, final[node.parent], method);
        if (final[path] != path && tally_at(t, final[path]))
            move_cost(t, final[path], path, is_hidden ? mprof_log_method(log, method) : NULL);
    }
    for (size_t i = 0; final && i < t->slices.count; i++)
        t->slices.items[i].path = final[t->slices.items[i].path];
    budget_free(t->budget, final);
}

static bool
is_exit(const mprof_method *method)
{
    return *method->wrapper && strcmp(method->type_name, "System.Environment") == 0 &&
           strcmp(method->member, "Exit") == 0;
}

/* Environment.Exit halts the other threads, and then waits a second or more for the profiler.
 * The collection at exit is left out too, as in the gc analysis. */
static void
leave_out_exit(call_tally *t, const mprof_log *log)
{
    int64_t exit_time = INT64_MAX;
    for (size_t path = 0; path < t->by_path.count; path++) {
        call_cost *cost = &t->by_path.items[path];
        uint32_t method = symbols_final_method(&log->symbols, log->paths.nodes.items[path].method);
        rare_cost *rare =
            is_exit(mprof_log_method(log, method)) ? tally_rare_at(t, (uint32_t)path) : NULL;
        if (!rare)
            continue;
        rare->paused.walking = cost->time;
        exit_time = MIN(exit_time, cost->was_left_open ? rare->open_since : INT64_MAX);
    }
    for (size_t thread = 0; thread < t->last_halts.count; thread++) {
        const stretch *halt = &t->last_halts.items[thread];
        int64_t start = MAX(halt->start, exit_time);
        if (start >= halt->end || !tally_overlaps(t, start, halt->end))
            continue;
        rare_cost *cost = tally_rare_at(t, halt->path);
        if (!cost)
            return;
        uint64_t collecting =
            MIN(tally_paused_between(t, start, halt->end).collecting, cost->paused.collecting);
        uint64_t time = MIN(tally_clip(t, start, halt->end) - collecting, halt->long_time);
        cost->paused.collecting -= collecting;
        cost->paused.walking += collecting + time;
        cost->long_time -= MIN(time, cost->long_time);
    }
}

static void
find_slow_waits(call_tally *t, const mprof_log *log)
{
    for (size_t path = 0; path < t->by_path.count; path++) {
        uint32_t place = t->by_path.items[path].rare;
        rare_cost *cost = place ? &t->rare.items[place - 1] : NULL;
        if (!cost)
            continue;
        uint32_t id = symbols_final_method(&log->symbols, log->paths.nodes.items[path].method);
        const mprof_method *method = mprof_log_method(log, id);
        if (method_mostly_copies(method)) {
            *cost = (rare_cost){.lock_wait = cost->slow_time};
        } else if (cost->long_time && method_blocks_if_slow(method)) {
            cost->lock_wait += cost->long_time;
            cost->long_time = 0;
        }
    }
}

void
tally_finish(call_tally *t, mprof_log *log, bool all_frames, method_test is_framework)
{
    compiling_finish(t, log, is_framework);
    leave_out_exit(t, log);
    find_slow_waits(t, log);
    if (log->symbols.same_method.count)
        apply_late_names(t, log, all_frames);
}
