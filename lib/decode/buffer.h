/* Decodes a buffer, which needs no other buffer. */
#ifndef DECODE_BUFFER_H
#define DECODE_BUFFER_H

#include "lib/decode/chunk.h"
#include "lib/decode/seen.h"

typedef enum {
    DECODE_ALL,
    DECODE_ALL_PLAINLY,  /* without the tuned loops, to test them against */
    DECODE_ALL_PORTABLY, /* the tuned loops as any processor runs them, for the same test */
    /* All totals, but only enough calls and objects to show every method, every type and the times
     * of each series' ends. The other objects are in bundles. */
    DECODE_DIGEST,
    DECODE_DIGEST_WITH_YOUNG, /* the same, but allocations and generation 0 are in no bundle */
    DECODE_WITHOUT_CALLS      /* and so the methods of other events, frames too, mean nothing */
} decode_mode;

static inline bool
mode_digests(decode_mode mode)
{
    return mode == DECODE_DIGEST || mode == DECODE_DIGEST_WITH_YOUNG;
}

/* Turns the chunk's bytes into its records, up to the first event that is wrong. Only a digest
 * needs the methods that were seen. */
void buffer_decode(chunk *c, const layout *format, decode_mode mode, seen_methods *seen);

#endif
