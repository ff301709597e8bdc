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

typedef struct merge merge;

/* Gives the sorted index's buffers in its order, decoded; or NULL. */
typedef chunk *(*chunk_source)(void *user);

merge *merge_new(const buffer_index *index, chunk_source next_chunk, void *user, budget *b);
void merge_free(merge *m);

/* False at the end. With the last run of a chunk, the chunk is the caller's to free. */
bool merge_next(merge *m, run *r);

#endif
