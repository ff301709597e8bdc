#include "lib/analysis/gc/triggers.h"

enum {
    /* Copying this much takes about as long as a collection that copies nothing. */
    MANY_SURVIVING_BYTES = 100000,
    /* Less than this between two collections fills no heap. */
    MANY_ALLOCATED_BYTES = 100000,
    /* SGen's nursery is a power of two, and aligned to it: the second by default, and the first on
       phones. */
    SMALLEST_NURSERY = 512 << 10,
    USUAL_NURSERY = 4 << 20,
    /* The old generation may grow by four nurseries at least before it is collected. */
    SMALLEST_ALLOWANCE = 4 * SMALLEST_NURSERY,
    USUAL_ALLOWANCE = 4 * USUAL_NURSERY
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

/* SGen collects when the nursery is full, and the whole heap also at a large allocation. */
pause_cause
cause_of_pause(const mprof_summary *s, bool is_major, heap_intake before, address_span used)
{
    if (!s->allocations)
        return CAUSE_UNKNOWN;
    /* Calls would have shown a forcer. Few programs force a minor collection. */
    bool is_prompted = s->calls || fills_nursery(before.young, used) ||
                       (!is_major && before.young >= USUAL_NURSERY / 2);
    /* A log without moves may be Boehm's, which has no nursery. */
    if (!is_prompted && (!is_major || before.large < SMALLEST_ALLOWANCE / 2))
        return s->moves && had_room(before.young, used) ? CAUSE_LIKELY_FORCED : CAUSE_UNKNOWN;
    if (!is_major && before.survived >= MANY_SURVIVING_BYTES)
        return CAUSE_SURVIVORS;
    if (!is_major)
        return before.young >= MANY_ALLOCATED_BYTES ? CAUSE_ALLOCATION : CAUSE_UNKNOWN;
    if (before.large + before.survived < (is_prompted ? SMALLEST_ALLOWANCE : USUAL_ALLOWANCE) / 2)
        return CAUSE_UNKNOWN;
    return before.large > before.survived ? CAUSE_LARGE_OBJECTS : CAUSE_SURVIVORS;
}
