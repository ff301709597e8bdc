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

static int64_t
note_reading(const decoder *d, uint64_t time)
{
    int64_t reading = (int64_t)(time + d->to_reading);
    if (reading > -LONGEST_HALF_PERIOD && reading < LONGEST_HALF_PERIOD)
        d->chunk->furthest_reading = MAX(d->chunk->furthest_reading, ABS(reading));
    return reading;
}

/* A step from the previous event's time, which the clock may have wrapped in. */
static uint64_t
read_time_step(decoder *d, unsigned code)
{
    chunk *c = d->chunk;
    int64_t step = (int64_t)cursor_uleb(&d->cursor), period = c->place.period, wrap = 0;
    if (LIKELY(!period && step >= 0))
        return (uint64_t)step;
    int64_t before = note_reading(d, d->time), after = note_reading(d, d->time + (uint64_t)step);
    if (before > 0 && after < 0 && !c->before_wrap) {
        c->before_wrap = before;
        c->after_wrap = after;
    }
    bool refers_back = code == 0x43 || code == 0x07 || code == 0x47;
    if (step < -period / (refers_back ? 2 : 16))
        wrap = period;
    else if (refers_back && step > period / 2)
        wrap = -period;
    d->to_reading -= (uint64_t)wrap;
    return (uint64_t)(step + wrap);
}

static int64_t
as_recorded(uint64_t time)
{
    record r = record_make(0, time, 0);
    return record_time(&r);
}

static void
note_time(chunk *c, unsigned kind, int64_t time)
{
    c->last_time = time;
    if (!c->records.count && c->start > c->end)
        c->first_time = time;
    if (!kind_keeps_order(kind))
        return;
    c->steps_back |= time < c->end;
    c->start = MIN(c->start, time);
    c->end = MAX(c->end, time);
}

/* Gives a record's operand. */
static uint64_t
decode_other_event(decoder *d, unsigned code, unsigned *kind)
{
    chunk *c = d->chunk;
    mprof_event *event = &c->events.items[c->events.count];
    *event = (mprof_event){0};
    decode_fields(d, code, event);
    *kind = event->kind;
    event->time = as_recorded(d->event_time);
    d->has_entered &= event->kind != MPROF_EVENT_THREAD_END;
    if (event->kind == MPROF_EVENT_VTABLE_LOAD)
        memset(d->types, 0, sizeof d->types);
    if (d->cursor.fault)
        return 0;
    if (!kind_is_object(event->kind))
        return c->events.count++;
    c->objects.items[c->objects.count] = object_of_event(event);
    return c->objects.count++;
}

/* The chunk has room for one more object and event. False unless the event keeps order. */
static bool
decode_event(decoder *d)
{
    chunk *c = d->chunk;
    const uint8_t *start = d->cursor.at;
    unsigned code = cursor_byte(&d->cursor), kind = call_kind(code);
    if (has_time(d->layout, code))
        d->time += read_time_step(d, code);
    d->event_time = d->time;
    uint64_t operand = code_is_call(code) ? read_method(d) : decode_other_event(d, code, &kind);
    if (d->cursor.fault) {
        c->fault_position = (size_t)(start - c->bytes.items);
        return false;
    }
    c->totals[kind].events++;
    c->totals[kind].bytes += (uint64_t)(d->cursor.at - start);
    d->has_entered |= kind == MPROF_EVENT_ENTER;

    int64_t time = as_recorded(d->event_time);
    if (d->walk)
        d->walk->before = c->end;
    note_time(c, kind, time);
    if (d->walk && kind_is_call(kind) && tree_walk_call(d->walk, kind, time, operand))
        return true;
    if (d->walk)
        tree_walk_event(d->walk, kind);
    (void)vector_push(c->budget, &c->records, record_make(kind, d->event_time, operand));
    return kind_keeps_order(kind);
}

static bool
make_room(chunk *c)
{
    return vector_reserve(c->budget, &c->records, c->records.count + 4) &&
           vector_reserve(c->budget, &c->objects, c->objects.count + 1) &&
           vector_reserve(c->budget, &c->events, c->events.count + 1);
}

static void
decode_series(decoder *d)
{
    chunk *c = d->chunk;
    const uint8_t *start = d->cursor.at;
    if (code_is_call(*start))
        decode_calls(d);
    else if (*start == 0x00 || *start == 0x10 || *start == 0x26)
        decode_objects(d);
    if (d->cursor.at > start)
        note_time(c, MPROF_EVENT_ENTER, as_recorded(d->time));
}

