#include "lib/decode/buffer.h"

#include "lib/decode/tuned.h"

_Static_assert(sizeof(mprof_event) == 64, "the size of an event is part of the ABI");

static bool
code_is_call(unsigned code)
{
    return code == 0x13 || code == 0x23 || code == 0x33;
}

static unsigned
call_kind(unsigned code)
{
    if (code == 0x23)
        return MPROF_EVENT_ENTER;
    return code == 0x13 ? MPROF_EVENT_LEAVE : MPROF_EVENT_EXCEPTION_LEAVE;
}

static bool
has_time(const layout *format, unsigned code)
{
    if (!format->old_encodings)
        return true;
    bool untimed_measurement = ((code & 0xf) == 7 && code != 0x27) || (code & 0xf) == 9;
    return !untimed_measurement && code != 0x26 && code != 0x36;
}

static void
decode_fields(decoder *d, unsigned code, mprof_event *event)
{
    static void (*const by_type[16])(decoder *, unsigned, mprof_event *) = {
        decode_allocation,  decode_gc,       decode_metadata, decode_jit,
        decode_exception,   decode_monitor,  decode_heap,     decode_sample,
        decode_code_buffer, decode_coverage, decode_log_note};
    if (by_type[code & 0xf])
        by_type[code & 0xf](d, code, event);
    else
        fail_unknown_event(d);
}

static logged_object
object_of_event(const mprof_event *event)
{
    if (event->kind == MPROF_EVENT_ALLOCATION)
        return (logged_object){
            .address = event->allocation.address,
            .type_address = event->allocation.type_address,
            .frames = event->flags & MPROF_EVENT_HAS_BACKTRACE ? backtrace_of(event) : NULL,
            .size = event->allocation.size};
    return (logged_object){.address = event->heap_object.address,
                           .type_address = event->heap_object.type_address,
                           .references = event->references,
                           .size = event->heap_object.size,
                           .reference_count = event->count,
                           .generation = (uint8_t)MAX(event->heap_object.generation, 0)};
}

static void
forget_for_digest(decoder *d, unsigned kind)
{
    d->has_entered &= kind != MPROF_EVENT_THREAD_END;
    if (kind == MPROF_EVENT_VTABLE_LOAD) {
        memset(d->types, 0, sizeof d->types);
        d->types[0] = NO_ADDRESS;
    }
}

/* The chunk has room for one more record, object and event. */
static void
decode_event(decoder *d, decode_mode mode)
{
    chunk *c = d->chunk;
    const uint8_t *start = d->cursor.at;
    unsigned code = cursor_byte(&d->cursor), kind;
    uint64_t operand;
    if (has_time(d->layout, code))
        d->time += cursor_uleb(&d->cursor);
    d->event_time = d->time;
    if (code_is_call(code)) {
        kind = call_kind(code);
        operand = read_method(d);
    } else {
        mprof_event *event = &c->events.items[c->events.count];
        *event = (mprof_event){0};
        decode_fields(d, code, event);
        kind = event->kind;
        forget_for_digest(d, kind);
        operand = kind_is_object(kind) ? c->objects.count++ : c->events.count++;
        if (kind_is_object(kind))
            c->objects.items[operand] = object_of_event(event);
    }
    if (d->cursor.fault) {
        c->fault_position = (size_t)(start - c->bytes.items);
        return;
    }
    c->totals[kind].events++;
    c->totals[kind].bytes += (uint64_t)(d->cursor.at - start);
    if (mode != DECODE_WITHOUT_CALLS || !kind_is_call(kind))
        c->records.items[c->records.count++] = record_make(kind, d->event_time, operand);
}

static bool
make_room(chunk *c)
{
    return vector_reserve(c->budget, &c->records, c->records.count + 1) &&
           vector_reserve(c->budget, &c->objects, c->objects.count + 1) &&
           vector_reserve(c->budget, &c->events, c->events.count + 1);
}

static void
decode_usual_events(decoder *d, decode_mode mode)
{
    unsigned code = *d->cursor.at;
    if (code_is_call(code))
        decode_calls(d, mode);
    else if (code == 0x00 || code == 0x10 || code == 0x26)
        decode_objects(d, mode);
}

static void
end_with_gap(chunk *c, uint64_t buffer_time)
{
    if (!make_room(c))
        return;
    uint64_t time = c->records.count
                        ? (uint64_t)record_time(&c->records.items[c->records.count - 1])
                        : buffer_time;
    c->records.items[c->records.count++] = record_make(MPROF_EVENT_GAP, time, c->events.count);
    c->events.items[c->events.count++] = (mprof_event){.kind = MPROF_EVENT_GAP};
}

void
buffer_decode(chunk *c, const layout *format, decode_mode mode, seen_methods *seen)
{
    const uint8_t *header = c->bytes.items;
    uint64_t buffer_time = load_u64(header + 8) - format->origin;
    decoder d = {.cursor = {header + BUFFER_HEADER_SIZE, header + c->bytes.count, NULL},
                 .layout = format,
                 .chunk = c,
                 .methods = seen,
                 .types = {NO_ADDRESS},
                 .time = buffer_time,
                 .pointer_base = load_u64(header + 16),
                 .object_base = load_u64(header + 24),
                 .pointer_mask = format->pointer_mask,
                 .method = load_u64(header + 40)};
    c->thread_id = load_u64(header + 32) & format->pointer_mask;
    while (cursor_left(&d.cursor) && make_room(c)) {
        decode_event(&d, mode);
        if (mode != DECODE_ALL_PLAINLY)
            decode_usual_events(&d, mode);
    }
    c->fault = d.cursor.fault;
    if (c->fault)
        end_with_gap(c, buffer_time);
}
