#include "lib/analysis/gc/triggers.h"

#include <glib.h>

enum {
    /* Copying this much takes about as long as a collection that copies nothing. */
    MANY_SURVIVING_BYTES = 100000,
    /* Less than this between two collections fills no heap. */
    MANY_ALLOCATED_BYTES = 100000,
    /* SGen's nursery is a power of two, and aligned to it: the second by default, and the first on
       phones. */
    SMALLEST_NURSERY = 512 << 10,
    USUAL_NURSERY = 4 << 20
};

/* Pinned objects and the threads' unused buffers can leave much of it empty, but little of its end.
 */
static bool
fills_nursery(uint64_t bytes, address_span used)
{
    uint64_t size = SMALLEST_NURSERY;
    while (size < bytes && size <= UINT32_MAX)
        size *= 2;
    return bytes >= size - size / 8 ||
           (bytes && -used.end % SMALLEST_NURSERY < SMALLEST_NURSERY / 8);
}

/* For one that does not seem full. Objects that lie far apart may have found no place in it. */
static bool
had_room(uint64_t bytes, address_span used)
{
    return bytes < SMALLEST_NURSERY / 8 || (used.end - used.start) / 2 <= bytes;
}

static pause_cause
cause_without_trigger(const mprof_summary *s, const run_up *before)
{
    return shows_nursery(s) && had_room(before->bytes.young, before->used) ? CAUSE_LIKELY_FORCED
                                                                           : CAUSE_UNKNOWN;
}

/* Few programs force a minor collection, so half the usual nursery passes for a full one. */
static pause_cause
cause_of_minor(const mprof_summary *s, const run_up *before)
{
    uint64_t bytes = before->bytes.young + (shows_nursery(s) ? 0 : before->bytes.large);
    if (!s->calls && bytes < USUAL_NURSERY / 2 && !fills_nursery(bytes, before->used))
        return cause_without_trigger(s, before);
    if (before->bytes.survived >= MANY_SURVIVING_BYTES)
        return CAUSE_SURVIVORS;
    return bytes >= MANY_ALLOCATED_BYTES ? CAUSE_ALLOCATION : CAUSE_UNKNOWN;
}

/* It takes a full nursery or a large allocation, once the old generation has grown by about four
 * nurseries. The last minor collection shows how large one is. */
static pause_cause
cause_of_major(const mprof_summary *s, const run_up *before)
{
    const heap_intake *bytes = &before->bytes;
    uint64_t least = MAX(before->last_minor, SMALLEST_NURSERY),
             nursery = before->last_minor ? least : USUAL_NURSERY;
    uint64_t growth = bytes->large + bytes->survived;
    bool is_full = fills_nursery(bytes->young, before->used) && bytes->young >= nursery / 4 * 3;
    if (!s->calls && !is_full && (bytes->large < (uint64_t)2 * SMALLEST_NURSERY || growth < least))
        return cause_without_trigger(s, before);
    if (growth < 2 * (s->calls ? SMALLEST_NURSERY : nursery))
        return CAUSE_UNKNOWN;
    return bytes->large > bytes->survived ? CAUSE_LARGE_OBJECTS : CAUSE_SURVIVORS;
}

/* A log with calls would have shown a forcer. */
pause_cause
cause_of_pause(const mprof_summary *s, bool is_major, const run_up *before)
{
    if (!s->allocations)
        return CAUSE_UNKNOWN;
    return is_major ? cause_of_major(s, before) : cause_of_minor(s, before);
}
