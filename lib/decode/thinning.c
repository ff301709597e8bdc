/* Drops the calls of a series that a pass does not need. This runs on the decoding threads, and
 * spares the reader's own thread, which sets the pace. */
#include "lib/decode/calls.h"

/* Keeps the calls of methods that are new to the buffer, and the series' two ends for their
 * times. */
static record *
keep_distinct_methods(decoder *d, record *first, const record *end)
{
    if (end - first < 3)
        return first + (end - first);
    if (!d->has_seen_methods)
        memset(d->seen_methods, 0, SEEN_METHOD_SLOTS * sizeof *d->seen_methods);
    d->has_seen_methods = true;
    _Static_assert(SEEN_METHOD_SLOTS == 1 << (64 - 54), "the hash fits");
    uint64_t *seen = d->seen_methods;
    record *kept = first + 1;
    for (const record *r = first + 1; r < end - 1; r++) {
        uint64_t method = r->operand, *slot = &seen[method * 0x9e3779b97f4a7c15U >> 54];
        if (G_UNLIKELY(*slot != ~method)) {
            *slot = ~method;
            *kept++ = *r;
        }
    }
    *kept = end[-1];
    return kept + 1;
}

/* Nothing can foresee whether a record enters or leaves, so no branch depends on that. The one
 * branch is for a leave whose enter is not in the series. */
static record *
fold_leaves(record *first, const record *end)
{
    enum { DEPTH = 256 };
    uint64_t open[DEPTH + 1]; /* the methods entered in this series, from 1 */
    size_t depth = 0, returns = 0;
    record *kept = first;
    open[0] = 0;
    for (const record *at = first; at < end; at++) {
        uint64_t stamp = at->stamp, method = at->operand;
        size_t enters = (size_t)(stamp & 1) - 1; /* all ones or 0 */
        uint64_t mismatch = (open[depth] ^ method) & ((stamp & 1) * UINT64_MAX);
        size_t folded = MIN(returns, MOST_RETURNS) & enters;
        kept -= folded;
        *kept++ = (record){stamp | folded << 6, method};
        returns = (returns + 1) & ~enters;
        open[depth + 1] = method;
        depth -= enters | 1;
        if (G_UNLIKELY(mismatch || depth >= DEPTH))
            depth = returns = 0;
    }
    return kept;
}

record *
thin_out_calls(decoder *d, record *first, record *end, decode_mode mode)
{
    if (mode == DECODE_FEW_CALLS)
        return keep_distinct_methods(d, first, end);
    return mode == DECODE_FEW_LEAVES ? fold_leaves(first, end) : end;
}
