/* Counts durations in a fixed size. Each doubling has 8 buckets, so a bucket's middle is within
 * 6 % of its values. */
#ifndef ANALYSIS_SLOWEST_HISTOGRAM_H
#define ANALYSIS_SLOWEST_HISTOGRAM_H

#include <glib.h>
#include <stdint.h>

enum { BUCKET_BITS = 3, BUCKETS_OF_DOUBLING = 1 << BUCKET_BITS, BUCKETS = 44 << BUCKET_BITS };

static inline unsigned
bucket_of(uint64_t ns)
{
    unsigned shift = 63 - BUCKET_BITS - (unsigned)__builtin_clzll(ns | BUCKETS_OF_DOUBLING);
    return MIN((shift << BUCKET_BITS) + (unsigned)(ns >> shift), BUCKETS - 1);
}

static inline uint64_t
bucket_start(unsigned bucket)
{
    if (bucket < BUCKETS_OF_DOUBLING)
        return bucket;
    return (uint64_t)(BUCKETS_OF_DOUBLING + bucket % BUCKETS_OF_DOUBLING)
           << (bucket / BUCKETS_OF_DOUBLING - 1);
}

#endif
