#include "lib/input/limits.h"
#include "lib/model/frames.h"

enum { SEARCHABLE_DEPTH = 128 };

void
stacks_init(stacks *s, mprof_log *log, bool all_frames)
{
    *s = (stacks){.log = log,
                  .known_calls = g_new0(known_call, 1 << KNOWN_CALL_BITS),
                  .flags_that_apply = MPROF_METHOD_WAITS | (all_frames ? 0 : MPROF_METHOD_HIDDEN)};
    log->summary.leaves_without_enter = 0;
    log->summary.enters_without_leave = 0;
    log->summary.frames_still_open = 0;
}

static void
release(stacks *s, shadow_stack *stack)
{
    vector_clear(&s->log->budget, &stack->frames);
    intmap_clear(&s->log->budget, &stack->open_methods);
}

void
stacks_clear(stacks *s)
{
    if (!s->log)
        return;
    for (size_t i = 0; i < s->by_thread.count; i++)
        release(s, &s->by_thread.items[i]);
    vector_clear(&s->log->budget, &s->by_thread);
    g_clear_pointer(&s->known_calls, g_free);
}

shadow_stack *
stacks_of(stacks *s, uint32_t thread)
{
    budget *b = &s->log->budget;
    if (!vector_extend(b, &s->by_thread, (size_t)thread + 1))
        return NULL;
    shadow_stack *stack = &s->by_thread.items[thread];
    if (!stack->thread) {
        stack->thread = thread;
        stack->now = INT64_MIN;
        stack->key = thread * 0xd6e8feb86659fd93U;
    }
    if (!stack->frames.count &&
        !vector_push(b, &stack->frames, (frame){.path = root_of(s, thread)}))
        return NULL;
    return stack;
}

static void
count_open(stacks *s, shadow_stack *stack, uint32_t method, int change)
{
    uint32_t count = intmap_get(&stack->open_methods, method);
    intmap_put(&s->log->budget, &stack->open_methods, method, count + (uint32_t)change);
}

static const frame *
drop_frame(stacks *s, shadow_stack *stack)
{
    const frame *closed = &stack->frames.items[--stack->frames.count];
    stack->key -= closed->address;
    if (stack->frames.count < stack->indexed_frames) {
        stack->indexed_frames--;
        count_open(s, stack, closed->method, -1);
    }
    return closed;
}

static mprof_event *
pop(stacks *s, shadow_stack *stack, unsigned flags, mprof_event *out)
{
    const frame *closed = drop_frame(s, stack);
    if (closed->flags & MPROF_METHOD_WAITS)
        write_call(out++, MPROF_EVENT_WAIT, 0, stack, closed);
    if (!(closed->flags & MPROF_METHOD_HIDDEN))
        write_call(out++, MPROF_EVENT_LEAVE, flags, stack, closed);
    if (stack->frames.count == 1) {
        write_call(out, MPROF_EVENT_BUSY, 0, stack, closed);
        out++->path = top_of(stack)->path;
    }
    return out;
}

bool
stacks_close_frame(stacks *s, shadow_stack *stack, uint16_t flags, mprof_event **out)
{
    if (stack->frames.count <= 1)
        return false;
    if (flags & MPROF_EVENT_STILL_OPEN)
        s->log->summary.frames_still_open++;
    else
        s->log->summary.enters_without_leave++;
    *out = pop(s, stack, flags, *out);
    return true;
}

static bool
is_open(stacks *s, shadow_stack *stack, uint32_t method)
{
    if (stack->frames.count <= SEARCHABLE_DEPTH) {
        for (size_t i = stack->frames.count - 1; i; i--)
            if (stack->frames.items[i].method == method)
                return true;
        return false;
    }
    for (; stack->indexed_frames < stack->frames.count; stack->indexed_frames++)
        count_open(s, stack, stack->frames.items[stack->indexed_frames].method, 1);
    return intmap_get(&stack->open_methods, method) != 0;
}

/* If the method is on the stack, the frames above it lost their leaves. If not, it never had an
 * enter. Returns whether the record is done with, or must be tried again. */
static bool
leave(stacks *s, shadow_stack *stack, const record *r, mprof_event **out)
{
    uint32_t method = symbols_method(&s->log->symbols, r->operand, stack->now);
    if (method && top_of(stack)->method == method) {
        bool unwound = record_kind(r) == MPROF_EVENT_EXCEPTION_LEAVE;
        *out = pop(s, stack, unwound ? MPROF_EVENT_UNWOUND : 0, *out);
        return true;
    }
    if (is_open(s, stack, method) && stacks_close_frame(s, stack, MPROF_EVENT_REPAIRED, out))
        return false;
    s->log->summary.leaves_without_enter++;
    return true;
}

static bool
make_room_for_frame(stacks *s, shadow_stack *stack)
{
    if (stack->frames.count > LIMIT_STACK_DEPTH)
        return fail_past_limit(&s->log->failure, "stack depth", LIMIT_STACK_DEPTH);
    return vector_reserve(&s->log->budget, &stack->frames, stack->frames.count + 1);
}

static mprof_event *
enter(stacks *s, shadow_stack *stack, uint64_t address, mprof_event *out)
{
    if (!make_room_for_frame(s, stack))
        return out;
    uint32_t caller = top_of(stack)->path;
    uint32_t method = symbols_method(&s->log->symbols, address, stack->now);
    uint32_t flags = s->log->symbols.methods.items[method].flags;
    frame opened = {address, stack->now, caller, method, flags & s->flags_that_apply};
    if (!(opened.flags & MPROF_METHOD_HIDDEN)) {
        opened.path = paths_child(&s->log->paths, caller, method);
        write_call(out++, MPROF_EVENT_ENTER, 0, stack, &opened);
    }
    stack->frames.items[stack->frames.count++] = opened;
    stack->key += address;
    /* A wait makes an event of its own, and a name may yet come. */
    if (!(flags & (MPROF_METHOD_WAITS | MPROF_METHOD_UNNAMED)))
        *slot_of_call(s->known_calls, stack->key) =
            (known_call){address, caller, opened.path, method, opened.flags};
    return out;
}

const record *
stacks_follow_calls(stacks *s, shadow_stack *stack, const record *at, const record *end,
                    mprof_event **out, const mprof_event *limit)
{
    for (;;) {
        at = follow_tuned(s, stack, at, end, out, limit);
        if (at == end || *out >= limit || !kind_is_call(record_kind(at)))
            return at;
        stack->now = MAX(stack->now, record_time(at));
        if (record_kind(at) == MPROF_EVENT_ENTER)
            *out = enter(s, stack, at++->operand, *out);
        else
            at += leave(s, stack, at, out);
    }
}
