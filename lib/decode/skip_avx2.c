/* Passes over calls 64 bytes at a time, and keeps up only their time. */
#include "lib/decode/lanes.h"

#if defined(__x86_64__)
/* The sums, in four parts, of the bytes that a mask picks. */
LANES_INLINE lanes
sum_of_picked(lanes bytes, uint32_t mask)
{
    lanes bits = _mm256_set1_epi64x((long long)0x8040201008040201U);
    lanes spread =
        _mm256_shuffle_epi8(each(mask), _mm256_setr_epi64x(0, 0x0101010101010101,
                                                           0x0202020202020202, 0x0303030303030303));
    return _mm256_sad_epu8(bytes & _mm256_cmpeq_epi8(spread & bits, bits), _mm256_setzero_si256());
}

LANES_INLINE lanes
sum_of_groups(lanes low, lanes high, uint64_t mask)
{
    return _mm256_add_epi64(sum_of_picked(low & each(0x7f7f7f7f), (uint32_t)mask),
                            sum_of_picked(high & each(0x7f7f7f7f), (uint32_t)(mask >> 32)));
}

LANES_INLINE lanes
are_call_codes(lanes bytes)
{
    return _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(CODE_OF_ENTER)) |
           _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(CODE_OF_LEAVE));
}

/* A sum of numbers is the sum of their first bytes, 128 times that of their second bytes, and so
 * on. So no number need be put together. */
WITH_X86_EXTENSIONS void
skip_calls_with_avx2(call_loop *loop)
{
    const uint8_t *at = loop->at;
    lanes time = _mm256_setzero_si256();
    while (loop->end - at >= CALL_BLOCK) {
        lanes low = _mm256_loadu_si256((const void *)at),
              high = _mm256_loadu_si256((const void *)(at + 32));
        uint64_t continued = high_bits(low, high), ends = _pdep_u64(EVERY_THIRD_BIT, ~continued);
        uint64_t starts = ends << 1 | 1, twice = continued & continued >> 1,
                 four_times = twice & twice >> 2;
        uint64_t firsts = starts << 1, seconds = (firsts & continued) << 1,
                 thirds = (seconds & continued) << 1;
        uint64_t unusual = (starts & ~high_bits(are_call_codes(low), are_call_codes(high))) |
                           (thirds & continued) | (four_times & four_times >> 4);
        ends &= (unusual - 1) & ~unusual;
        if (!ends)
            break;
        uint64_t taken = UINT64_MAX >> __builtin_clzll(ends);
        time = _mm256_add_epi64(time, sum_of_groups(low, high, firsts & taken));
        time =
            _mm256_add_epi64(time, _mm256_slli_epi64(sum_of_groups(low, high, seconds & taken), 7));
        if (thirds & taken)
            time = _mm256_add_epi64(
                time, _mm256_slli_epi64(sum_of_groups(low, high, thirds & taken), 14));
        at += CALL_BLOCK - __builtin_clzll(ends);
    }
    loop->time += (uint64_t)(time[0] + time[1] + time[2] + time[3]);
    loop->at = at;
}
#else
void
skip_calls_with_avx2(call_loop *loop)
{
    (void)loop;
}
#endif
