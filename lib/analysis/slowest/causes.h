/* What a slow call did that the method's other calls do not. */
#ifndef ANALYSIS_SLOWEST_CAUSES_H
#define ANALYSIS_SLOWEST_CAUSES_H

#include "lib/analysis/slowest/durations.h"
#include "lib/support/intmap.h"

/* A place below the method, or for pauses and compiling none. A branch is a callee that most calls
 * do without, but that is called often enough to have a typical time of its own. */
typedef struct {
    uint32_t callee; /* on the way there: the innermost branch, or else the method's own; or 0 */
    uint32_t method;
    uint32_t branch; /* the number of that branch's place; or 0 */
    uint64_t visits; /* the calls that come this way; 0 if too few to have a typical time */
    bool is_rare;    /* most of the calls that reach its caller do not come here */
    bool takes_callees;
    uint64_t running[2], waiting[2]; /* in all calls: here, and with the places below */
} place;

typedef struct {
    const place *where; /* or NULL */
    uint32_t metric;
    bool is_spread;
    uint64_t time, excess;
    uint64_t lock_wait; /* of its time */
} cause;

enum { CAUSES_OF_A_CALL = 2 * PARTS_OF_A_CALL }; /* each part, and its branch */

/* All of one method's calls. */
typedef struct {
    budget *budget;
    const mprof_log *log;
    uint64_t calls, time, error, collecting, compiling;
    VECTOR(place) places;
    intmap numbers;          /* of the places, from 1 */
    uint32_t *place_of_path; /* 0 outside the method */
} baseline;

/* False if there is no memory; clear it either way. */
bool baseline_build(baseline *b, budget *memory, const mprof_profile *profile, uint32_t method);
void baseline_clear(baseline *b);

/* Gives what explains the call's excess over the median, the most first, and returns their number.
 */
size_t find_causes(const baseline *b, const durations *all, const slow_call *call, uint64_t excess,
                   cause causes[CAUSES_OF_A_CALL]);

#endif
