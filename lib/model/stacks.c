#include "lib/model/stacks.h"

#include "lib/decode/backtrace.h"
#include "lib/input/limits.h"

enum { SEARCHABLE_DEPTH = 128, KNOWN_CALL_BITS = 14 };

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

static uint32_t
root_of(const stacks *s, uint32_t thread)
{
    return s->log->threads.lives.items[thread].info.root;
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
    }
    if (!stack->frames.count &&
        !vector_push(b, &stack->frames, (frame){.path = root_of(s, thread)}))
        return NULL;
    return stack;
}

static inline frame *
top_of(const shadow_stack *stack)
{
    return &stack->frames.items[stack->frames.count - 1];
}

static inline void
write_span(mprof_event *event, unsigned kind, uint32_t thread, int64_t now, const frame *f)
{
    event->kind = (uint16_t)kind;
    event->flags = 0;
    event->thread = thread;
    event->time = now;
    event->path = f->path;
    event->count = 0;
    event->call.duration = now - f->start;
    event->call.method = f->method;
}

static void
write_call(mprof_event *event, unsigned kind, unsigned flags, const shadow_stack *stack,
           const frame *f)
{
    write_span(event, kind, stack->thread, stack->now, f);
    event->flags = (uint16_t)flags;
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

static inline known_call *
slot_of_call(known_call *table, uint32_t caller_path, uint64_t address)
{
    uint64_t mixed = address * 0x9e3779b97f4a7c15U >> (64 - KNOWN_CALL_BITS);
    return &table[(mixed + caller_path) & ((1U << KNOWN_CALL_BITS) - 1)];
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
    if (!(flags & MPROF_METHOD_UNNAMED)) /* whose name may yet come */
        *slot_of_call(s->known_calls, caller, address) =
            (known_call){address, caller + 1, opened.path, method, opened.flags};
    return out;
}

static inline bool
is_plain_leave(const record *r, const frame *f, int64_t now)
{
    return record_kind(r) == MPROF_EVENT_LEAVE && r->operand == f->address &&
           record_time(r) >= now && !(f->flags & MPROF_METHOD_WAITS);
}

static inline mprof_event *
close_call(mprof_event *out, call_cost *tally, uint32_t thread, int64_t now, const frame *f)
{
    if (tally && G_LIKELY(!f->flags)) {
        tally[f->path].time += (uint64_t)(now - f->start);
        tally[f->path].calls++;
    } else if (G_LIKELY(!f->flags)) {
        write_span(out++, MPROF_EVENT_LEAVE, thread, now, f);
    }
    return out;
}

/* The tuned loop. It takes enters that were seen before and leaves that match, and stops at
 * anything else. It works on local copies, since the stores could alias the real ones. */
static inline __attribute__((always_inline)) const record *
follow_usual_calls(stacks *s, shadow_stack *stack, const record *at, const record *end,
                   mprof_event **events, call_cost *tally)
{
    frame *top = top_of(stack);
    const frame *floor = stack->frames.items + MAX(2, stack->indexed_frames) - 1;
    const frame *ceiling = stack->frames.items + MIN(stack->frames.capacity - 1, LIMIT_STACK_DEPTH);
    known_call *table = s->known_calls;
    mprof_event *out = *events;
    int64_t now = stack->now;
    uint32_t thread = stack->thread;
    for (; at < end && record_time(at) >= now; at++) {
        uint64_t address = at->operand;
        if (record_kind(at) == MPROF_EVENT_ENTER) {
            const known_call *known = slot_of_call(table, top->path, address);
            if (known->address != address || known->caller != top->path + 1 || top >= ceiling)
                break;
            now = record_time(at);
            frame opened = {address, now, known->path, known->method, known->flags};
            if (!tally && G_LIKELY(!(opened.flags & MPROF_METHOD_HIDDEN)))
                write_span(out++, MPROF_EVENT_ENTER, thread, now, &opened);
            /* Most calls make none themselves, and need not go on the stack. */
            if (at + 1 < end && is_plain_leave(at + 1, &opened, now) && top >= floor) {
                now = record_time(++at);
                out = close_call(out, tally, thread, now, &opened);
            } else {
                *++top = opened;
            }
            continue;
        }
        if (!is_plain_leave(at, top, now) || top <= floor)
            break;
        now = record_time(at);
        out = close_call(out, tally, thread, now, top);
        top--;
    }
    stack->frames.count = (size_t)(top - stack->frames.items) + 1;
    stack->now = now;
    *events = out;
    return at;
}

/* The tuned loop where leaves are not wanted, and most have been folded into the enters. */
static const record *
follow_usual_enters(stacks *s, shadow_stack *stack, const record *at, const record *end,
                    mprof_event **events)
{
    frame *top = top_of(stack);
    const frame *floor = stack->frames.items + MAX(1, stack->indexed_frames) - 1;
    const frame *ceiling = stack->frames.items + MIN(stack->frames.capacity - 1, LIMIT_STACK_DEPTH);
    known_call *table = s->known_calls;
    mprof_event *out = *events;
    int64_t now = stack->now;
    uint32_t thread = stack->thread;
    for (; at < end && record_time(at) >= now; at++) {
        if (record_kind(at) != MPROF_EVENT_ENTER) {
            if (!is_plain_leave(at, top, now) || top <= floor)
                break;
            top--;
            continue;
        }
        if (top - floor < (ptrdiff_t)record_returns(at))
            break;
        frame *caller = top - record_returns(at);
        const known_call *known = slot_of_call(table, caller->path, at->operand);
        if (known->address != at->operand || known->caller != caller->path + 1 || caller >= ceiling)
            break;
        now = record_time(at);
        frame opened = {at->operand, now, known->path, known->method, known->flags};
        top = caller + 1;
        *top = opened;
        write_span(out, MPROF_EVENT_ENTER, thread, now, &opened);
        out += !(opened.flags & MPROF_METHOD_HIDDEN);
    }
    stack->frames.count = (size_t)(top - stack->frames.items) + 1;
    stack->now = now;
    *events = out;
    return at;
}

static const record *
follow_tuned(stacks *s, shadow_stack *stack, const record *at, const record *end, mprof_event **out,
             const mprof_event *limit)
{
    const record *fitting = at + MIN(end - at, MAX(limit - *out, 0));
    if (s->log->symbols.bound[ADDRESS_OF_METHOD].reused)
        return at;
    if (s->omits_leaves)
        return follow_usual_enters(s, stack, at, fitting, out);
    if (!s->tally)
        return follow_usual_calls(s, stack, at, fitting, out, NULL);
    if (vector_extend(&s->log->budget, s->tally, s->log->paths.nodes.count) && s->tally->items)
        return follow_usual_calls(s, stack, at, end, out, s->tally->items);
    return at;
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
        for (size_t i = record_returns(at); i && stack->frames.count > 1; i--)
            drop_frame(s, stack);
        if (record_kind(at) == MPROF_EVENT_ENTER)
            *out = enter(s, stack, at++->operand, *out);
        else
            at += leave(s, stack, at, out);
    }
}

