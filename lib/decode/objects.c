/* The tuned loop for allocations and the objects of heap shots. It works on local copies, and
 * gives them back only after a whole event. */
#include "lib/decode/tuned.h"

enum {
    ALLOCATION = 0x00,
    WITH_BACKTRACE = 0x10,
    HEAP_OBJECT = 0x26,
    LONGEST_FIXED_PART = 64,
    LONGEST_REFERENCE = 16
};

typedef struct {
    const uint8_t *at, *end;
    uint64_t pointer_base, object_base, mask;
    uint64_t time, method;
    bool with_pext;
    bool unusual; /* so leave this event to the plain decoder */
} object_loop;

TUNED_INLINE uint64_t
next_number(object_loop *loop, bool is_signed)
{
    uint64_t word = load_u64(loop->at), stops = ~word & LEB_STOP_BITS;
    if (G_UNLIKELY(!stops)) {
        loop->unusual = true;
        return 0;
    }
    loop->at += (uint64_t)__builtin_ctzll(stops) / 8 + 1;
    return leb_of_word(word, stops, is_signed, loop->with_pext);
}

TUNED_INLINE uint64_t
next_small_number(object_loop *loop)
{
    return G_LIKELY(*loop->at < 0x80) ? *loop->at++ : next_number(loop, false);
}

TUNED_INLINE uint64_t
next_pointer(object_loop *loop)
{
    return (loop->pointer_base + next_number(loop, true)) & loop->mask;
}

TUNED_INLINE uint64_t
next_object(object_loop *loop)
{
    return (loop->object_base + next_number(loop, true)) << 3 & loop->mask;
}

/* Only a backtrace that the buffer has had before is for this loop. */
TUNED_INLINE void
next_allocation(const decoder *d, object_loop *loop, bool has_backtrace, mprof_event *event)
{
    uint64_t type_address = next_pointer(loop), address = next_object(loop);
    uint32_t size = (uint32_t)next_small_number(loop);
    *event = (mprof_event){.kind = MPROF_EVENT_ALLOCATION};
    event->allocation.address = address;
    event->allocation.type_address = type_address;
    event->allocation.size = size;
    loop->unusual |= size == 0;
    if (!has_backtrace)
        return;
    uint64_t count = next_small_number(loop);
    loop->method += next_number(loop, true);
    const backtrace *known = backtrace_find(d->backtraces[backtrace_bucket(type_address, count)],
                                            count, loop->method, loop->at, loop->end);
    if (!known) {
        loop->unusual = true;
        return;
    }
    backtrace_attach(event, known);
    loop->at += known->size;
    loop->method = known->last;
}

TUNED_INLINE void
next_heap_object(const decoder *d, object_loop *loop, mprof_event *event)
{
    *event = (mprof_event){.kind = MPROF_EVENT_HEAP_OBJECT};
    event->heap_object.address = next_object(loop);
    event->heap_object.type_address = next_pointer(loop);
    event->heap_object.size = (uint32_t)next_small_number(loop);
    event->heap_object.generation = d->layout->heap_object_has_generation ? *loop->at++ : -1;
    uint64_t count = next_small_number(loop), offset = 0;
    mprof_logged_reference *references = NULL;
    if (count < (uint64_t)(loop->end - loop->at) / LONGEST_REFERENCE)
        references = chunk_room(d->chunk, (size_t)count * sizeof *references);
    if (!references) {
        loop->unusual = true;
        return;
    }
    event->count = (uint32_t)count;
    event->references = references;
    for (size_t i = 0; i < count; i++) {
        offset += next_small_number(loop);
        references[i].offset = offset & loop->mask;
        references[i].target = next_object(loop);
    }
}

TUNED_INLINE void
decode_series(decoder *d, bool of_allocations, bool with_pext)
{
    chunk *c = d->chunk;
    unsigned kind = of_allocations ? MPROF_EVENT_ALLOCATION : MPROF_EVENT_HEAP_OBJECT;
    object_loop loop = {
        d->cursor.at, d->cursor.end, d->pointer_base, d->object_base, d->layout->pointer_mask,
        d->time,      d->method,     with_pext,       false};
    const uint8_t *first = loop.at;
    record *records = c->records.items + c->records.count;
    size_t first_event = c->events.count, count = 0;
    size_t room = MIN(c->records.capacity - c->records.count, c->events.capacity - first_event);
    for (; count < room && loop.end - loop.at >= LONGEST_FIXED_PART; count++) {
        unsigned code = *loop.at++;
        if (of_allocations ? (code | WITH_BACKTRACE) != WITH_BACKTRACE : code != HEAP_OBJECT)
            break;
        loop.time += next_number(&loop, false);
        if (of_allocations)
            next_allocation(d, &loop, code != ALLOCATION, &c->events.items[first_event + count]);
        else
            next_heap_object(d, &loop, &c->events.items[first_event + count]);
        if (loop.unusual)
            break;
        records[count] = record_make(kind, loop.time, first_event + count);
        d->cursor.at = loop.at;
        d->time = loop.time;
        d->method = loop.method;
    }
    c->records.count += count;
    c->events.count += count;
    c->totals[kind].events += count;
    c->totals[kind].bytes += (uint64_t)(d->cursor.at - first);
}

TUNED_INLINE void
decode_either_series(decoder *d, bool with_pext)
{
    if (*d->cursor.at == HEAP_OBJECT)
        decode_series(d, false, with_pext);
    else
        decode_series(d, true, with_pext);
}

WITH_X86_EXTENSIONS static void
decode_with_pext(decoder *d)
{
    decode_either_series(d, true);
}

void
decode_objects(decoder *d, decode_mode mode)
{
    if (d->layout->old_encodings)
        return;
    if (uses_x86_extensions(mode))
        decode_with_pext(d);
    else
        decode_either_series(d, false);
}
