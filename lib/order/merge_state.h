/* A merge's heap of open chunks, which runs and braids are both taken from. */
#ifndef ORDER_MERGE_STATE_H
#define ORDER_MERGE_STATE_H

#include "lib/order/merge.h"

#include <glib.h>

/* The buffer's number breaks ties, which keeps each thread's own order and makes the result
 * repeatable. */
typedef struct {
    int64_t time;
    uint64_t number;
} position;

typedef struct {
    position next;
    chunk *chunk;
    const record *at;
} open_chunk;

struct merge {
    const buffer_index *index;
    chunk_source next_chunk;
    void *user;
    budget *budget;
    size_t loaded;
    VECTOR(open_chunk) heap;
    bool has_passed_gap;
    size_t recent_strands; /* of the last braid */
};

/* Until the heap's top is the next record of all. False at the end. */
bool load_due_chunks(merge *m);

static inline bool
precedes(position left, position right)
{
    return left.time < right.time || (left.time == right.time && left.number < right.number);
}

static inline void
sift_up(open_chunk *heap, size_t at)
{
    open_chunk moving = heap[at];
    for (; at && precedes(moving.next, heap[(at - 1) / 2].next); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = moving;
}

static inline void
sift_down(open_chunk *heap, size_t count)
{
    open_chunk moving = heap[0];
    size_t at = 0;
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        if (child + 1 < count && precedes(heap[child + 1].next, heap[child].next))
            child++;
        if (!precedes(heap[child].next, moving.next))
            break;
        heap[at] = heap[child];
    }
    heap[at] = moving;
}

static inline position
next_to_load(const merge *m)
{
    if (m->loaded == m->index->entries.count)
        return (position){INT64_MAX, UINT64_MAX};
    const index_entry *entry = &m->index->entries.items[m->loaded];
    return (position){entry->due, entry->number};
}

#endif
