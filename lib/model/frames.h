/* What the plain and the tuned code of the shadow stacks share. */
#ifndef MODEL_FRAMES_H
#define MODEL_FRAMES_H

#include "lib/model/stacks.h"

enum { KNOWN_CALL_BITS = 14 };

/* Takes records for as long as a tuned loop can, and returns the next one. */
const record *follow_tuned(stacks *s, shadow_stack *stack, const record *at, const record *end,
                           mprof_event **out, const mprof_event *limit);

static inline uint32_t
root_of(const stacks *s, uint32_t thread)
{
    return s->log->threads.lives.items[thread].info.root;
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

static inline void
write_call(mprof_event *event, unsigned kind, unsigned flags, const shadow_stack *stack,
           const frame *f)
{
    write_span(event, kind, stack->thread, stack->now, f);
    event->flags = (uint16_t)flags;
}

/* The key is the stack's, with the call on it. It needs no earlier slot, so the loads overlap. */
static inline known_call *
slot_of_call(known_call *table, uint64_t key)
{
    return &table[key * 0x9e3779b97f4a7c15U >> (64 - KNOWN_CALL_BITS)];
}

#endif
