/* Follows the log's clock through the first pass: it undoes wraps, and reports other steps back.
 * docs/mlpd-format.md has the method. */
#ifndef ORDER_CLOCK_H
#define ORDER_CLOCK_H

#include "lib/decode/chunk.h"
#include "lib/input/damage.h"
#include "lib/support/intmap.h"

enum { CLOCK_READINGS = 32 };

typedef struct {
    int64_t previous_end, latest;
} thread_clock;

/* Start with the first three. */
typedef struct {
    const layout *layout;
    budget *budget;
    damage_record *damage;

    /* The loader reads these on any thread, for its guess at a chunk's place. */
    _Atomic int64_t period; /* 0 until the clock has wrapped */
    _Atomic int32_t wraps;

    bool period_is_estimate, has_stepped_back;
    unsigned failed_searches;
    int64_t latest;
    intmap numbers; /* of the threads' ids */
    VECTOR(thread_clock) threads;
    int64_t readings[CLOCK_READINGS]; /* recent ones, from before the first wrap */
    size_t reading_count;
} log_clock;

/* Each takes the decoded chunks in order. */
/* False if it has corrected the chunk's place: decode it again, and ask again. */
bool clock_confirms_place(log_clock *clock, chunk *c);
/* False if the chunk's thread goes back in time. */
bool clock_advance(log_clock *clock, const chunk *c);

void clock_clear(log_clock *clock);

#endif
