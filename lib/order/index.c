#include "lib/order/index.h"

#include <glib.h>

/* With the events that keep no order, after the last that does. */
static int64_t
latest_time(const chunk *c)
{
    int64_t latest = c->end;
    for (size_t i = c->records.count; i--;) {
        latest = MAX(latest, record_time(&c->records.items[i]));
        if (kind_keeps_order(record_kind(&c->records.items[i])))
            break;
    }
    return latest;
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
    int64_t due = MAX(*latest, c->first_time);
    int64_t own_latest = latest_time(c);
    *latest = MAX(due, own_latest);
    (void)vector_push(b, &index->entries,
                      (index_entry){c->place.stored_at, c->place.size, c->place.gaps_before,
                                    c->place.number, c->place.wraps, c->place.period, due});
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
