/* The tuned loop for allocations and the objects of heap shots. It works on local copies, and
 * keeps them only after a whole event. A function that gives false has met something unusual. */
#include "lib/decode/tuned.h"

enum {
    ALLOCATION = 0x00,
    WITH_BACKTRACE = 0x10,
    HEAP_OBJECT = 0x26,
    LONGEST_FIXED_PART = 64,
    LONGEST_REFERENCE = 16
};

/* Each is a constant in each copy of the loop. */
typedef struct {
    unsigned kind;
    bool coalesces, with_pext;
} variant;

typedef struct {
    const uint8_t *at;
    uint64_t time, method;
} place;

TUNED_INLINE bool
next_number(place *p, variant v, bool is_signed, uint64_t *number)
{
    uint64_t word = load_u64(p->at), stops = ~word & LEB_STOP_BITS;
    if (UNLIKELY(!stops))
        return false;
    p->at += leb_length(stops);
    *number = leb_of_word(word, leb_length(stops), is_signed, v.with_pext);
    return true;
}

TUNED_INLINE bool
next_small_number(place *p, variant v, uint64_t *number)
{
    if (UNLIKELY(*p->at >= 0x80))
        return next_number(p, v, false, number);
    *number = *p->at++;
    return true;
}

TUNED_INLINE uint64_t
address_of_object(const decoder *d, uint64_t number)
{
    return (d->object_base + number) << 3 & d->pointer_mask;
}

/* Both kinds start with their code, a time, two addresses and a size. One mask gives the ends of
 * the three long numbers, so that none waits for the length of the one before. */
TUNED_INLINE bool
next_head(const decoder *d, place *p, variant v, logged_object *object)
{
    const uint8_t *at = p->at + 1;
    uint64_t stops = stops_in_16_bytes(at, v.with_pext), later_stops = stops & (stops - 1);
    uint64_t second = (uint64_t)__builtin_ctzll(stops) + 1;
    uint64_t third = (uint64_t)__builtin_ctzll(later_stops) + 1;
    uint64_t end = (uint64_t)__builtin_ctzll(later_stops & (later_stops - 1)) + 1, size;
    if (UNLIKELY(end > 10) && (end > 16 || second > 8 || third - second > 8 || end - third > 8))
        return false;
    if (UNLIKELY(second > 2) && v.kind == MPROF_EVENT_ALLOCATION)
        return false; /* a LONG_STEP, which a coalesced run would hide */
    p->time += leb_of_word(load_u64(at), second, false, v.with_pext);
    uint64_t early = leb_of_word(load_u64(at + second), third - second, true, v.with_pext);
    uint64_t late = leb_of_word(load_u64(at + third), end - third, true, v.with_pext);
    bool is_allocation = v.kind == MPROF_EVENT_ALLOCATION;
    object->type_address = (d->pointer_base + (is_allocation ? early : late)) & d->pointer_mask;
    object->address = address_of_object(d, is_allocation ? late : early);
    p->at = at + end;
    if (!next_small_number(p, v, &size))
        return false;
    object->size = (uint32_t)size;
    return true;
}

/* Only a backtrace that the buffer has had before is for this loop. */
TUNED_INLINE bool
next_backtrace(const decoder *d, place *p, variant v, logged_object *object)
{
    uint64_t count, step;
    if (!next_small_number(p, v, &count) || !next_number(p, v, true, &step))
        return false;
    object->frames = backtrace_find(d->backtraces[backtrace_bucket(object->type_address, count)],
                                    count, p->method + step, p->at, d->cursor.end);
    if (!object->frames)
        return false;
    p->at += object->frames->size;
    p->method = object->frames->last;
    return true;
}

TUNED_INLINE bool
next_allocation(const decoder *d, place *p, variant v, logged_object *object)
{
    unsigned code = *p->at;
    return (code | WITH_BACKTRACE) == WITH_BACKTRACE && next_head(d, p, v, object) &&
           object->size && (code == ALLOCATION || next_backtrace(d, p, v, object));
}

/* A coalesced run has only their number. */
TUNED_INLINE bool
next_references(const decoder *d, place *p, variant v, logged_object *object)
{
    uint64_t count, offset = 0;
    if (!next_small_number(p, v, &count) ||
        count >= (uint64_t)(d->cursor.end - p->at) / LONGEST_REFERENCE)
        return false;
    object->reference_count = (uint32_t)count;
    mprof_logged_reference *references = NULL;
    if (!v.coalesces && !(references = chunk_room(d->chunk, (size_t)count * sizeof *references)))
        return false;
    object->references = references;
    for (size_t i = 0; i < count; i++) {
        uint64_t step, target;
        if (!next_small_number(p, v, &step) || !next_number(p, v, true, &target))
            return false;
        offset += step;
        if (!v.coalesces)
            references[i] =
                (mprof_logged_reference){offset & d->pointer_mask, address_of_object(d, target)};
    }
    return true;
}

