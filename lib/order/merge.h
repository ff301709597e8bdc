/* Merges the threads' chunks by time, in runs of events, with one chunk of each in memory. */
#ifndef ORDER_MERGE_H
#define ORDER_MERGE_H

#include "lib/order/feed.h"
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

/* The feed must load the sorted index's buffers in its order, as index_skip() picks them. */
merge *merge_new(const buffer_index *index, decode_mode mode, feed *f, budget *b);
void merge_free(merge *m);

/* False at the end. With the last run of a chunk, the chunk is the caller's to recycle. */
bool merge_next(merge *m, run *r);
size_t merge_open_chunks(const merge *m);

#endif
