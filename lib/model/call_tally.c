#include "lib/model/call_tally.h"

void
tally_rewind(call_tally *t)
{
    t->by_path.count = t->last_halts.count = t->before_first_enters.count = t->compilations.count =
        0;
    t->knows_pauses = true;
}

void
tally_clear(call_tally *t)
{
    vector_clear(t->budget, &t->by_path);
    vector_clear(t->budget, &t->pauses);
    vector_clear(t->budget, &t->last_halts);
    vector_clear(t->budget, &t->before_first_enters);
    vector_clear(t->budget, &t->compilations);
}

static void
move_cost(call_cost *to, call_cost *from, bool is_hidden)
{
    to->time += is_hidden ? 0 : from->time;
    to->calls += is_hidden ? 0 : from->calls;
    to->was_left_open |= !is_hidden && from->was_left_open;
    to->other_probes += from->other_probes + (is_hidden ? 2 * from->calls : 0);
    to->long_steps += from->long_steps;
    to->long_time += from->long_time;
    to->lock_wait += from->lock_wait;
    to->compiling += from->compiling;
    to->paused.collecting += from->paused.collecting;
    to->paused.walking += from->paused.walking;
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
            move_cost(&t->by_path.items[final[path]], &t->by_path.items[path], is_hidden);
    }
    budget_free(t->budget, final);
}

static bool
is_exit(const mprof_method *method)
{
    return *method->wrapper && strcmp(method->type_name, "System.Environment") == 0 &&
           strcmp(method->member, "Exit") == 0;
}

/* Environment.Exit halts the other threads, and then waits a second or more for the profiler. */
static void
leave_out_exit(call_tally *t, const mprof_log *log)
{
    int64_t exit_time = INT64_MAX;
    for (size_t path = 0; path < t->by_path.count; path++) {
        call_cost *cost = &t->by_path.items[path];
        uint32_t method = symbols_final_method(&log->symbols, log->paths.nodes.items[path].method);
        if (!is_exit(mprof_log_method(log, method)))
            continue;
        cost->paused.walking = cost->time;
        exit_time = MIN(exit_time, cost->was_left_open ? cost->open_since : INT64_MAX);
    }
    for (size_t thread = 0; thread < t->last_halts.count; thread++) {
        const stretch *halt = &t->last_halts.items[thread];
        int64_t start = MAX(halt->start, exit_time);
        if (!halt->long_time || start >= halt->end || !tally_overlaps(t, start, halt->end))
            continue;
        call_cost *cost = &t->by_path.items[halt->path];
        uint64_t time = MIN(tally_clip(t, start, halt->end), halt->long_time);
        cost->paused.walking += time;
        cost->long_time -= MIN(time, cost->long_time);
    }
}

void
tally_finish(call_tally *t, mprof_log *log, bool all_frames)
{
    tally_compiled_methods(t, &log->symbols);
    leave_out_exit(t, log);
    if (log->symbols.same_method.count)
        apply_late_names(t, log, all_frames);
}
