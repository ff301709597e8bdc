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
    LONGEST_PROBE =
        250000, /* with an interrupt or a change of buffer, which are part of its cost */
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
    if (end - stack->now > SHORTEST_HALT &&
        vector_extend(s->tally->budget, &s->tally->last_halts, (size_t)stack->thread + 1))
        s->tally->last_halts.items[stack->thread] =
            (stretch){stack->now, end, rest, .path = path_of(stack)};
    if (entered)
        note_enter(s, stack, stretch_until(stack, end, entered));
}

/* Only with sync points is a pause in the file before the other threads' events after it. */
static void
list_pause(call_tally *t, int64_t start, int64_t walk, int64_t end)
{
    const world_pause *last = tally_latest_pause(t, INT64_MAX);
    if (t->knows_pauses || start > end || (last && start < last->end))
        return;
    world_pause pause = {start, MAX(walk, start), end, {0}};
    if (last)
        pause.before = (paused_time){last->before.collecting + (uint64_t)(last->walk - last->start),
                                     last->before.walking + (uint64_t)(last->end - last->walk)};
    (void)vector_push(t->budget, &t->pauses, pause);
}

static void
end_pause(stacks *s, shadow_stack *stack)
{
    const pause_tracker *pause = &stack->pause;
    int64_t start = MAX(pause->start, stack->stretch.start), end = MAX(pause->end, start);
    int64_t walk = pause->has_shot ? CLAMP(stack->walk_start, start, end) : end;
    rare_cost *cost = current_cost(s, stack);
    if (cost) {
        cost->paused.collecting += part_in_window(s->tally, start, walk);
        cost->paused.walking += part_in_window(s->tally, walk, end);
    }
    if (pause->has_sync_points)
        list_pause(s->tally, stack->world_stop, walk, end);
    stack->pause = (pause_tracker){0};
    stacks_begin_stretch(stack, end);
}

/* From Mono 5 on, a shot starts before its collection, but the heap is walked after it. */
static void
follow_pause(stacks *s, shadow_stack *stack, const mprof_event *event)
{
    while (!pause_tracker_take(&stack->pause, event))
        end_pause(s, stack);
    bool is_sync = event->kind == MPROF_EVENT_SYNC_POINT;
    if (event->kind == MPROF_EVENT_HEAP_START ||
        (event->kind == MPROF_EVENT_GC && event->gc.phase == MPROF_GC_END))
        stack->walk_start = event->time;
    if (is_sync && event->sync.kind == MPROF_SYNC_WORLD_STOP)
        stack->world_stop = event->time;
    /* The last phases are in a later buffer, which other threads' can precede. */
    if (stack->pause.due ||
        (stack->pause.open && is_sync && event->sync.kind == MPROF_SYNC_WORLD_START))
        end_pause(s, stack);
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
