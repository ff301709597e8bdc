/* The paths of events that are no calls: allocations, samples, throws and lock waits. */
#include "lib/decode/backtrace.h"
#include "lib/model/blocking_calls.h"
#include "lib/model/frames.h"

/* Mono keeps the innermost frames, and gives no sign of the rest. A whole stack starts with the
 * wrapper through which native code called. */
static bool
is_cut(symbols *names, const mprof_event *event)
{
    if (!event->count || event->count < names->max_frames)
        return false;
    const mprof_method *first = &names->methods.items[event->frames[0]];
    names->samples_are_stale |= !names->is_final && (first->flags & MPROF_METHOD_UNNAMED);
    return strcmp(first->wrapper, "runtime-invoke") != 0 &&
           strcmp(first->wrapper, "native-to-managed") != 0;
}

static uint32_t
with_frame(stacks *s, uint32_t path, uint32_t method)
{
    return method ? paths_child(&s->log->paths, path, method) : path;
}

static uint32_t
path_of_frames(stacks *s, const mprof_event *event)
{
    symbols *names = &s->log->symbols;
    uint32_t path = root_of(s, event->thread);
    uint32_t hidden = s->flags_that_apply & MPROF_METHOD_HIDDEN;
    uint32_t marker = is_cut(names, event) ? symbols_marker(names, MARKER_CALLERS_CUT) : 0;
    for (size_t i = 0; i < event->count; i++) {
        if (names->methods.items[event->frames[i]].flags & hidden)
            continue;
        path = paths_child(&s->log->paths, with_frame(s, path, marker), event->frames[i]);
        marker = 0;
    }
    return path;
}

static uint32_t
path_of_calls(const stacks *s, const shadow_stack *stack)
{
    bool is_deepest =
        stack->path_in_tree ? stack->tree_call_is_deepest : top_of(stack)->flags & FRAME_IS_DEEPEST;
    return is_deepest ? path_of_cut_callees(s, path_of(stack)) : path_of(stack);
}

uint32_t
stacks_path_of(stacks *s, const shadow_stack *stack, const mprof_event *event)
{
    if (!(event->flags & MPROF_EVENT_HAS_BACKTRACE))
        return event->kind == MPROF_EVENT_SAMPLE ? root_of(s, event->thread)
                                                 : path_of_calls(s, stack);
    backtrace *shared = backtrace_of(event);
    if (shared->thread != event->thread) {
        shared->thread = event->thread;
        shared->path = path_of_frames(s, event);
    }
    return shared->path;
}

/* What a sample's stack lacks at its inner end, or 0. The log's native symbols are not used: they
 * are only the nearest exported ones, and often wrong. */
static uint32_t
innermost_of_sample(stacks *s, const mprof_event *event)
{
    symbols *names = &s->log->symbols;
    mprof_method last = names->methods.items[event->count ? event->frames[event->count - 1] : 0];
    if ((last.flags & MPROF_METHOD_WAITS) || method_awaits_initializer(&last))
        return symbols_marker(names, MARKER_WAITING);
    if (!event->sample.instruction)
        return 0;
    uint32_t running = symbols_method_at(names, event->sample.instruction, event->time);
    if (running)
        return event->count || (names->methods.items[running].flags & s->flags_that_apply)
                   ? 0
                   : running;
    bool code_is_unknown = event->count && !last.code_size && !(last.flags & MPROF_METHOD_WRAPPER);
    return code_is_unknown ? 0 : symbols_marker(names, MARKER_NATIVE);
}

static void
follow_monitor(stacks *s, shadow_stack *stack, mprof_event *event, mprof_event **out)
{
    if (event->monitor.action == MPROF_MONITOR_CONTENTION) {
        stack->contention.pending = true;
        stack->contention.since = stack->now;
        stack->contention.path = event->path;
    } else if (stack->contention.pending) {
        stack->contention.pending = false;
        event->monitor.waited = stack->now - stack->contention.since;
        event->path = stack->contention.path;
        /* Precompiled code logs no call of the method that blocks. */
        frame waiting = *top_of(stack);
        waiting.start = MAX(waiting.start, stack->contention.since);
        if (stack->frames.count == 1 || (waiting.flags & MPROF_METHOD_WAITS))
            return;
        write_call((*out)++, MPROF_EVENT_WAIT, 0, stack, &waiting);
        if (tally_overlaps(s->tally, waiting.start, stack->now) &&
            tally_rare_at(s->tally, waiting.path))
            tally_rare_at(s->tally, waiting.path)->lock_wait +=
                tally_clip(s->tally, waiting.start, stack->now);
    }
}

static void
place_sample(stacks *s, mprof_event *sample)
{
    const uint32_t *markers = s->log->symbols.markers;
    uint32_t innermost = innermost_of_sample(s, sample);
    if (innermost && innermost == markers[MARKER_WAITING])
        sample->flags |= EVENT_SAMPLE_WAITS;
    else if (innermost && innermost == markers[MARKER_NATIVE] &&
             sample->path == root_of(s, sample->thread))
        sample->flags |= EVENT_SAMPLE_IS_BARE;
    sample->path = with_frame(s, sample->path, innermost);
}

void
stacks_place_event(stacks *s, shadow_stack *stack, const mprof_event *event, mprof_event **out)
{
    mprof_event *placed = (*out)++;
    *placed = *event;
    placed->path = stacks_path_of(s, stack, event);
    if (s->tally)
        stacks_time_event(s, stack, event);
    switch (event->kind) {
    case MPROF_EVENT_SAMPLE:
        place_sample(s, placed);
        break;
    case MPROF_EVENT_MONITOR:
        follow_monitor(s, stack, placed, out);
        break;
    case MPROF_EVENT_GAP:
        stack->contention.pending = false;
        stack->frames.items[0].path = with_frame(
            s, root_of(s, event->thread), symbols_marker(&s->log->symbols, MARKER_CALLERS_LOST));
        break;
    case MPROF_EVENT_THREAD_START:
        /* A thread that starts after a gap has lost nothing to it. */
        if (stack->frames.count == 1 &&
            event->metadata.id == mprof_log_thread(s->log, event->thread)->system_id)
            placed->path = stack->frames.items[0].path = root_of(s, event->thread);
        break;
    default:
        break;
    }
}
