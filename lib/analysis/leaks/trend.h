/* Tells growth that goes on from growth that has ended. docs/analyses.md states the rules. */
#ifndef ANALYSIS_LEAKS_TREND_H
#define ANALYSIS_LEAKS_TREND_H

#include <stdbool.h>
#include <stdint.h>

/* A suspect in one heap shot. */
typedef struct {
    int64_t time;
    int64_t bytes;
    uint64_t allocations; /* of the whole program so far; 0 throughout if they are not logged */
} trend_point;

typedef enum {
    TREND_TOO_FEW_SHOTS,
    TREND_FLAT_BRIEFLY, /* no longer than it may pause */
    TREND_FLAT_WHILE_IDLE,
    TREND_FLAT_PERHAPS_IDLE, /* allocations are not logged */
    TREND_GROWING,
    TREND_LEVELLED
} trend_kind;

typedef struct {
    trend_kind kind;
    uint32_t since; /* the point from which it is flat */
} trend;

/* Takes two points or more. `by_doubling` is for arrays that grow larger, but no more. */
trend trend_of(const trend_point *points, uint32_t count, bool by_doubling);

#endif
