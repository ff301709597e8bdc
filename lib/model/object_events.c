/* Turns a chunk's objects, and the backtraces that they share, into events. */
#include "lib/model/frames.h"
#include "lib/model/step.h"

enum { PREFETCH_DISTANCE = 64 };

/* The ids take the place of the pointers, which are twice as wide. */
void
name_frames(symbols *names, backtrace *frames, int64_t time)
{
    uint8_t *list = (uint8_t *)frames->frames;
    for (size_t i = 0; i < frames->count; i++) {
        uint64_t address;
        memcpy(&address, list + i * sizeof address, sizeof address);
        uint32_t id = symbols_method(names, address, time);
        memcpy(list + i * sizeof id, &id, sizeof id);
    }
    frames->named = true;
}

static inline void
write_allocation(pass *p, const step *s, const logged_object *object, mprof_event *event)
{
    event->allocation = (mprof_allocation_event){
        object->address, object->type_address, object->size,
        symbols_type(&p->log->symbols, object->type_address, event->time), MPROF_SPACE_UNKNOWN};
    backtrace *frames = object->frames;
    if (frames) {
        backtrace_attach(event, frames);
        resolve_frames(p, event);
    }
    if (s->stack)
        event->path = frames && frames->thread == event->thread
                          ? frames->path
                          : stacks_path_of(&p->stacks, s->stack, event);
}

static inline void
write_heap_object(pass *p, const logged_object *object, mprof_event *event)
{
    __builtin_prefetch(object->references);
    event->count = object->reference_count;
    event->references = object->references;
    event->heap_object = (mprof_heap_object_event){
        object->address, object->type_address, object->size,
        symbols_type(&p->log->symbols, object->type_address, event->time),
        p->log->layout->heap_object_has_generation ? object->generation : -1};
}

/* A coalesced run has its last member's time, but no long step. */
static void
time_allocations(stacks *s, shadow_stack *stack, const record *at, const record *end,
                 const logged_object *object)
{
    for (; at < end; at++, object++) {
        if (object->members)
            stack->now = MAX(stack->now, record_time(at));
        else
            stacks_step_to(s, stack, record_time(at), 0);
        stacks_count_probes(s, stack, MAX(object->members, 1));
    }
}

const record *
take_objects(pass *p, step *s, const record *at, const record *end)
{
    unsigned kind = record_kind(at);
    const logged_object *object = p->run.chunk->objects.items + at->operand;
    uint32_t thread = s->series->current, open_path = s->stack ? path_of(s->stack) : 0;
    mprof_event *first = s->out, *event = first;
    for (end = at + MIN(end - at, s->limit - first); at < end && record_kind(at) == kind;
         at++, object++, event++) {
        /* Another core wrote these, and the processor is too slow to notice the pattern. */
        __builtin_prefetch(at + PREFETCH_DISTANCE);
        __builtin_prefetch(object + PREFETCH_DISTANCE);
        event->kind = (uint16_t)kind;
        event->flags = 0;
        event->thread = thread;
        event->path = open_path;
        event->count = 0;
        event->frames = NULL;
        event->time = record_time(at);
        if (kind == MPROF_EVENT_ALLOCATION)
            write_allocation(p, s, object, event);
        else
            write_heap_object(p, object, event);
        if (UNLIKELY(object->members))
            event_mark_coalesced(event, object->members);
    }
    if (s->stack && p->setup.tally && kind == MPROF_EVENT_ALLOCATION && stack_is_in_call(s->stack))
        time_allocations(&p->stacks, s->stack, at - (event - first), at, object - (event - first));
    if (s->stack)
        s->stack->now = MAX(s->stack->now, record_time(at - 1));
    if (p->summarizer)
        summarizer_objects(p->summarizer, first, (size_t)(event - first));
    s->out = event;
    return at;
}
