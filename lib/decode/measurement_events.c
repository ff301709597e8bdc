/* Events of types 7 and 9: samples, counters and coverage. */
#include "lib/decode/counter_types.h"
#include "lib/decode/decoder.h"

/* With perf events as their source, old samples count from start-up, and not on the clock. */
static uint64_t
old_sample_time(const decoder *d, uint64_t timestamp)
{
    return timestamp < d->layout->origin / 2 ? timestamp : timestamp - d->layout->origin;
}

static void
decode_sample_hit(decoder *d, mprof_event *event)
{
    event->kind = MPROF_EVENT_SAMPLE;
    if (d->layout->sample_has_type)
        read_small(d);
    if (d->layout->old_encodings)
        d->event_time = old_sample_time(d, cursor_uleb(&d->cursor));
    if (d->layout->sample_has_thread)
        event->sample.thread_id = read_pointer(d);
    uint64_t instructions = cursor_uleb(&d->cursor);
    for (uint64_t i = 0; i < instructions && !d->cursor.fault; i++) {
        uint64_t instruction = read_pointer(d);
        if (i == 0)
            event->sample.instruction = instruction;
    }
    if (!d->layout->sample_has_frames)
        return;
    backtrace *added = new_backtrace(d, event, cursor_uleb(&d->cursor));
    for (size_t i = event->count; added && i--;) { /* a sample has its innermost frame first */
        added->frames[i] = read_method(d);
        if (d->layout->old_encodings) {
            cursor_sleb(&d->cursor); /* IL offset */
            cursor_sleb(&d->cursor); /* native offset */
        }
    }
}

static uint32_t
read_counter_attribute(decoder *d)
{
    return d->layout->counter_attributes_are_bytes ? cursor_byte(&d->cursor)
                                                   : cursor_u32(&d->cursor);
}

static void
decode_counter_descriptions(decoder *d, mprof_event *event)
{
    mprof_counter *counters = read_list(d, event, cursor_uleb(&d->cursor), 6, sizeof *counters);
    for (size_t i = 0; i < event->count; i++) {
        mprof_counter *counter = &counters[i];
        *counter = (mprof_counter){.section = cursor_u32(&d->cursor)};
        if (counter->section == PERFORMANCE_COUNTERS)
            counter->category = read_string(d);
        counter->name = read_string(d);
        counter->type = read_counter_attribute(d);
        counter->unit = read_counter_attribute(d) >> 24;
        counter->variance = read_counter_attribute(d) >> 28;
        counter->index = cursor_u32(&d->cursor);
    }
    event->kind = MPROF_EVENT_COUNTER_DESCRIPTIONS;
    event->counters = counters;
}

/* False at the index 0 that ends the list. */
static bool
read_counter_value(decoder *d, mprof_counter *counter)
{
    *counter = (mprof_counter){.index = cursor_u32(&d->cursor)};
    if (!counter->index)
        return false;
    counter->type = read_counter_attribute(d);
    if (counter->type == COUNTER_DOUBLE)
        counter->value = cursor_double(&d->cursor);
    else if (counter->type == COUNTER_STRING)
        counter->text = cursor_byte(&d->cursor) ? read_string(d) : NULL;
    else if (counter->type == COUNTER_UINT32 || counter->type == COUNTER_UINT64)
        counter->logged = (int64_t)cursor_uleb(&d->cursor);
    else if (counter->type <= COUNTER_INTERVAL)
        counter->logged = (int64_t)cursor_sleb(&d->cursor);
    else
        cursor_fail(&d->cursor, "has a counter of an unknown type");
    return !d->cursor.fault;
}

static void
decode_counter_values(decoder *d, mprof_event *event)
{
    event->kind = MPROF_EVENT_COUNTER_VALUES;
    if (d->layout->old_encodings)
        d->event_time = cursor_uleb(&d->cursor) * 1000000; /* ms since start-up */
    const uint8_t *first = d->cursor.at;
    mprof_counter counted;
    size_t count = 0;
    while (read_counter_value(d, &counted))
        count++;
    if (d->cursor.fault)
        return;
    d->cursor.at = first;
    mprof_counter *counters = read_list(d, event, count, 3, sizeof *counters);
    for (size_t i = 0; i < event->count; i++)
        read_counter_value(d, &counters[i]);
    read_counter_value(d, &counted);
    event->counters = counters;
}

static void
decode_binary(decoder *d, mprof_event *event)
{
    event->kind = MPROF_EVENT_BINARY;
    event->code.address = d->layout->binary_address_is_plain
                              ? cursor_sleb(&d->cursor) & d->pointer_mask
                              : read_pointer(d);
    event->code.detail = cursor_uleb(&d->cursor);
    event->code.size = cursor_uleb(&d->cursor);
    event->code.name = read_string(d);
}

void
decode_sample(decoder *d, unsigned code, mprof_event *event)
{
    if (code == 0x07) {
        decode_sample_hit(d, event);
    } else if (code == 0x17) {
        event->kind = MPROF_EVENT_SYMBOL;
        event->code.address = read_pointer(d);
        event->code.size = cursor_uleb(&d->cursor);
        event->code.name = read_string(d);
    } else if (code == 0x27 && d->layout->has_binaries) {
        decode_binary(d, event);
    } else if (code == 0x37) {
        decode_counter_descriptions(d, event);
    } else if (code == 0x47) {
        decode_counter_values(d, event);
    } else {
        fail_unknown_event(d);
    }
}

void
decode_coverage(decoder *d, unsigned code, mprof_event *event)
{
    static const struct {
        size_t strings, count;
        const char *keys[8];
    } shapes[] = {
        {3, 6, {"name", "guid", "file", "methods", "fully_covered", "partly_covered"}},
        {5,
         8,
         {"assembly", "class", "name", "signature", "file", "token", "method_id", "statements"}},
        {0, 5, {"method_id", "il_offset_step", "hits", "line", "column"}},
        {2, 5, {"assembly", "class", "methods", "fully_covered", "partly_covered"}},
    };
    unsigned shape = code >> 4;
    if (!d->layout->has_coverage || shape >= G_N_ELEMENTS(shapes)) {
        fail_unknown_event(d);
        return;
    }
    mprof_field *fields = read_list(d, event, shapes[shape].count, 1, sizeof *fields);
    for (size_t i = 0; i < event->count; i++) {
        fields[i] = (mprof_field){.key = shapes[shape].keys[i]};
        if (i < shapes[shape].strings)
            fields[i].text = read_string(d);
        else
            fields[i].number = cursor_uleb(&d->cursor);
    }
    event->kind = (uint16_t)(MPROF_EVENT_COVERAGE_ASSEMBLY + shape);
    event->fields = fields;
}
