/* The state of decoding one buffer, and the encodings that its events share. */
#ifndef DECODE_DECODER_H
#define DECODE_DECODER_H

#include "lib/decode/backtrace.h"
#include "lib/decode/buffer.h"
#include "lib/decode/cursor.h"
#include "lib/support/likely.h"

enum { SEEN_TYPE_BITS = 7 };

typedef struct {
    cursor cursor;
    const layout *layout;
    chunk *chunk;
    decode_mode mode;
    tree_walk *walk; /* or NULL */
    uint64_t pointer_base, object_base, pointer_mask;
    uint64_t time, method; /* running values; the time is from our origin */
    uint64_t to_reading;   /* added to a time, gives what the clock read */
    uint64_t event_time;   /* the running time, unless the event has one of its own */
    backtrace *backtraces[BACKTRACE_BUCKETS]; /* seen in this buffer */
    /* For the modes that leave out what was seen before. */
    bool has_entered; /* since the buffer's start, or a thread's end */
    call_cache *cache;
    uint64_t types[1 << SEEN_TYPE_BITS]; /* seen in this buffer, since its last vtable */
} decoder;

/* Each decodes the fields of one type of event, and sets the kind. */
void decode_allocation(decoder *d, unsigned code, mprof_event *event);
void decode_gc(decoder *d, unsigned code, mprof_event *event);
void decode_heap(decoder *d, unsigned code, mprof_event *event);
void decode_metadata(decoder *d, unsigned code, mprof_event *event);
void decode_jit(decoder *d, unsigned code, mprof_event *event);
void decode_exception(decoder *d, unsigned code, mprof_event *event);
void decode_monitor(decoder *d, unsigned code, mprof_event *event);
void decode_code_buffer(decoder *d, unsigned code, mprof_event *event);
void decode_log_note(decoder *d, unsigned code, mprof_event *event);
void decode_sample(decoder *d, unsigned code, mprof_event *event);
void decode_coverage(decoder *d, unsigned code, mprof_event *event);

const char *read_string(decoder *d);
/* Sets the event's count, and returns room for that many items, or NULL after a failure. The
 * count is believed only if the buffer has that many times least_bytes left. */
void *read_list(decoder *d, mprof_event *event, uint64_t count, size_t least_bytes, size_t size);
/* Gives the event a backtrace of that many frames, yet to be filled. NULL after a failure. */
backtrace *new_backtrace(decoder *d, mprof_event *event, uint64_t count);
/* The hint is for backtrace_bucket(). */
void read_backtrace(decoder *d, mprof_event *event, uint64_t hint);

/* Notes an address in a direct-mapped set that starts zeroed. False if it surely was there. */
static inline bool
see_first(uint64_t *slots, unsigned bits, uint64_t address)
{
    uint64_t *slot = &slots[address * 0x9e3779b97f4a7c15U >> (64 - bits)];
    if (LIKELY(*slot == address + 1))
        return false;
    *slot = address + 1;
    return true;
}

static inline void
fail_unknown_event(decoder *d)
{
    cursor_fail(&d->cursor, "is unknown in this data version");
}

static inline uint64_t
read_pointer(decoder *d)
{
    return (d->pointer_base + cursor_sleb(&d->cursor)) & d->pointer_mask;
}

static inline uint64_t
read_object(decoder *d)
{
    return (d->object_base + cursor_sleb(&d->cursor)) << 3 & d->pointer_mask;
}

static inline uint64_t
read_method(decoder *d)
{
    d->method += cursor_sleb(&d->cursor);
    return d->method & d->pointer_mask;
}

/* A field that later versions store in a byte. */
static inline uint32_t
read_small(decoder *d)
{
    return d->layout->old_encodings ? cursor_u32(&d->cursor) : cursor_byte(&d->cursor);
}

#endif