TUNED_INLINE bool
next_heap_object(const decoder *d, place *p, variant v, logged_object *object)
{
    if (*p->at != HEAP_OBJECT || !next_head(d, p, v, object))
        return false;
    object->generation = LIKELY(d->layout->heap_object_has_generation) ? *p->at++ : 0;
    return next_references(d, p, v, object);
}

/* What a series has added to its chunk. */
typedef struct {
    record *record;
    logged_object *object;
    uint64_t events;
    logged_object *run; /* the last object, if others may join it */
    uint8_t youngest_in_run;
} series;

TUNED_INLINE bool
joins_run(series *s, const logged_object *object, uint64_t stamp)
{
    logged_object *run = s->run;
    if (!run || (run->address ^ object->address) >> HEAP_GRANULE_BITS ||
        run->generation != object->generation || run->members == UINT16_MAX)
        return false;
    run->members++;
    run->size += object->size;
    run->reference_count += object->reference_count;
    s->record[-1].stamp = stamp;
    return true;
}

/* The object is already in its place. */
TUNED_INLINE void
keep_object(decoder *d, series *s, variant v, uint64_t time)
{
    logged_object *object = s->object;
    if (v.coalesces) {
        bool is_plain = !see_first(d->types, SEEN_TYPE_BITS, object->type_address) && s->events &&
                        object->address && object->size - 1 < LARGEST_SMALL_OBJECT &&
                        object->generation >= s->youngest_in_run;
        if (is_plain && joins_run(s, object, record_make(v.kind, time, 0).stamp))
            return;
        s->run = is_plain ? object : NULL;
        object->members = is_plain;
    }
    *s->record++ = record_make(v.kind, time, d->chunk->objects.count++);
    s->object++;
}

TUNED_INLINE void
decode_series(decoder *d, variant v)
{
    chunk *c = d->chunk;
    if (cursor_left(&d->cursor) < LONGEST_FIXED_PART)
        return;
    const uint8_t *last_start = d->cursor.end - LONGEST_FIXED_PART;
    series s = {.record = c->records.items + c->records.count,
                .object = c->objects.items + c->objects.count,
                .youngest_in_run = d->mode.objects == OBJECTS_COALESCED_IF_OLD &&
                                   d->layout->heap_object_has_generation};
    const record *full = s.record + MIN(c->records.capacity - c->records.count,
                                        c->objects.capacity - c->objects.count);
    place done = {d->cursor.at, d->time, d->method};
    for (; s.record < full && done.at <= last_start; s.events++) {
        place next = done;
        *s.object = (logged_object){0};
        if (v.kind == MPROF_EVENT_ALLOCATION ? !next_allocation(d, &next, v, s.object)
                                             : !next_heap_object(d, &next, v, s.object))
            break;
        keep_object(d, &s, v, next.time);
        done = next;
    }
    c->records.count = (size_t)(s.record - c->records.items);
    c->totals[v.kind].events += s.events;
    c->totals[v.kind].bytes += (uint64_t)(done.at - d->cursor.at);
    d->cursor.at = done.at;
    d->time = done.time;
    d->method = done.method;
}

TUNED_INLINE void
decode_any_series(decoder *d, bool with_pext)
{
    bool of_shot = *d->cursor.at == HEAP_OBJECT;
    if (of_shot && d->mode.objects != OBJECTS_AS_RECORDS)
        decode_series(d, (variant){MPROF_EVENT_HEAP_OBJECT, true, with_pext});
    else if (of_shot)
        decode_series(d, (variant){MPROF_EVENT_HEAP_OBJECT, false, with_pext});
    else if (d->mode.objects == OBJECTS_COALESCED)
        decode_series(d, (variant){MPROF_EVENT_ALLOCATION, true, with_pext});
    else
        decode_series(d, (variant){MPROF_EVENT_ALLOCATION, false, with_pext});
}

WITH_X86_EXTENSIONS static void
decode_with_pext(decoder *d)
{
    decode_any_series(d, true);
}

void
decode_objects(decoder *d)
{
    /* After a call, the plain decoder must say where the thread is. */
    if (d->layout->old_encodings || (d->walk && d->walk->has_moved))
        return;
    if (uses_x86_extensions(d->mode))
        decode_with_pext(d);
    else
        decode_any_series(d, false);
}
