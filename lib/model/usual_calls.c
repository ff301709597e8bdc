/* The tuned loops of the shadow stacks. */
#include "lib/input/limits.h"
#include "lib/model/frames.h"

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
            const known_call *known = slot_of_call(table, false, top->path, address);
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
        const known_call *known = slot_of_call(table, true, caller->path, at->operand);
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

const record *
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
