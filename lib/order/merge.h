/* Merges the threads' chunks by time, in runs of events, with one chunk of each in memory. */
#ifndef ORDER_MERGE_H
#define ORDER_MERGE_H

#include "lib/order/index.h"

/* Consecutive records of one chunk. */
typedef struct {
    chunk *chunk;
    const record *at, *end;
} run;

static inline bool
run_ends_chunk(const run *r)
{
    return r->end == r->chunk->records.items + r->chunk->records.count;
}

enum { MOST_PARALLEL_RUNS = 16, MOST_PARALLEL_RECORDS = 256 };

/* Threads that allocate at once take turns at almost every record. These are all the records of a
 * span of time that has only their allocations, as one run for each thread. None ends its chunk. */
typedef struct {
    size_t count;
    run runs[MOST_PARALLEL_RUNS]; /* in the order that breaks ties */
} parallel_runs;

typedef struct merge merge;

/* Gives the sorted index's buffers in its order, decoded; or NULL. */
typedef chunk *(*chunk_source)(void *user);

merge *merge_new(const buffer_index *index, chunk_source next_chunk, void *user, budget *b);
void merge_free(merge *m);

/* False at the end. With the last run of a chunk, the chunk is the caller's to free. */
bool merge_next(merge *m, run *r);
/* False unless such a span comes next. */
bool merge_next_parallel(merge *m, parallel_runs *found);

#endif
