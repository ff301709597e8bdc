/* What keeps a thread from running between two of its events: the collector, and the profiler's
 * own work. No event gives a duration, so each is found from the times. */
#include "lib/model/compiling.h"
#include "lib/model/frames.h"

enum {
    SHORTEST_SLICE = 1000000,    /* of time that a scheduler hands out */
    SHORTEST_HALT = 20000000,    /* of a thread, while the profiler shuts down */
    LONGEST_HANDOVER = 12000000, /* three time slices */
    FULL_BUFFER = 63 * 1024      /* bytes, of 64 KiB */
};

/* NULL outside the thread's calls, whose time is not counted. */
static rare_cost *
current_cost(const stacks *s, const shadow_stack *stack)
{
    return stack_is_in_call(stack) ? tally_rare_at(s->tally, path_of(stack)) : NULL;
}

static paused_time
paused_by(const call_tally *t, int64_t time)
{
    const world_pause *pause = tally_latest_pause(t, CLAMP(time, t->from, t->to));
    if (!pause)
        return (paused_time){0};
    time = MIN(CLAMP(time, t->from, t->to), pause->end);
    return (paused_time){pause->before.collecting +
                             (uint64_t)(MIN(time, pause->walk) - pause->start),
                         pause->before.walking + (uint64_t)MAX(time - pause->walk, 0)};
}

paused_time
tally_paused_between(const call_tally *t, int64_t start, int64_t end)
{
    const world_pause *last = tally_latest_pause(t, end);
    if (!last || last->end <= start)
        return (paused_time){0};
    paused_time early = paused_by(t, start), late = paused_by(t, end);
    return (paused_time){late.collecting - early.collecting, late.walking - early.walking};
}

static bool
is_collecting(const shadow_stack *stack)
{
    return stack->pause.open && stack->stretch.start <= stack->pause.start;
}

/* The event that does not fit into a buffer gets one of its own. Then its thread wakes the
 * profiler's writer, and often loses its core. In a loop that can be the same step every time. */
void
stacks_begin_buffer(shadow_stack *stack, const chunk *c)
{
    if (stack->buffer_was_full)
        stack->handover = c->first_time;
    stack->buffer_was_full = c->place.size >= FULL_BUFFER;
}

void
stacks_take_long_step(stacks *s, shadow_stack *stack, int64_t end, uint64_t entered)
{
    rare_cost *cost = current_cost(s, stack);
    if (!cost || is_collecting(stack) || stack->contention.pending)
        return;
    paused_time paused = tally_paused_between(s->tally, stack->now, end);
    uint64_t whole = tally_part_in_window(s->tally, stack->now, end);
    uint64_t rest = whole - paused.collecting - paused.walking;
    cost->slow_time += whole;
    if (rest > LONGEST_PROBE && stack->handover && stack->now == stack->handover) {
        interruption handover = {end, MIN(rest, LONGEST_HANDOVER), path_of(stack)};
        (void)vector_push(s->tally->budget, &s->tally->handovers, handover);
        paused.walking += handover.time;
        rest -= handover.time;
    }
    cost->paused.collecting += paused.collecting;
    cost->paused.walking += paused.walking;
    if (rest > LONGEST_PROBE) {
        cost->long_time += rest;
        cost->long_steps++;
        stack->stretch.long_time += rest;
    }
    if (rest >= SHORTEST_SLICE)
        (void)vector_push(
            s->tally->budget, &s->tally->slices,
            (slice){MAX(stack->now, s->tally->from), MIN(end, s->tally->to), rest, path_of(stack)});
    stretch step = {stack->now, end, rest > LONGEST_PROBE ? rest : 0, .path = path_of(stack)};
    const world_pause *last = tally_latest_pause(s->tally, INT64_MAX);
    if (last && !last->is_restart && step.start < last->end && last->end < end)
        (void)vector_push(s->tally->budget, &s->before_restart, step);
    if ((end - stack->now > SHORTEST_HALT || paused.collecting) &&
        vector_extend(s->tally->budget, &s->tally->last_halts, (size_t)stack->thread + 1))
        s->tally->last_halts.items[stack->thread] = step;
    if (entered)
        compiling_note_enter(s, stack, end, entered);
}

static void
add_paused(call_tally *t, rare_cost *cost, world_pause part, int64_t start, int64_t end)
{
    cost->paused.collecting += tally_part_in_window(t, MAX(part.start, start), MIN(part.walk, end));
    cost->paused.walking += tally_part_in_window(t, MAX(part.walk, start), MIN(part.end, end));
}

/* Only with sync points is a pause in the file before the other threads' events after it. Even then
 * its restart is in a later buffer, which theirs can precede. */
