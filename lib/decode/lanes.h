/* What the loops for calls that use AVX2 share. */
#ifndef DECODE_LANES_H
#define DECODE_LANES_H

#include "lib/decode/calls.h"

#if defined(__x86_64__)
#define LANES_INLINE WITH_X86_EXTENSIONS TUNED_INLINE

/* A call has three last bytes: its code's, its time's and its method's. This picks the third. */
#define EVERY_THIRD_BIT 0x4924924924924924U

typedef __m256i lanes;

LANES_INLINE lanes
each(uint32_t value)
{
    return _mm256_set1_epi32((int)value);
}

LANES_INLINE uint64_t
high_bits(lanes low, lanes high)
{
    return (uint64_t)(uint32_t)_mm256_movemask_epi8(high) << 32 |
           (uint32_t)_mm256_movemask_epi8(low);
}

#endif

#endif
