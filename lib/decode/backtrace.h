/* A backtrace in a chunk. A loop logs the same one over and over, so the events of a chunk share
 * it, and it is decoded, named and turned into a path only once. */
#ifndef DECODE_BACKTRACE_H
#define DECODE_BACKTRACE_H

#include "lib/decode/cursor.h"

#include <mprof/event.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct backtrace {
    /* How the decoder knows it again: its bytes after the first frame. */
    struct backtrace *similar;
    const uint8_t *bytes;
    uint64_t first, last; /* the running method at its two ends */
    uint32_t size, count;

    /* For the model. */
    bool named; /* 32-bit ids have taken the place of the frames */
    uint32_t thread, path;

    uint64_t frames[];
} backtrace;

enum { BACKTRACE_BUCKETS = 256 };

/* The hint is any number that tends to be the same for events with the same backtrace. */
static inline size_t
backtrace_bucket(uint64_t hint, uint64_t count)
{
    return (size_t)(((hint << 5) + count) * 0x9e3779b97f4a7c15U >> 56);
}

/* The one in a bucket that has this first frame, and whose other frames come next; or NULL. */
static inline backtrace *
backtrace_find(backtrace *known, uint64_t count, uint64_t first, const uint8_t *at,
               const uint8_t *end)
{
    enum { MOST_TRIES = 4 };
    for (int tries = 0; known && tries < MOST_TRIES; tries++, known = known->similar)
        if (known->count == count && known->first == first && known->size <= (size_t)(end - at) &&
            memcmp(known->bytes, at, known->size) == 0)
            return known;
    return NULL;
}

static inline void
backtrace_attach(mprof_event *event, const backtrace *frames)
{
    event->flags |= MPROF_EVENT_HAS_BACKTRACE;
    event->count = frames->count;
    event->frames = (const void *)frames->frames;
}

/* The event has MPROF_EVENT_HAS_BACKTRACE, and came out of a chunk. */
static inline backtrace *
backtrace_of(const mprof_event *event)
{
    return (backtrace *)((char *)event->frames - offsetof(backtrace, frames));
}

#endif
