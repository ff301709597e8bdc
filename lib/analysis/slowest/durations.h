/* What the slowest analysis gathers: how long each method's calls take, and where its slowest
 * spent their time. All times are the program's, as in a profile. */
#ifndef ANALYSIS_SLOWEST_DURATIONS_H
#define ANALYSIS_SLOWEST_DURATIONS_H

#include "lib/analysis/gathering.h"
#include "lib/analysis/slowest/histogram.h"
#include "lib/analysis/slowest/parts.h"

enum { SLOW_CALLS = 10 };

typedef struct {
    uint64_t time;
    int64_t start, end;
    uint32_t path, thread;
    call_part parts[PARTS_OF_A_CALL]; /* and then zeros */
} slow_call;

/* Of the calls that lie in the window and were seen to return. Recursion counts once. */
typedef struct {
    uint64_t calls, shortest;
    int64_t to_beat;           /* the time of the last slow call, or -1 until there are enough */
    VECTOR(slow_call) slowest; /* the slowest first; none if the filters hide the method */
    uint64_t buckets[BUCKETS];
} method_durations;

typedef struct {
    VECTOR(method_durations *) by_method; /* NULL without calls */
} durations;

/* Its state is a durations. */
extern const gatherer duration_gatherer;

/* Exact among the slowest calls, and otherwise a bucket's middle. */
uint64_t durations_percentile(const method_durations *m, unsigned percent);

#endif