static uint32_t
path_of_frames(stacks *s, const mprof_event *event)
{
    uint32_t path = root_of(s, event->thread);
    uint32_t hidden = s->flags_that_apply & MPROF_METHOD_HIDDEN;
    const mprof_method *methods = s->log->symbols.methods.items;
    for (size_t i = 0; i < event->count; i++)
        if (!(methods[event->frames[i]].flags & hidden))
            path = paths_child(&s->log->paths, path, event->frames[i]);
    return path;
}

uint32_t
stacks_path_of(stacks *s, const shadow_stack *stack, const mprof_event *event)
{
    if (!(event->flags & MPROF_EVENT_HAS_BACKTRACE))
        return event->kind == MPROF_EVENT_SAMPLE ? root_of(s, event->thread) : top_of(stack)->path;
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
    if (last.flags & MPROF_METHOD_WAITS)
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
follow_monitor(shadow_stack *stack, mprof_event *event, mprof_event **out)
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
        if (stack->frames.count > 1 && !(waiting.flags & MPROF_METHOD_WAITS))
            write_call((*out)++, MPROF_EVENT_WAIT, 0, stack, &waiting);
    }
}

static uint32_t
with_frame(stacks *s, uint32_t path, uint32_t method)
{
    return method ? paths_child(&s->log->paths, path, method) : path;
}

void
stacks_place_event(stacks *s, shadow_stack *stack, const mprof_event *event, mprof_event **out)
{
    mprof_event *placed = (*out)++;
    *placed = *event;
    placed->path = stacks_path_of(s, stack, event);
    switch (event->kind) {
    case MPROF_EVENT_SAMPLE:
        placed->path = with_frame(s, placed->path, innermost_of_sample(s, event));
        break;
    case MPROF_EVENT_MONITOR:
        follow_monitor(stack, placed, out);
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
