/* A backtrace in a chunk. A loop logs the same one over and over, so the events of a chunk share
 * it, and it is decoded, named and turned into a path only once. */
#ifndef DECODE_BACKTRACE_H
#define DECODE_BACKTRACE_H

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

/* The event has MPROF_EVENT_HAS_BACKTRACE, and came out of a chunk. */
static inline backtrace *
backtrace_of(const mprof_event *event)
{
    return (backtrace *)((char *)event->frames - offsetof(backtrace, frames));
}

#endif
