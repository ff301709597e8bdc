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
    MORE_FOR_CORE = 10000000,
    MOST_FOR_STALL = 50000000
};

enum {
    AT_ARRIVAL = 500000,      /* after a thread asks for a method, another's compiling of it ends */
    LATEST_LOGGED = 10000000, /* after a thread enters a method, the same is logged */
    AFTER_STALL = 2000000     /* a compilation that held it up can end */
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
        (void)vector_push(t->budget, &t->stalls, rest);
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
    return definition->time > during->start && definition->time - LATEST_LOGGED <= during->end;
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

/* A thread that needs a method which another is compiling waits for that, and then for a core. */
static uint64_t
most_before_enter(const symbols *names, const binding *definition, const stretch *before)
{
    uint64_t most = MOST_FOR_METHOD +
                    (uint64_t)MOST_FOR_CODE_BYTE * names->methods.items[definition->id].code_size;
    return most + (definition->time - before->start <= AT_ARRIVAL ? MORE_FOR_CORE : 0);
}

static int
compare_ends(const void *left, const void *right, G_GNUC_UNUSED void *user)
{
    return COMPARE(((const interruption *)left)->end, ((const interruption *)right)->end);
}

/* That many compilations are sorted. */
static bool
is_beside_another_thread(const call_tally *t, size_t count, const mprof_path *nodes, stretch stall)
{
    enum { MOST_TRIES = 2000 };
    const interruption *all = t->compilations.items;
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (all[middle].end <= stall.end + AFTER_STALL)
            low = middle + 1;
        else
            high = middle;
    }
    for (int i = 0; i < MOST_TRIES && low && all[low - 1].end >= stall.start; i++)
        if (nodes[all[--low].path].thread != nodes[stall.path].thread)
            return true;
    return false;
}

/* Threads that start up together wait for each other's locks, and for a core. The program's own
 * methods may have worked instead, but the class library's hardly ever do for long between calls.
 */
static void
add_stalls(call_tally *t, const mprof_log *log, method_test is_framework)
{
    const mprof_path *nodes = log->paths.nodes.items;
    size_t count = t->compilations.count;
    vector_sort(&t->compilations, compare_ends, NULL);
    for (size_t i = 0; i < t->stalls.count; i++) {
        stretch stall = t->stalls.items[i];
        uint32_t method = symbols_final_method(&log->symbols, nodes[stall.path].method);
        uint32_t flags = mprof_log_method(log, method)->flags;
        if (method &&
            !(flags & (MPROF_METHOD_WRAPPER | MPROF_METHOD_UNNAMED | MPROF_METHOD_MARKER)) &&
            is_framework(log, method) && is_beside_another_thread(t, count, nodes, stall))
            take_end(t, stall, MIN(stall.long_time, MOST_FOR_STALL));
    }
}

void
compiling_finish(call_tally *t, const mprof_log *log, method_test is_framework)
{
    const symbols *names = &log->symbols;
    for (size_t i = 0; i < t->before_first_enters.count; i++) {
        stretch before = t->before_first_enters.items[i];
        const binding *definition =
            bindings_latest(&names->bound[ADDRESS_OF_METHOD], before.entered, before.end);
        if (definition && was_compiled_in(definition, &before))
            add_compiling(t, before, most_before_enter(names, definition, &before));
    }
    add_stalls(t, log, is_framework);
}
