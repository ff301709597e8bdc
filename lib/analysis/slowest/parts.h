/* Where the open calls of a thread have spent their time so far, in bounded room. */
#ifndef ANALYSIS_SLOWEST_PARTS_H
#define ANALYSIS_SLOWEST_PARTS_H

#include "lib/support/vector.h"

#include <stdint.h>

enum { PARTS_OF_A_CALL = 12, MOST_OPEN_PARTS = 200 };

/* A path's own time, or for a short call also its callees'. Pauses and compiling have no path. */
typedef struct {
    int64_t time; /* less the probes, so noise can take it under 0 while the call is open */
    uint32_t path;
    uint16_t metric; /* running, waiting, collecting or compiling */
    bool is_spread;  /* the sum of many small parts, at or below the path */
} call_part;

/* The innermost call's come last. */
typedef VECTOR(call_part) part_stack;

/* By path: where each of its four kinds of part may be, among a call's. Any values will do. */
typedef struct {
    uint8_t of_kind[4];
} part_places;
typedef VECTOR(part_places) part_finder;

/* Leaves the innermost call, which has that count of parts and that path, no more than the most.
 * It loses no time. */
void parts_fold(part_stack *stack, uint32_t *count, size_t most, uint32_t path,
                part_finder *finder);

#endif
