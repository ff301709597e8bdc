/* The tuned loop of the shadow stacks. It takes enters that were seen before and leaves that
 * match, and stops at anything else. It works on local copies, which its stores cannot alias. */
#include "lib/input/limits.h"
#include "lib/model/frames.h"

#define LOOP_INLINE static inline __attribute__((always_inline))

enum { RECORDS_AHEAD = 128 };

typedef enum { FOR_TALLY, FOR_ENTERS, FOR_ALL_EVENTS } purpose;

typedef struct {
    purpose wanted;
    frame *top;
    const frame *floor, *ceiling;
    uint64_t key;
    int64_t now;
    uint32_t thread;
    mprof_event *out;
    call_cost *tally;
} stack_loop;

LOOP_INLINE bool
is_leave_of(const stack_loop *loop, const record *r, uint64_t address)
{
    return record_kind(r) == MPROF_EVENT_LEAVE && r->operand == address &&
           record_time(r) >= loop->now;
}

LOOP_INLINE void
close_call(stack_loop *loop, const record *leave, const frame *f)
{
    loop->now = record_time(leave);
    if (loop->wanted == FOR_TALLY) {
        loop->tally[f->path].time += (uint64_t)(loop->now - f->start);
        loop->tally[f->path].calls++;
    } else if (loop->wanted == FOR_ALL_EVENTS) {
        write_span(loop->out++, MPROF_EVENT_LEAVE, loop->thread, loop->now, f);
    }
}

LOOP_INLINE void
push(stack_loop *loop, frame opened)
{
    *++loop->top = opened;
    loop->key += opened.address;
}

LOOP_INLINE bool
take_leave(stack_loop *loop, const record *r)
{
    if (!is_leave_of(loop, r, loop->top->address) || loop->top <= loop->floor)
        return false;
    if (G_LIKELY(!loop->top->flags))
        close_call(loop, r, loop->top);
    else if (loop->top->flags == MPROF_METHOD_HIDDEN)
        loop->now = record_time(r);
    else
        return false;
    loop->top--;
    loop->key -= r->operand;
    return true;
}

LOOP_INLINE const record *
take_records(known_call *table, stack_loop *loop, const record *at, const record *end)
{
    for (; at < end; at++) {
        if (record_kind(at) != MPROF_EVENT_ENTER) {
            if (!take_leave(loop, at))
                break;
            continue;
        }
        __builtin_prefetch(at + RECORDS_AHEAD); /* another core wrote them */
        const known_call *known = slot_of_call(table, loop->key + at->operand);
        if (known->address != at->operand || loop->top >= loop->ceiling ||
            known->caller != loop->top->path || record_time(at) < loop->now)
            break;
        loop->now = record_time(at);
        frame opened = {at->operand, loop->now, known->path, known->method, known->flags};
        if (G_UNLIKELY(opened.flags)) {
            push(loop, opened);
            continue;
        }
        if (loop->wanted != FOR_TALLY)
            write_span(loop->out++, MPROF_EVENT_ENTER, loop->thread, loop->now, &opened);
        /* Most calls make none themselves, and need not go on the stack. */
        if (at + 1 < end && is_leave_of(loop, at + 1, opened.address))
            close_call(loop, ++at, &opened);
        else
            push(loop, opened);
    }
    return at;
}

LOOP_INLINE const record *
follow_for(purpose wanted, stacks *s, shadow_stack *stack, const record *at, const record *end,
           mprof_event **out)
{
    /* The leave of an outermost call ends a busy spell. */
    size_t fewest_frames = MAX(wanted == FOR_ENTERS ? 1 : 2, stack->indexed_frames);
    if (stack->frames.count < fewest_frames)
        return at;
    stack_loop loop = {.wanted = wanted,
                       .top = top_of(stack),
                       .floor = stack->frames.items + fewest_frames - 1,
                       .ceiling =
                           stack->frames.items + MIN(stack->frames.capacity - 1, LIMIT_STACK_DEPTH),
                       .key = stack->key,
                       .now = stack->now,
                       .thread = stack->thread,
                       .out = *out,
                       .tally = wanted == FOR_TALLY ? s->tally->items : NULL};
    at = take_records(s->known_calls, &loop, at, end);
    stack->frames.count = (size_t)(loop.top - stack->frames.items) + 1;
    stack->now = loop.now;
    stack->key = loop.key;
    *out = loop.out;
    return at;
}

const record *
follow_tuned(stacks *s, shadow_stack *stack, const record *at, const record *end, mprof_event **out,
             const mprof_event *limit)
{
    const record *fitting =
        at + MIN(end - at, *out < limit ? limit - *out + MOST_EVENTS_OF_A_STEP : 0);
    if (s->log->symbols.bound[ADDRESS_OF_METHOD].reused)
        return at;
    if (s->omits_leaves)
        return follow_for(FOR_ENTERS, s, stack, at, fitting, out);
    if (!s->tally)
        return follow_for(FOR_ALL_EVENTS, s, stack, at, fitting, out);
    if (vector_extend(&s->log->budget, s->tally, s->log->paths.nodes.count) && s->tally->items)
        return follow_for(FOR_TALLY, s, stack, at, end, out);
    return at;
}
