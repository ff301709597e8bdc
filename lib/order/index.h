/* Where each buffer is, and when a merge by time must load it. */
#ifndef ORDER_INDEX_H
#define ORDER_INDEX_H

#include "lib/decode/buffer.h"
#include "lib/support/intmap.h"

typedef struct {
    uint64_t stored_at;
    uint32_t gaps_before, size : 31; /* as in a chunk_place */
    uint32_t concerns_nursery : 1;   /* it has more than calls and the old objects of a heap shot */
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
/* The first entry from that place on that a pass must load, or the number of entries. A pass
 * without calls is the look-ahead for the nursery. */
size_t index_skip(const buffer_index *index, size_t place, decode_mode mode);
void index_clear(buffer_index *index, budget *b);

#endif
