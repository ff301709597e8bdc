/* What keeps a thread from running between two of its events: the collector, the profiler's walk
 * of the heap, and the compiler. No event gives a duration, so each is found from the times. */
#include "lib/model/frames.h"

/* The most that loading or compiling plausibly takes, in ns. These are several times what Mono 6
 * needs, and what is beyond them was the caller's own work. */
enum {
    MOST_FOR_CLASS = 1000000,
    MOST_FOR_IMAGE = 10000000,
    MOST_FOR_METHOD = 1000000,
    MOST_FOR_CODE_BYTE = 2000,
    MOST_FOR_INITIALIZER = 10000000,
    MORE_AFTER_LOAD = 10000000 /* since the thread was already in the runtime */
};

enum {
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

static uint64_t
part_in_window(const call_tally *t, int64_t start, int64_t end)
{
    return start < end && tally_overlaps(t, start, end) ? tally_clip(t, start, end) : 0;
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
    paused_time early = paused_by(t, start), late = paused_by(t, end);
    return (paused_time){late.collecting - early.collecting, late.walking - early.walking};
}

static void
add_compiling(call_tally *t, const stretch *during, uint64_t most)
{
    most += during->follows_load ? MORE_AFTER_LOAD : 0;
    int64_t start = MAX(during->start, during->end - (int64_t)most);
    paused_time paused = tally_paused_between(t, start, during->end);
    uint64_t time = part_in_window(t, start, during->end) - paused.collecting - paused.walking;
    rare_cost *cost = tally_rare_at(t, during->path);
    if (cost) {
        cost->compiling += time;
        cost->long_time -= MIN(time, during->long_time);
    }
    if (time >= LONG_STEP)
        (void)vector_push(t->budget, &t->compilations,
                          (interruption){during->end, time, during->path});
}

static stretch
stretch_until(const shadow_stack *stack, int64_t end, uint64_t entered)
{
    return (stretch){stack->stretch.start,     end,
                     stack->stretch.long_time, entered,
                     path_of(stack),           stack->stretch.follows_load};
}

static void
add_loading(stacks *s, shadow_stack *stack, uint64_t most)
{
    stretch before = stretch_until(stack, stack->now, 0);
    if (stack_is_in_call(stack))
        add_compiling(s->tally, &before, most);
    stack->stretch = (stretch){.start = stack->now, .follows_load = true};
}

/* A method is logged when it has been compiled. */
static bool
was_compiled_in(const binding *definition, const stretch *during)
{
    return definition->time > during->start && definition->time <= during->end;
}

static void
note_enter(stacks *s, const shadow_stack *stack, stretch before)
{
    const binding *definition =
        bindings_latest(&s->log->symbols.bound[ADDRESS_OF_METHOD], before.entered, before.end);
    /* A static constructor is compiled before the wrapper that calls it is entered. */
    if (definition &&
        strcmp(mprof_log_method(s->log, definition->id)->wrapper, "runtime-invoke") == 0) {
        add_compiling(s->tally, &before, MOST_FOR_INITIALIZER);
        return;
    }
    uint64_t key = before.entered ^ (uint64_t)stack->thread << 47;
    if (definition ? !was_compiled_in(definition, &before)
                   : intmap_get(&s->entered_unnamed, key) != 0)
        return;
    if (!definition)
        intmap_put(s->tally->budget, &s->entered_unnamed, key, 1);
    (void)vector_push(s->tally->budget, &s->tally->before_first_enters, before);
}

void
tally_compiled_methods(call_tally *t, const symbols *names)
{
    for (size_t i = 0; i < t->before_first_enters.count; i++) {
        const stretch *before = &t->before_first_enters.items[i];
        const binding *definition =
            bindings_latest(&names->bound[ADDRESS_OF_METHOD], before->entered, before->end);
        if (definition && was_compiled_in(definition, before))
            add_compiling(t, before,
                          MOST_FOR_METHOD + (uint64_t)MOST_FOR_CODE_BYTE *
                                                names->methods.items[definition->id].code_size);
    }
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
    uint64_t rest = part_in_window(s->tally, stack->now, end) - paused.collecting - paused.walking;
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
    stretch step = {stack->now, end, rest > LONGEST_PROBE ? rest : 0, .path = path_of(stack)};
    const world_pause *last = tally_latest_pause(s->tally, INT64_MAX);
    if (last && !last->is_restart && step.start < last->end && last->end < end)
        (void)vector_push(s->tally->budget, &s->before_restart, step);
    if ((end - stack->now > SHORTEST_HALT || paused.collecting) &&
        vector_extend(s->tally->budget, &s->tally->last_halts, (size_t)stack->thread + 1))
        s->tally->last_halts.items[stack->thread] = step;
    if (entered)
        note_enter(s, stack, stretch_until(stack, end, entered));
}

static void
add_paused(call_tally *t, rare_cost *cost, world_pause part, int64_t start, int64_t end)
{
    cost->paused.collecting += part_in_window(t, MAX(part.start, start), MIN(part.walk, end));
    cost->paused.walking += part_in_window(t, MAX(part.walk, start), MIN(part.end, end));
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
        uint64_t time = part_in_window(t, part.start, MIN(part.end, step->end));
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
        add_loading(s, stack, MOST_FOR_CLASS);
        break;
    case MPROF_EVENT_IMAGE_LOAD:
    case MPROF_EVENT_ASSEMBLY_LOAD:
        add_loading(s, stack, MOST_FOR_IMAGE);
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
