#include "lib/model/call_tally.h"

void
tally_rewind(call_tally *t)
{
    t->by_path.count = t->before_first_enters.count = t->compilations.count = 0;
    t->knows_pauses = true;
}

void
tally_clear(call_tally *t)
{
    vector_clear(t->budget, &t->by_path);
    vector_clear(t->budget, &t->pauses);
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

void
tally_finish(call_tally *t, mprof_log *log, bool all_frames)
{
    tally_compiled_methods(t, &log->symbols);
    if (log->symbols.same_method.count)
        apply_late_names(t, log, all_frames);
}