static void
list_part(stacks *s, world_pause part, bool is_for_shot)
{
    call_tally *t = s->tally;
    world_pause *last = (world_pause *)tally_latest_pause(t, INT64_MAX);
    if (t->knows_pauses || (last && part.start < last->end))
        return;
    if (last && is_for_shot && last->end == part.start)
        last->walk = last->start; /* the world was stopped before a shot showed why */
    if (last)
        part.before = (paused_time){last->before.collecting + (uint64_t)(last->walk - last->start),
                                    last->before.walking + (uint64_t)(last->end - last->walk)};
    (void)vector_push(t->budget, &t->pauses, part);
    for (size_t i = 0; part.is_restart && i < s->before_restart.count; i++) {
        const stretch *step = &s->before_restart.items[i];
        rare_cost *cost = tally_rare_at(t, step->path);
        if (!cost)
            break;
        add_paused(t, cost, part, step->start, step->end);
        uint64_t time = tally_part_in_window(t, part.start, MIN(part.end, step->end));
        cost->long_time -= MIN(MIN(time, step->long_time), cost->long_time);
    }
    s->before_restart.count = 0;
}

/* Counts what the tracker has added to the thread's pause. The profiler's work comes last in each
 * of a pause's parts: it flushes the buffers of a world that has stopped, and walks the heap after
 * the collection. */
static void
count_part(stacks *s, shadow_stack *stack)
{
    const pause_tracker *pause = &stack->pause;
    paused_time before = stack->pause_counted;
    stack->pause_counted = (paused_time){pause_program_time(pause), pause->profiler_time};
    world_pause part = {.start = pause->start + (int64_t)(before.collecting + before.walking),
                        .walk = pause->end - (int64_t)(pause->profiler_time - before.walking),
                        .end = pause->end,
                        .is_restart = pause->due && pause->has_phases};
    /* When the shutdown begins is not known yet. */
    bool is_for_shot =
        log_pause_reason(s->log, stack->thread, INT64_MIN,
                         pause->has_shot && !stack_is_in_call(stack)) == PAUSED_FOR_SHOT;
    part.walk = is_for_shot ? part.start : MAX(part.walk, part.start);
    rare_cost *cost = current_cost(s, stack);
    if (cost)
        add_paused(s->tally, cost, part, stack->stretch.start, INT64_MAX);
    if (pause->has_sync_points)
        list_part(s, part, is_for_shot);
    else if (cost)
        (void)vector_push(s->tally->budget, &s->tally->own_pauses,
                          (own_pause){part, stack->thread});
}

static void
end_pause(stacks *s, shadow_stack *stack)
{
    count_part(s, stack);
    stacks_begin_stretch(stack, MAX(stack->pause.end, stack->stretch.start));
    stack->pause = (pause_tracker){0};
    stack->pause_counted = (paused_time){0};
}

static void
follow_pause(stacks *s, shadow_stack *stack, const mprof_event *event)
{
    while (!pause_tracker_take(&stack->pause, event))
        end_pause(s, stack);
    if (stack->pause.due)
        end_pause(s, stack);
    else if (stack->pause.open && event->kind == MPROF_EVENT_SYNC_POINT &&
             event->sync.kind != MPROF_SYNC_PERIODIC)
        count_part(s, stack);
}

void
stacks_count_probes(stacks *s, const shadow_stack *stack, uint64_t count)
{
    bool counts = stack_is_in_call(stack) && tally_overlaps(s->tally, stack->now, stack->now);
    call_cost *cost = counts ? tally_at(s->tally, path_of(stack)) : NULL;
    if (cost)
        cost->other_probes += count;
}

void
stacks_time_event(stacks *s, shadow_stack *stack, const mprof_event *event)
{
    switch (event->kind) {
    case MPROF_EVENT_CLASS_LOAD:
    case MPROF_EVENT_VTABLE_LOAD:
    case MPROF_EVENT_CODE_BUFFER:
    case MPROF_EVENT_IMAGE_LOAD:
    case MPROF_EVENT_ASSEMBLY_LOAD:
        compiling_note_load(s, stack, event->kind);
        break;
    case MPROF_EVENT_GC:
    case MPROF_EVENT_SYNC_POINT:
    case MPROF_EVENT_HEAP_START:
    case MPROF_EVENT_HEAP_END:
        follow_pause(s, stack, event);
        break;
    case MPROF_EVENT_MONITOR:
        stacks_begin_stretch(stack, stack->now);
        G_GNUC_FALLTHROUGH;
    case MPROF_EVENT_THROW:
    case MPROF_EVENT_CLAUSE:
    case MPROF_EVENT_HANDLE_CREATED:
    case MPROF_EVENT_HANDLE_DESTROYED:
        stacks_count_probes(s, stack, 1);
        break;
    default:
        break;
    }
}
