/* What a slow call did that the method's other calls do not. */
#ifndef ANALYSIS_SLOWEST_CAUSES_H
#define ANALYSIS_SLOWEST_CAUSES_H

#include "lib/analysis/slowest/durations.h"
#include "lib/support/intmap.h"

/* A place below the method, or for pauses and compiling none. */
typedef struct {
    uint32_t callee; /* of the method itself, on the way there; or 0 for its own code */
    uint32_t method;
    bool is_rare; /* most calls do not come here */
    bool takes_callees;
    uint64_t running[2], waiting[2]; /* in all calls: here, and with the places below */
} place;

typedef struct {
    const place *where; /* or NULL */
    uint32_t metric;
    bool is_spread;
    uint64_t time, typical;
} cause;

/* All of one method's calls. */
typedef struct {
    budget *budget;
    uint64_t calls, time, error, collecting, compiling;
    VECTOR(place) places;
    intmap numbers;          /* of the places, from 1 */
    uint32_t *place_of_path; /* 0 outside the method */
} baseline;

/* False if there is no memory; clear it either way. */
bool baseline_build(baseline *b, budget *memory, const mprof_profile *profile, uint32_t method);
void baseline_clear(baseline *b);

/* Gives those that took longer than is typical, by the most first, and returns their number. */
size_t find_causes(const baseline *b, const durations *all, const slow_call *call,
                   cause causes[PARTS_OF_A_CALL]);

#endif
