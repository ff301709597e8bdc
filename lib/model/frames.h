/* What the files of the shadow stacks share. */
#ifndef MODEL_FRAMES_H
#define MODEL_FRAMES_H

#include "lib/model/stacks.h"

/* The frame of a call from that path, whose stack has that many frames. It lacks the address and
 * the start. */
frame stacks_frame_for(stacks *s, uint32_t caller, size_t depth, uint32_t method);
/* False past the limit on depth, or if there is no memory. */
bool stacks_make_room(stacks *s, shadow_stack *stack, size_t frames);
/* The events of a call that ends now. The base is the empty stack's path if that is what is left,
 * and else 0. */
mprof_event *write_return(const shadow_stack *stack, const frame *closed, unsigned flags,
                          uint32_t base, mprof_event *out);
/* Adds calls up in the tally. */
void tally_calls(stacks *s, const frame *f, uint32_t base, uint64_t time, uint64_t calls,
                 uint64_t shortest);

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

static inline uint32_t
path_of(const shadow_stack *stack)
{
    return stack->path_in_tree ? stack->path_in_tree : top_of(stack)->path;
}

static inline uint32_t
path_of_cut_callees(const stacks *s, uint32_t caller)
{
    uint32_t marker = symbols_marker(&s->log->symbols, MARKER_CALLEES_CUT);
    return paths_child(&s->log->paths, caller, marker);
}

static inline bool
stack_is_in_call(const shadow_stack *stack)
{
    return stack->frames.count > 1 || stack->is_in_tree_call;
}

static inline void
stacks_begin_stretch(shadow_stack *stack, int64_t time)
{
    stack->stretch = (stretch){.start = time};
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

#endif