static void
end_with_gap(decoder *d)
{
    chunk *c = d->chunk;
    if (d->walk)
        tree_walk_event(d->walk, MPROF_EVENT_GAP);
    mprof_event gap = {.kind = MPROF_EVENT_GAP, .time = c->last_time};
    if (vector_push(c->budget, &c->events, gap))
        (void)vector_push(c->budget, &c->records,
                          record_make(gap.kind, (uint64_t)gap.time, c->events.count - 1));
}

static void
decode_chunk(chunk *c, const layout *format, decode_mode mode, tree_walk *walk, call_cache *cache)
{
    const uint8_t *header = c->bytes.items;
    uint64_t unwrapped = (uint64_t)c->place.wraps * (uint64_t)c->place.period;
    decoder d = {.cursor = {header + BUFFER_HEADER_SIZE, header + c->bytes.count, NULL},
                 .layout = format,
                 .chunk = c,
                 .mode = mode,
                 .walk = walk,
                 .cache = cache,
                 .to_reading = format->origin - unwrapped,
                 .time = load_u64(header + 8) - format->origin + unwrapped,
                 .pointer_base = load_u64(header + 16),
                 .object_base = load_u64(header + 24),
                 .pointer_mask = format->pointer_mask,
                 .method = load_u64(header + 40)};
    chunk_rewind(c);
    note_reading(&d, d.time);
    c->first_time = c->last_time = as_recorded(d.time);
    while (cursor_left(&d.cursor) && make_room(c))
        if (decode_event(&d) && mode.loops != LOOPS_NONE)
            decode_series(&d);
    c->fault = d.cursor.fault;
    if (!c->fault)
        note_reading(&d, d.time);
    if (walk)
        walk->before = c->end;
    if (c->fault)
        end_with_gap(&d);
    else if (walk)
        tree_walk_event(walk, TREE_POSITION);
}

void
buffer_decode(chunk *c, const layout *format)
{
    decode_chunk(c, format, (decode_mode){0}, NULL, NULL);
}

typedef VECTOR(tree_walk) walk_list;

/* Ranges have few chunks, so the search is short. */
static tree_walk *
walk_of(walk_list *walks, chunk *c, tree_walk blank)
{
    tree_walk *w = walks->items, *end = walks->count ? w + walks->count : w;
    while (w != end && w->chunk->thread_id != c->thread_id)
        w++;
    if (w == end && !vector_push(c->budget, walks, blank))
        return NULL;
    if (w == end)
        w = &walks->items[walks->count - 1];
    else if (w->chunk->place.gaps_before != c->place.gaps_before)
        tree_walk_end(w);
    if (w->chunk)
        w->now = MAX(w->now, w->chunk->end);
    w->chunk = c;
    return w;
}

void
range_decode(chunk *first, const layout *format, decode_mode mode, call_cache *cache)
{
    partial_tree *tree = mode.calls >= CALLS_ADDED_UP ? partial_tree_new(first->budget) : NULL;
    if (!tree) {
        mode.calls = mode.calls == CALLS_FIRST_USES ? mode.calls : CALLS_AS_RECORDS;
        for (chunk *c = first; c; c = c->next)
            decode_chunk(c, format, mode, NULL, cache);
        return;
    }
    tree->has_enters = call_mode_includes(mode.calls, CALLS_WITH_ENTERS);
    tree->has_leaves = call_mode_includes(mode.calls, CALLS_WITH_LEAVES);
    tree_walk blank = {tree, cache->buckets, .now = INT64_MIN};
    walk_list walks = {0};
    for (chunk *c = first; c; c = c->next) {
        tree_walk *walk = walk_of(&walks, c, blank);
        c->first_node = (uint32_t)tree->nodes.count;
        decode_chunk(c, format, walk ? mode : (decode_mode){0}, walk, cache);
        c->end_node = (uint32_t)tree->nodes.count;
    }
    for (size_t i = 0; i < walks.count; i++)
        tree_walk_end(&walks.items[i]);
    if (tree->nodes.count > 1)
        memset(cache->buckets, 0, sizeof cache->buckets);
    vector_clear(first->budget, &walks);
    partial_tree_release(tree);
}
