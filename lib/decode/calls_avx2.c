/* Decodes eight calls at a time, each in a lane of a vector. A plain decoder cannot start on a
 * number until it knows the length of the one before; here one mask gives the ends of them all. */
#include "lib/decode/calls.h"

#if defined(__x86_64__)
#include <immintrin.h>

#define LANES_INLINE WITH_X86_EXTENSIONS TUNED_INLINE

/* A call has three last bytes: its code's, its time's and its method's. */
#define EVERY_THIRD_BIT 0x249249U

/* So that the sum of eight steps, with a byte of kind below it, fits in a lane. */
enum { LONGEST_TIME_STEP = (1 << 20) - 1 };

typedef __m256i lanes;

LANES_INLINE lanes
each(uint32_t value)
{
    return _mm256_set1_epi32((int)value);
}

LANES_INLINE lanes
word_at_next(const uint8_t *block, uint64_t *places)
{
    uint32_t word = load_u32(block + _tzcnt_u64(*places));
    *places = _blsr_u64(*places);
    return each(word);
}

/* The words at the eight places that the bits name. */
LANES_INLINE lanes
gather(const uint8_t *block, uint64_t places)
{
    lanes words = word_at_next(block, &places);
    words = _mm256_blend_epi32(words, word_at_next(block, &places), 0x02);
    words = _mm256_blend_epi32(words, word_at_next(block, &places), 0x04);
    words = _mm256_blend_epi32(words, word_at_next(block, &places), 0x08);
    words = _mm256_blend_epi32(words, word_at_next(block, &places), 0x10);
    words = _mm256_blend_epi32(words, word_at_next(block, &places), 0x20);
    words = _mm256_blend_epi32(words, word_at_next(block, &places), 0x40);
    return _mm256_blend_epi32(words, word_at_next(block, &places), 0x80);
}

/* The 7-bit groups of the LEB128 number that starts each word, as a mask. */
LANES_INLINE lanes
groups_of(lanes words)
{
    lanes stops = ~words & each(0x80808080);
    return (_mm256_add_epi32(stops, each(UINT32_MAX)) ^ stops) & each(0x7f7f7f7f);
}

LANES_INLINE lanes
pack(lanes groups)
{
    return _mm256_madd_epi16(_mm256_maddubs_epi16(each(0x80018001), groups), each(0x40000001));
}

/* Each lane's value with all before it. */
LANES_INLINE lanes
accumulate(lanes steps)
{
    steps = _mm256_add_epi32(steps, _mm256_slli_si256(steps, 4));
    steps = _mm256_add_epi32(steps, _mm256_slli_si256(steps, 8));
    lanes ends = _mm256_shuffle_epi32(steps, 0xff);
    return _mm256_add_epi32(steps, _mm256_permute2x128_si256(ends, ends, 0x08));
}

/* Widens two records, and adds the running values. */
LANES_INLINE lanes
store_two(record *out, __m128i narrow, lanes running)
{
    lanes wide = _mm256_add_epi64(_mm256_cvtepi32_epi64(narrow), running);
    _mm256_storeu_si256((void *)out, wide);
    return wide;
}

/* Gives the new running values, which are a record of kind 0, twice. */
LANES_INLINE lanes
store_eight(record *out, lanes stamps, lanes methods, lanes running)
{
    lanes low = _mm256_unpacklo_epi32(stamps, methods),
          high = _mm256_unpackhi_epi32(stamps, methods);
    store_two(out, _mm256_castsi256_si128(low), running);
    store_two(out + 2, _mm256_castsi256_si128(high), running);
    store_two(out + 4, _mm256_extracti128_si256(low, 1), running);
    lanes last = store_two(out + 6, _mm256_extracti128_si256(high, 1), running);
    return _mm256_permute2x128_si256(last, last, 0x11) & _mm256_setr_epi64x(-2, -1, -2, -1);
}

/* Where the calls' codes and times end, and the eighth call. False unless the block starts with
 * eight events of three numbers, the first of one byte and the others of up to four. */
