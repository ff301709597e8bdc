/* Drops the calls of a series that the first pass does not need. This runs on the decoding
 * threads, and spares the reader's own thread, which sets the pace. */
#include "lib/decode/calls.h"

record *
keep_distinct_methods(decoder *d, record *first, const record *end)
{
    if (end - first < 3)
        return first + (end - first);
    prepare_to_see(d);
    uint64_t *seen = d->seen;
    record *kept = first + 1;
#pragma GCC unroll 4
    for (const record *r = first + 1; r < end - 1; r++)
        if (G_UNLIKELY(see_first(seen, r->operand)))
            *kept++ = *r;
    *kept = end[-1];
    return kept + 1;
}
