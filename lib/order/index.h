/* Where each buffer is, and when a merge by time must load it. */
#ifndef ORDER_INDEX_H
#define ORDER_INDEX_H

#include "lib/decode/buffer.h"
#include "lib/support/intmap.h"

typedef struct {
    uint64_t stored_at;
    uint32_t size, gaps_before, number; /* as in a chunk_place */
    int32_t wraps;
    int64_t period;
    /* Its first event's time, but never before the end of its thread's previous buffer. */
    int64_t due;
} index_entry;

typedef struct {
    VECTOR(index_entry) entries;
    intmap threads; /* a thread's id, to one more than its place in latest */
    VECTOR(int64_t) latest;
} buffer_index;

/* Takes decoded chunks in file order. */
void index_add(buffer_index *index, const chunk *c, budget *b);
/* By due time, then offset. */
void index_sort(buffer_index *index);
void index_clear(buffer_index *index, budget *b);

#endif
