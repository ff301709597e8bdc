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

static void *
room_for(decoder *d, mprof_event *event, uint64_t count, size_t least_bytes, size_t bytes)
{
    size_t left = cursor_left(&d->cursor);
    if (count > left || count * least_bytes > left) {
        cursor_fail(&d->cursor, "counts more items than its buffer holds");
        return NULL;
    }
    void *room = chunk_room(d->chunk, bytes);
    if (!room)
        cursor_fail(&d->cursor, "does not fit in memory");
    event->count = room ? (uint32_t)count : 0;
    return room;
}

void *
read_list(decoder *d, mprof_event *event, uint64_t count, size_t least_bytes, size_t size)
{
    return room_for(d, event, count, least_bytes, (size_t)count * size);
}

backtrace *
new_backtrace(decoder *d, mprof_event *event, uint64_t count)
{
    if (count > LIMIT_STACK_DEPTH && count <= cursor_left(&d->cursor))
        break_limit(d, "stack depth", LIMIT_STACK_DEPTH);
    backtrace *added =
        room_for(d, event, count, 1, sizeof *added + (size_t)count * sizeof *added->frames);
    if (added) {
        *added = (backtrace){.count = (uint32_t)count};
        backtrace_attach(event, added);
    }
    return added;
}

static void
read_old_backtrace(decoder *d, mprof_event *event)
{
    cursor_uleb(&d->cursor); /* flags */
    backtrace *added = new_backtrace(d, event, cursor_uleb(&d->cursor));
    for (size_t i = 0; added && i < added->count; i++)
        added->frames[i] = read_pointer(d);
}

/* The cursor is after the first frame. */
static void
read_later_frames(decoder *d, backtrace *added)
{
    added->bytes = d->cursor.at;
    added->first = d->method;
    added->frames[0] = d->method & d->pointer_mask;
    for (size_t i = 1; i < added->count; i++)
        added->frames[i] = read_method(d);
    added->size = (uint32_t)(d->cursor.at - added->bytes);
    added->last = d->method;
}

void
read_backtrace(decoder *d, mprof_event *event, uint64_t hint)
{
    if (d->layout->old_encodings) {
        read_old_backtrace(d, event);
        return;
    }
    uint64_t count = cursor_uleb(&d->cursor);
    if (count == 0) {
        new_backtrace(d, event, 0);
        return;
    }
    const uint8_t *frames_start = d->cursor.at;
    read_method(d);
    backtrace **bucket = &d->backtraces[backtrace_bucket(hint, count)];
    const backtrace *known = backtrace_find(*bucket, count, d->method, d->cursor.at, d->cursor.end);
    if (known) {
        backtrace_attach(event, known);
        d->cursor.at += known->size;
        d->method = known->last;
        return;
    }
    /* The count is judged against the bytes of all the frames. */
    const uint8_t *second_frame = d->cursor.at;
    d->cursor.at = d->cursor.fault ? second_frame : frames_start;
    backtrace *added = new_backtrace(d, event, count);
    if (!added)
        return;
    d->cursor.at = second_frame;
    read_later_frames(d, added);
    added->similar = *bucket;
    *bucket = added;
}
