/* How long one method's calls take, and where its slowest spent their time. All times are the
 * program's, as in a profile. */
#ifndef ANALYSIS_SLOWEST_METHOD_DURATIONS_H
#define ANALYSIS_SLOWEST_METHOD_DURATIONS_H

#include "lib/analysis/slowest/histogram.h"
#include "lib/analysis/slowest/parts.h"

enum { SLOW_CALLS = 10 };

typedef struct {
    uint64_t time;
    int64_t start, end;
    uint32_t path, thread, thread_number;
    uint32_t first_part; /* in a list that all methods share */
    uint16_t part_count, part_room;
    bool is_unfinished;
} slow_call;

/* Of the calls that lie in the window and were seen to return. Recursion counts once. */
typedef struct {
    uint64_t shortest;
    uint64_t usual_times;      /* this many, from the shortest on, need only be counted */
    VECTOR(uint64_t) buckets;  /* up to the longest call's */
    VECTOR(slow_call) slowest; /* the slowest first; none if the filters hide it */
    slow_call unfinished;      /* the longest that never returned; its path is 0 if there is none */
} method_durations;

static inline bool
durations_is_usual(const method_durations *m, uint64_t time)
{
    return time - m->shortest < m->usual_times;
}

/* Whether a call that has just ended is among the slowest so far. */
bool durations_is_slow(const method_durations *m, const slow_call *call);
/* Gives its place, which has the room for parts of the call that it displaced; or NULL. */
slow_call *durations_keep(method_durations *m, budget *b, slow_call call);
/* Every call that returns, after it was kept if it is slow. */
void durations_count(method_durations *m, budget *b, uint64_t time);
void durations_clear(method_durations *m, budget *b);

uint64_t durations_calls(const method_durations *m);
/* Exact among the slowest calls, and otherwise a bucket's middle. */
uint64_t durations_percentile(const method_durations *m, unsigned percent);

#endif
