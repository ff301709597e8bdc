#include "lib/decode/decoder.h"

#include "lib/input/limits.h"

static void
break_limit(decoder *d, const char *name, uint64_t value)
{
    if (!d->cursor.fault) {
        d->chunk->broken_limit = name;
        d->chunk->broken_limit_value = value;
    }
    cursor_fail(&d->cursor, "is past a limit");
}

const char *
read_string(decoder *d)
{
    const char *string = (const char *)d->cursor.at;
    size_t length = strlen(string); /* the padding ends it at the latest */
    cursor_skip(&d->cursor, length + 1);
    if (length > LIMIT_NAME_LENGTH)
        break_limit(d, "name length", LIMIT_NAME_LENGTH);
    return string;
}

void *
read_list(decoder *d, mprof_event *event, uint64_t count, size_t least_bytes, size_t size)
{
    size_t left = cursor_left(&d->cursor);
    if (count > left || count * least_bytes > left) {
        cursor_fail(&d->cursor, "counts more items than its buffer holds");
        return NULL;
    }
    void *items = chunk_list(d->chunk, (size_t)count, size);
    if (!items)
        cursor_fail(&d->cursor, "does not fit in memory");
    event->count = items ? (uint32_t)count : 0;
    return items;
}

uint64_t *
read_frame_count(decoder *d, mprof_event *event)
{
    uint64_t count = cursor_uleb(&d->cursor);
    if (count > LIMIT_STACK_DEPTH && count <= cursor_left(&d->cursor))
        break_limit(d, "stack depth", LIMIT_STACK_DEPTH);
    uint64_t *frames = read_list(d, event, count, 1, sizeof *frames);
    event->flags |= MPROF_EVENT_HAS_BACKTRACE;
    event->frames = (const void *)frames;
    return frames;
}

void
read_backtrace(decoder *d, mprof_event *event)
{
    if (d->layout->old_encodings) {
        cursor_uleb(&d->cursor); /* flags */
        uint64_t *frames = read_frame_count(d, event);
        for (size_t i = 0; i < event->count; i++)
            frames[i] = read_pointer(d);
        return;
    }
    uint64_t *frames = read_frame_count(d, event);
    /* Local copies, which the stores below cannot alias, stay in registers. */
    cursor c = d->cursor;
    uint64_t method = d->method, mask = d->layout->pointer_mask;
    for (size_t i = 0, count = event->count; i < count; i++) {
        method += cursor_sleb(&c);
        frames[i] = method & mask;
    }
    d->cursor = c;
    d->method = method;
}