LANES_INLINE bool
find_ends(const uint8_t *block, uint64_t *codes, uint64_t *times, uint64_t *last)
{
    uint64_t low = (uint32_t)_mm256_movemask_epi8(_mm256_loadu_si256((const void *)block));
    uint64_t high = (uint32_t)_mm256_movemask_epi8(_mm256_loadu_si256((const void *)(block + 32)));
    uint64_t continued = high << 32 | low, twice = continued & continued >> 1;
    *codes = _pdep_u64(EVERY_THIRD_BIT, ~continued);
    *times = _pdep_u64(EVERY_THIRD_BIT << 1, ~continued);
    *last = _pdep_u64(1U << 23, ~continued);
    return *last && !(twice & twice >> 2 & (*last - 1)) && !(continued << 1 & *codes);
}

WITH_X86_EXTENSIONS void
decode_calls_with_avx2(call_loop *loop)
{
    const uint8_t *at = loop->at, *end = loop->end;
    record *out = loop->out;
    const record *full = loop->full;
    record start = record_make(MPROF_EVENT_ENTER, loop->time, loop->method);
    lanes running = _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)&start));
    lanes leave_bytes = _mm256_setzero_si256();
    uint64_t codes, times, last, leaves = 0;
    while (end - at >= CALL_BLOCK && full - out >= 8 && find_ends(at, &codes, &times, &last)) {
        lanes heads = gather(at, codes), method_words = gather(at + 1, times);
        lanes time_words =
            _mm256_srli_epi32(heads, 8) | each(0x7f000000); /* too long, if reached */
        lanes time_groups = groups_of(time_words), method_groups = groups_of(method_words);
        lanes time_steps = pack(time_words & time_groups), code = heads & each(0xff);
        lanes is_leave = _mm256_cmpeq_epi32(code, each(CODE_OF_LEAVE));
        lanes is_call = is_leave | _mm256_cmpeq_epi32(code, each(CODE_OF_ENTER));
        lanes unusual = ~is_call | (time_steps & each(~(uint32_t)LONGEST_TIME_STEP));
        if (!_mm256_testz_si256(unusual, unusual))
            break;
        lanes sign = _mm256_srli_epi32(_mm256_add_epi32(pack(method_groups), each(1)), 1);
        lanes method_steps = _mm256_sub_epi32(pack(method_words & method_groups) ^ sign, sign);
        lanes stamps = _mm256_sub_epi32(_mm256_slli_epi32(accumulate(time_steps), 8), is_leave);
        running = store_eight(out, stamps, accumulate(method_steps), running);

        lanes lengths =
            _mm256_add_epi8(time_groups & each(0x01010101), method_groups & each(0x01010101));
        leave_bytes = _mm256_add_epi64(leave_bytes,
                                       _mm256_sad_epu8(lengths & is_leave, _mm256_setzero_si256()));
        leaves += (uint64_t)__builtin_popcount((unsigned)_mm256_movemask_ps((__m256)is_leave));
        at += _tzcnt_u64(last) + 1;
        out += 8;
    }
    loop->leaves += leaves;
    loop->leave_bytes +=
        leaves + (uint64_t)(leave_bytes[0] + leave_bytes[1] + leave_bytes[2] + leave_bytes[3]);
    loop->time = (uint64_t)running[0] >> 8;
    loop->method = (uint64_t)running[1];
    loop->at = at;
    loop->out = out;
}

LANES_INLINE uint64_t
high_bits(lanes low, lanes high)
{
    return (uint64_t)(uint32_t)_mm256_movemask_epi8(high) << 32 |
           (uint32_t)_mm256_movemask_epi8(low);
}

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
        uint64_t continued = high_bits(low, high),
                 ends = _pdep_u64(0x4924924924924924U, ~continued);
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
decode_calls_with_avx2(call_loop *loop)
{
    (void)loop;
}

void
skip_calls_with_avx2(call_loop *loop)
{
    (void)loop;
}
#endif
