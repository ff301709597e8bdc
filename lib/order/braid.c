#include "lib/order/braid.h"

#include "lib/order/merge_state.h"

_Static_assert(BRAID_SIZE <= 256, "an event's place fits in the low byte of its key");

static position
position_of(const run *strand, const record *r)
{
    return (position){record_time(r), strand->chunk->place.number};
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
    position stop = {MAX(time, record_time(strand.end)), top->next.number};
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
    for (; place && b->strands[place - 1].chunk->place.number > strand.chunk->place.number; place--)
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

/* Merges keys into those that are sorted, from the back. Nothing can foresee whose turn it is, so
 * no branch depends on that. Both lists have the lowest key before their first. */
static void
merge_keys(int64_t *sorted, size_t sorted_count, const int64_t *added, size_t added_count)
{
    const int64_t *left = sorted + sorted_count, *right = added + added_count;
    for (int64_t *out = sorted + sorted_count + added_count; right > added; out--) {
        /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): left stops there */
        bool takes_left = *left > *right;
        *out = MAX(*left, *right);
        left -= takes_left;
        right -= !takes_left;
    }
}

void
braid_weave(const braid *b, const mprof_event *of_strands, mprof_event *woven)
{
    int64_t sorted[BRAID_SIZE + 1], added[BRAID_SIZE + 1];
    size_t count = 0;
    sorted[0] = added[0] = INT64_MIN;
    for (const run *strand = b->strands; strand < b->strands + b->count; strand++) {
        size_t length = (size_t)(strand->end - strand->at);
        int64_t *keys = count ? added : sorted;
        for (size_t i = 0; i < length; i++)
            keys[i + 1] = (int64_t)(strand->at[i].stamp >> 8 << 8 | (count + i));
        if (count)
            merge_keys(sorted, count, added, length);
        count += length;
    }
    for (size_t i = 0; i < count; i++)
        woven[i] = of_strands[(uint8_t)sorted[i + 1]];
}
