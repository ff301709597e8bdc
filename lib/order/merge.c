#include "lib/order/merge.h"

#include <glib.h>

enum { STRIDE = 64 };

/* The offset breaks ties, which keeps each thread's own order and makes the result repeatable. */
typedef struct {
    int64_t time;
    uint64_t offset;
} position;

typedef struct {
    position next;
    chunk *chunk;
    const record *at;
} open_chunk;

struct merge {
    const buffer_index *index;
    feed *feed;
    budget *budget;
    decode_mode mode;
    size_t loaded;
    VECTOR(open_chunk) heap;
    bool has_passed_gap;
    size_t recent_strands; /* of the last braid */
};

static bool
precedes(position left, position right)
{
    return left.time < right.time || (left.time == right.time && left.offset < right.offset);
}

static void
sift_up(open_chunk *heap, size_t at)
{
    open_chunk moving = heap[at];
    for (; at && precedes(moving.next, heap[(at - 1) / 2].next); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = moving;
}

static void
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

static position
next_to_load(const merge *m)
{
    if (m->loaded == m->index->entries.count)
        return (position){INT64_MAX, UINT64_MAX};
    const index_entry *entry = &m->index->entries.items[m->loaded];
    return (position){entry->due, entry->stored_at};
}

static bool
load_due_chunks(merge *m)
{
    while (!m->heap.count || precedes(next_to_load(m), m->heap.items[0].next)) {
        chunk *c = feed_next(m->feed);
        if (!c)
            return false;
        m->loaded = index_skip(m->index, m->loaded + 1, m->mode);
        m->has_passed_gap |= c->place.gaps_before != 0;
        const record *first = c->records.items;
        if (c->records.count &&
            vector_push(m->budget, &m->heap,
                        (open_chunk){{record_time(first), c->place.stored_at}, c, first}))
            sift_up(m->heap.items, m->heap.count - 1);
        else
            feed_recycle(m->feed, c);
    }
    return true;
}

bool
merge_next(merge *m, run *r)
{
    if (!load_due_chunks(m))
        return false;
    open_chunk *top = m->heap.items;
    position rival = next_to_load(m);
    for (size_t child = 1; child <= 2 && child < m->heap.count; child++)
        if (precedes(top[child].next, rival))
            rival = top[child].next;
    int64_t last_time = top->next.offset < rival.offset ? rival.time : rival.time - 1;

    const record *at = top->at + 1, *end = top->chunk->records.items + top->chunk->records.count;
    /* A thread's calls and objects are in time order, and the kinds that are not come only late. */
    while (at < end && record_time(at) <= last_time) {
        bool leaps = end - at > STRIDE && kind_keeps_order(record_kind(at + STRIDE)) &&
                     record_time(at + STRIDE) <= last_time;
        at += leaps ? STRIDE : 1;
    }
    *r = (run){top->chunk, top->at, at};
    if (at == end) {
        *top = m->heap.items[--m->heap.count];
    } else {
        top->at = at;
        top->next.time = record_time(at);
    }
    sift_down(top, m->heap.count);
    return true;
}

static position
position_of(const run *strand, const record *r)
{
    return (position){record_time(r), strand->chunk->place.stored_at};
}

/* Takes the top chunk off the heap, and lowers the bound to where its allocations stop. */
static run
take_strand(merge *m, size_t most, position *bound)
{
    open_chunk *top = m->heap.items;
    run strand = {top->chunk, top->at, top->at};
    const record *last = strand.chunk->records.items + strand.chunk->records.count - 1;
    int64_t time = top->next.time;
    for (last = strand.at + MIN((size_t)(last - strand.at), most);
         strand.end < last && record_kind(strand.end) == MPROF_EVENT_ALLOCATION &&
         record_time(strand.end) >= time && time <= bound->time;
         strand.end++)
        time = record_time(strand.end);
    position stop = {MAX(time, record_time(strand.end)), top->next.offset};
    if (precedes(stop, *bound))
        *bound = stop;
    *top = m->heap.items[--m->heap.count];
    sift_down(top, m->heap.count);
    return strand;
}

/* Cuts the strand at the bound, and puts the rest of its chunk back. */
static void
finish_strand(merge *m, run strand, position bound, braid *b)
{
    while (strand.end > strand.at && !precedes(position_of(&strand, strand.end - 1), bound))
        strand.end--;
    m->heap.items[m->heap.count] =
        (open_chunk){position_of(&strand, strand.end), strand.chunk, strand.end};
    sift_up(m->heap.items, m->heap.count++);
    if (strand.end == strand.at)
        return;
    size_t place = b->count++;
    for (; place && b->strands[place - 1].chunk->place.stored_at > strand.chunk->place.stored_at;
         place--)
        b->strands[place] = b->strands[place - 1];
    b->strands[place] = strand;
}

bool
merge_next_braid(merge *m, braid *b)
{
    if (!load_due_chunks(m) || m->has_passed_gap)
        return false;
    position bound = next_to_load(m);
    run taken[MOST_STRANDS];
    size_t count = 0, room = BRAID_SIZE, share = BRAID_SIZE / (MAX(m->recent_strands, 2) + 1);
    for (; count < MOST_STRANDS && m->heap.count && precedes(m->heap.items[0].next, bound);
         count++) {
        taken[count] = take_strand(m, MIN(share, room), &bound);
        room -= (size_t)(taken[count].end - taken[count].at);
    }
    if (m->heap.count && precedes(m->heap.items[0].next, bound))
        bound = m->heap.items[0].next;
    b->count = 0;
    for (size_t i = 0; i < count; i++)
        finish_strand(m, taken[i], bound, b);
    m->recent_strands = count;
    return b->count != 0;
}

size_t
merge_open_chunks(const merge *m)
{
    return m->heap.count;
}

merge *
merge_new(const buffer_index *index, decode_mode mode, feed *f, budget *b)
{
    merge *m = g_new(merge, 1);
    *m = (merge){
        .index = index, .feed = f, .budget = b, .mode = mode, .loaded = index_skip(index, 0, mode)};
    return m;
}

void
merge_free(merge *m)
{
    if (!m)
        return;
    for (size_t i = 0; i < m->heap.count; i++)
        chunk_free(m->heap.items[i].chunk);
    vector_clear(m->budget, &m->heap);
    g_free(m);
}
