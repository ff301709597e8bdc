#include "lib/order/index.h"

#include <glib.h>

/* A thread's calls and objects are in time order, so of those only the last can be the latest. */
static int64_t
latest_time(const chunk *c)
{
    int64_t latest = INT64_MIN;
    for (size_t i = c->records.count; i--;) {
        latest = MAX(latest, record_time(&c->records.items[i]));
        if (kind_keeps_order(record_kind(&c->records.items[i])))
            break;
    }
    return latest;
}

static bool
concerns_nursery(const chunk *c)
{
    if (c->events.count || c->totals[MPROF_EVENT_ALLOCATION].events)
        return true;
    for (size_t i = 0; i < c->objects.count; i++)
        if (!c->objects.items[i].generation)
            return true;
    return false;
}

size_t
index_skip(const buffer_index *index, size_t place, decode_mode mode)
{
    while (mode == DECODE_WITHOUT_CALLS && place < index->entries.count &&
           !index->entries.items[place].concerns_nursery)
        place++;
    return place;
}

void
index_add(buffer_index *index, const chunk *c, budget *b)
{
    if (!c->records.count)
        return;
    uint32_t thread = intmap_number(b, &index->threads, c->thread_id);
    if (!thread || (thread > index->latest.count && !vector_push(b, &index->latest, INT64_MIN)))
        return;
    int64_t *latest = &index->latest.items[thread - 1];
    int64_t due = MAX(*latest, record_time(&c->records.items[0]));
    int64_t own_latest = latest_time(c);
    *latest = MAX(due, own_latest);
    (void)vector_push(b, &index->entries,
                      (index_entry){c->place.stored_at, c->place.gaps_before,
                                    c->place.size & INT32_MAX, concerns_nursery(c), due});
}

static int
compare_due(const void *left, const void *right, void *unused)
{
    (void)unused;
    return COMPARE(((const index_entry *)left)->due, ((const index_entry *)right)->due);
}

void
index_sort(buffer_index *index)
{
    vector_sort(&index->entries, compare_due, NULL);
}

void
index_clear(buffer_index *index, budget *b)
{
    vector_clear(b, &index->entries);
    vector_clear(b, &index->latest);
    intmap_clear(b, &index->threads);
}
