#include "lib/order/interleave.h"

#include <glib.h>

_Static_assert(MOST_PARALLEL_RECORDS <= 256, "an event's place fits in the low byte of its key");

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
interleave_events(const parallel_runs *parallel, const mprof_event *by_run, mprof_event *by_time)
{
    int64_t sorted[MOST_PARALLEL_RECORDS + 1], added[MOST_PARALLEL_RECORDS + 1];
    size_t count = 0;
    sorted[0] = added[0] = INT64_MIN;
    for (const run *r = parallel->runs; r < parallel->runs + parallel->count; r++) {
        size_t length = (size_t)(r->end - r->at);
        int64_t *keys = count ? added : sorted;
        for (size_t i = 0; i < length; i++)
            keys[i + 1] = (int64_t)(r->at[i].stamp >> 8 << 8 | (count + i));
        if (count)
            merge_keys(sorted, count, added, length);
        count += length;
    }
    for (size_t i = 0; i < count; i++)
        by_time[i] = by_run[(uint8_t)sorted[i + 1]];
}
