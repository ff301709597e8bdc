/* Threads that allocate at once take turns at almost every event, which makes a run of each. A
 * braid is a stretch of time with nothing but their allocations, as one run for each thread. */
#ifndef ORDER_BRAID_H
#define ORDER_BRAID_H

#include "lib/order/merge.h"

enum { MOST_STRANDS = 16, BRAID_SIZE = 256 };

/* No strand ends its chunk, and no gap comes before one. So each record makes one event. */
typedef struct {
    size_t count;
    run strands[MOST_STRANDS]; /* in file order, which breaks ties */
} braid;

/* False unless a braid comes next. It has up to BRAID_SIZE records. */
bool merge_next_braid(merge *m, braid *b);

/* Puts the strands' events, which lie one strand after another, in time order. */
void braid_weave(const braid *b, const mprof_event *of_strands, mprof_event *woven);

#endif
