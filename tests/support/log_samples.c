/* The events of the profiler's own threads: samples, native code, counters and coverage. */
#include "tests/support/log_encoding.h"

enum { SAMPLE_OF_CYCLES = 1, SPECIFIC_TRAMPOLINE = 5, PERFORMANCE_COUNTERS = 0x8000 };
enum { COUNTER_UINT32 = 1, COUNTER_UINT64 = 4, COUNTER_DOUBLE, COUNTER_STRING };

static void
put_sample_frames(log_writer *w)
{
    put_uleb(w, w->frames->len);
    for (guint i = w->frames->len; i-- > 0;) {
        put_method(w, g_array_index(w->frames, uint64_t, i));
        if (w->version < 13) {
            put_sleb(w, -1);  /* IL offset */
            put_sleb(w, 100); /* native offset */
        }
    }
}

void
log_sample(log_writer *w, uint64_t thread, uint64_t instruction)
{
    uint64_t timestamp = LOG_EPOCH + (uint64_t)w->now;
    put_once_timeless_event(w, 0x07);
    if (w->version <= 13)
        put_small(w, SAMPLE_OF_CYCLES);
    if (w->version < 13)
        put_uleb(w, timestamp);
    if (w->version >= 11)
        put_pointer(w, thread);
    put_uleb(w, 1);
    put_pointer(w, instruction);
    if (w->version >= 6)
        put_sample_frames(w);
    drop_backtrace(w);
}

void
log_symbol(log_writer *w, uint64_t address, uint64_t size, const char *name)
{
    put_once_timeless_event(w, 0x17);
    put_pointer(w, address);
    put_uleb(w, size);
    put_string(w, name);
}

void
log_binary(log_writer *w, uint64_t address, uint64_t offset, uint64_t size, const char *name)
{
    if (w->version > 15)
        return;
    put_event(w, 0x27);
    if (w->version >= 14)
        put_pointer(w, address);
    else
        put_sleb(w, w->pointer_size == 4 ? (int32_t)address : (int64_t)address);
    put_uleb(w, offset);
    put_uleb(w, size);
    put_string(w, name);
}

void
log_code_buffer(log_writer *w, unsigned type, uint64_t address, uint64_t size, const char *name)
{
    if (w->version < 8)
        return;
    put_event(w, 0x18);
    put_small(w, w->version >= 14 ? type : type + 1);
    put_pointer(w, address);
    put_uleb(w, size);
    if (type == SPECIFIC_TRAMPOLINE)
        put_string(w, name);
}

static void
put_counter_attribute(log_writer *w, uint32_t value)
{
    if (w->version == 13 || w->version == 14)
        put_byte(w, value);
    else
        put_uleb(w, value);
}

void
log_counter_descriptions(log_writer *w, const log_counter *counters, size_t count)
{
    if (w->version < 5)
        return;
    put_once_timeless_event(w, 0x37);
    put_uleb(w, count);
    for (const log_counter *counter = counters; counter < counters + count; counter++) {
        put_uleb(w, counter->section);
        if (counter->section == PERFORMANCE_COUNTERS)
            put_string(w, counter->category);
        put_string(w, counter->name);
        put_counter_attribute(w, counter->type);
        put_counter_attribute(w, counter->unit << 24);
        put_counter_attribute(w, counter->variance << 28);
        put_uleb(w, counter->index);
    }
}

static void
put_counter_value(log_writer *w, const log_counter *counter)
{
    switch (counter->type) {
    case COUNTER_UINT32:
    case COUNTER_UINT64:
        put_uleb(w, (uint64_t)counter->integer);
        break;
    case COUNTER_DOUBLE:
        put_double(w, counter->real);
        break;
    case COUNTER_STRING:
        put_byte(w, counter->text != NULL);
        if (counter->text)
            put_string(w, counter->text);
        break;
    default:
        put_sleb(w, counter->integer);
    }
}

void
log_counter_values(log_writer *w, const log_counter *counters, size_t count)
{
    if (w->version < 5)
        return;
    uint64_t milliseconds = (uint64_t)MAX(w->now, 0) / 1000000;
    put_once_timeless_event(w, 0x47);
    if (w->version < 13)
        put_uleb(w, milliseconds);
    for (const log_counter *counter = counters; counter < counters + count; counter++) {
        put_uleb(w, counter->index);
        put_counter_attribute(w, counter->type);
        put_counter_value(w, counter);
    }
    put_uleb(w, 0);
}

void
log_coverage(log_writer *w, log_coverage_kind kind, const char *const *texts,
             const uint64_t *numbers)
{
    static const struct {
        size_t texts, numbers;
    } counts[] = {{3, 3}, {5, 3}, {0, 5}, {2, 3}};

    if (w->version < 10 || w->version > 15)
        return;
    put_once_timeless_event(w, kind);
    for (size_t i = 0; i < counts[kind >> 4].texts; i++)
        put_string(w, texts[i]);
    for (size_t i = 0; i < counts[kind >> 4].numbers; i++)
        put_uleb(w, numbers[i]);
}
