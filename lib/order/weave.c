#include "lib/order/weave.h"

#include <glib.h>

_Static_assert(BRAID_SIZE <= 256, "an event's place fits in the low byte of its key");

/* Merges keys into those that are sorted, from the back. Nothing can foresee whose turn it is, so
 * no branch depends on that. Both lists have the lowest key before their first. */
static void
merge_keys(int64_t *sorted, size_t sorted_count, const int64_t *added, size_t added_count)
{
    const int64_t *left = sorted + sorted_count, *right = added + added_count;
    for (int64_t *out = sorted + sorted_count + added_count; right > added; out--) {
        bool takes_left = *left > *right;
        *out = MAX(*left, *right);
        left -= takes_left;
        right -= !takes_left;
    }
}

void
weave(const braid *b, const mprof_event *of_strands, mprof_event *woven)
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
