#include "lib/model/compiling.h"

#include "lib/model/frames.h"

/* The most that loading or compiling plausibly takes, in ns. These are several times what Mono 6
 * needs, and what is beyond them was the caller's own work. */
enum {
    MOST_FOR_CLASS = 1000000,
    MOST_FOR_IMAGE = 10000000,
    MOST_FOR_METHOD = 1000000,
    MOST_FOR_CODE_BYTE = 2000,
    MOST_FOR_INITIALIZER = 10000000,
    MORE_AFTER_LOAD = 10000000, /* since the thread was already in the runtime */
    MORE_BESIDE_OTHERS = 10000000
};

/* Takes the end of the stretch, and returns what comes before that. */
static stretch
take_end(call_tally *t, stretch during, uint64_t most)
{
    int64_t start = MAX(during.start, during.end - (int64_t)most);
    paused_time paused = tally_paused_between(t, start, during.end);
    uint64_t time = tally_part_in_window(t, start, during.end) - paused.collecting - paused.walking;
    rare_cost *cost = tally_rare_at(t, during.path);
    if (cost) {
        cost->compiling += time;
        cost->long_time -= MIN(time, during.long_time);
    }
    if (time >= LONG_STEP)
        (void)vector_push(t->budget, &t->compilations,
                          (interruption){during.end, time, during.path});
    during.end = start;
    during.long_time -= MIN(time, during.long_time);
    return during;
}

static void
add_compiling(call_tally *t, stretch during, uint64_t most)
{
    stretch rest = take_end(t, during, most + (during.follows_load ? MORE_AFTER_LOAD : 0));
    if (rest.start < rest.end && rest.long_time)
        (void)vector_push(t->budget, &t->long_compilations, (long_compilation){rest, during.end});
}

static stretch
stretch_until(const shadow_stack *stack, int64_t end, uint64_t entered)
{
    return (stretch){stack->stretch.start,     end,
                     stack->stretch.long_time, entered,
                     path_of(stack),           stack->stretch.follows_load};
}

void
compiling_note_load(stacks *s, shadow_stack *stack, unsigned kind)
{
    bool is_image = kind == MPROF_EVENT_IMAGE_LOAD || kind == MPROF_EVENT_ASSEMBLY_LOAD;
    if (stack_is_in_call(stack))
        add_compiling(s->tally, stretch_until(stack, stack->now, 0),
                      is_image ? MOST_FOR_IMAGE : MOST_FOR_CLASS);
    stack->stretch = (stretch){.start = stack->now, .follows_load = true};
}

/* A method is logged when it has been compiled. A thread that waited for that can enter it first.
 */
static bool
was_compiled_in(const binding *definition, const stretch *during)
{
    return definition->time > during->start && definition->time - MORE_BESIDE_OTHERS <= during->end;
}

void
compiling_note_enter(stacks *s, const shadow_stack *stack, int64_t end, uint64_t entered)
{
    stretch before = stretch_until(stack, end, entered);
    const bindings *methods = &s->log->symbols.bound[ADDRESS_OF_METHOD];
    const binding *definition = bindings_latest(methods, entered, end);
    /* A static constructor is compiled before the wrapper that calls it is entered. */
    if (definition &&
        strcmp(mprof_log_method(s->log, definition->id)->wrapper, "runtime-invoke") == 0) {
        add_compiling(s->tally, before, MOST_FOR_INITIALIZER);
        return;
    }
    if (definition && definition->time <= before.start)
        return;
    uint64_t key = entered ^ (uint64_t)stack->thread << 47;
    bool is_reused = definition && definition->time > bindings_of(methods, entered)->first.time;
    if (intmap_get(&s->first_enters, key) && !is_reused)
        return;
    intmap_put(s->tally->budget, &s->first_enters, key, 1);
    (void)vector_push(s->tally->budget, &s->tally->before_first_enters, before);
}

static int
compare_ends(const void *left, const void *right, G_GNUC_UNUSED void *user)
{
    return COMPARE(((const interruption *)left)->end, ((const interruption *)right)->end);
}

static bool
any_ends_within(const interruption *sorted, size_t count, int64_t start, int64_t end)
{
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (sorted[middle].end <= start)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && sorted[low].end < end;
}

/* Threads that compile side by side wait for each other's locks and methods, and then for a core.
 * A stretch's own compilation ends with it, so one that ends earlier is another thread's. */
static void
add_waits_for_others(call_tally *t)
{
    size_t count = t->compilations.count;
    vector_sort(&t->compilations, compare_ends, NULL);
    for (size_t i = 0; i < t->long_compilations.count; i++) {
        long_compilation c = t->long_compilations.items[i];
        if (any_ends_within(t->compilations.items, count, c.excess.start, c.end))
            take_end(t, c.excess, MIN(c.excess.long_time, MORE_BESIDE_OTHERS));
    }
}

void
compiling_finish(call_tally *t, const symbols *names)
{
    for (size_t i = 0; i < t->before_first_enters.count; i++) {
        stretch before = t->before_first_enters.items[i];
        const binding *definition =
            bindings_latest(&names->bound[ADDRESS_OF_METHOD], before.entered, before.end);
        if (definition && was_compiled_in(definition, &before))
            add_compiling(t, before,
                          MOST_FOR_METHOD + (uint64_t)MOST_FOR_CODE_BYTE *
                                                names->methods.items[definition->id].code_size);
    }
    add_waits_for_others(t);
}
