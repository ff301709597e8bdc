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
    size_t parallel_count; /* of the last runs that were taken together */
    VECTOR(open_chunk) heap;
};

static bool
precedes(position left, position right)
{
    return left.time < right.time || (left.time == right.time && left.number < right.number);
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
    return (position){entry->due, entry->number};
}

/* Until the heap's top is the next record of all. False at the end. */
static bool
load_due_chunks(merge *m)
{
    while (!m->heap.count || precedes(next_to_load(m), m->heap.items[0].next)) {
        chunk *c = m->next_chunk(m->user);
        if (!c)
            return false;
        m->loaded++;

        const record *first = c->records.items;
        if (c->records.count &&
            vector_push(m->budget, &m->heap,
                        (open_chunk){{record_time(first), c->place.number}, c, first}))
            sift_up(m->heap.items, m->heap.count - 1);
        else
            chunk_free(c);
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
    int64_t last_time = top->next.number < rival.number ? rival.time : rival.time - 1;

    const record *at = top->at + 1, *end = top->chunk->records.items + top->chunk->records.count;
    while (at < end && record_time(at) <= last_time)
        at++;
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
position_in(const run *r, const record *at)
{
    return (position){record_time(at), r->chunk->place.number};
}

/* Takes the top chunk off the heap, and lowers the bound to where its allocations stop. */
static run
pop_allocations(merge *m, size_t most, position *bound)
{
    open_chunk *top = m->heap.items;
    run r = {top->chunk, top->at, top->at};
    const record *last = r.chunk->records.items + r.chunk->records.count - 1;
    int64_t time = top->next.time;
    for (last = r.at + MIN((size_t)(last - r.at), most);
         r.end < last && record_kind(r.end) == MPROF_EVENT_ALLOCATION &&
         record_time(r.end) >= time && time <= bound->time;
         r.end++)
        time = record_time(r.end);
    position stop = {MAX(time, record_time(r.end)), top->next.number};
    if (precedes(stop, *bound))
        *bound = stop;
    *top = m->heap.items[--m->heap.count];
    sift_down(top, m->heap.count);
    return r;
}

/* Cuts the run at the bound, and puts the rest of its chunk back. */
static void
keep_until(merge *m, run r, position bound, parallel_runs *found)
{
    while (r.end > r.at && !precedes(position_in(&r, r.end - 1), bound))
        r.end--;
    m->heap.items[m->heap.count] = (open_chunk){position_in(&r, r.end), r.chunk, r.end};
    sift_up(m->heap.items, m->heap.count++);
    if (r.end == r.at)
        return;
    size_t place = found->count++;
    for (; place && found->runs[place - 1].chunk->place.number > r.chunk->place.number; place--)
        found->runs[place] = found->runs[place - 1];
    found->runs[place] = r;
}

bool
merge_next_parallel(merge *m, parallel_runs *found)
{
    if (!load_due_chunks(m))
        return false;
    position bound = next_to_load(m);
    run taken[MOST_PARALLEL_RUNS];
    size_t count = 0, room = MOST_PARALLEL_RECORDS, share = room / MAX(m->parallel_count, 2);
    while (count < MOST_PARALLEL_RUNS && m->heap.count && precedes(m->heap.items[0].next, bound)) {
        run r = taken[count++] = pop_allocations(m, MIN(share, room), &bound);
        room -= (size_t)(r.end - r.at);
    }
    if (m->heap.count && precedes(m->heap.items[0].next, bound))
        bound = m->heap.items[0].next;
    found->count = 0;
    for (size_t i = 0; i < count; i++)
        keep_until(m, taken[i], bound, found);
    m->parallel_count = count;
    return found->count != 0;
}

merge *
merge_new(const buffer_index *index, chunk_source next_chunk, void *user, budget *b)
{
    merge *m = g_new(merge, 1);
    *m = (merge){.index = index, .next_chunk = next_chunk, .user = user, .budget = b};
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
