#include "lib/order/merge_state.h"

enum { STRIDE = 64 };

bool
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
