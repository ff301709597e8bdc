/* Decodes eight calls at a time, each in a lane of a vector. */
#include "lib/decode/calls.h"

#if defined(__x86_64__)
#include <immintrin.h>

#define LANES_INLINE WITH_X86_EXTENSIONS TUNED_INLINE

/* An event has three last bytes: its code's, its time's and its method's. */
#define EVERY_THIRD_BIT 0x249249U

typedef __m256i lanes;

typedef struct {
    lanes value, bits; /* of a LEB128 number in each lane */
    lanes too_long;
} numbers;

typedef struct {
    lanes time, method; /* the running values, in every lane */
    lanes leaves, leave_bits;
    lanes unusual;
} running;

LANES_INLINE lanes
each(uint64_t value)
{
    return _mm256_set1_epi64x((long long)value);
}

LANES_INLINE lanes
word_at_next(const uint8_t *block, uint64_t *places)
{
    uint64_t word = load_u64(block + _tzcnt_u64(*places));
    *places = _blsr_u64(*places);
    return each(word);
}

/* The words at the four lowest places, which are then taken out. */
LANES_INLINE lanes
gather(const uint8_t *block, uint64_t *places)
{
    lanes words = word_at_next(block, places);
    words = _mm256_blend_epi32(words, word_at_next(block, places), 0x0c);
    words = _mm256_blend_epi32(words, word_at_next(block, places), 0x30);
    return _mm256_blend_epi32(words, word_at_next(block, places), 0xc0);
}

LANES_INLINE numbers
read_numbers(lanes words, lanes stops)
{
    lanes zero = _mm256_setzero_si256();
    lanes own = _mm256_add_epi64(stops, each(UINT64_MAX)) ^ stops;
    lanes pairs =
        _mm256_maddubs_epi16(each(0x8001800180018001U), words & own & each(~LEB_STOP_BITS));
    lanes halves = _mm256_madd_epi16(pairs, each(0x4000000140000001U));
    return (numbers){_mm256_blend_epi32(halves, zero, 0xaa) |
                         _mm256_slli_epi64(_mm256_srli_epi64(halves, 32), 28),
                     _mm256_sad_epu8(own & each(0x0707070707070707U), zero),
                     _mm256_cmpeq_epi64(stops, zero)};
}

/* Each lane's value with all before it. The sum of all is added to the total. */
LANES_INLINE lanes
accumulate(lanes steps, lanes *total)
{
    lanes pairs = _mm256_add_epi64(steps, _mm256_slli_si256(steps, 8));
    lanes sums = _mm256_add_epi64(pairs, _mm256_blend_epi32(_mm256_permute4x64_epi64(pairs, 0x55),
                                                            _mm256_setzero_si256(), 0x0f));
    lanes values = _mm256_add_epi64(sums, *total);
    *total = _mm256_add_epi64(*total, _mm256_permute4x64_epi64(sums, 0xff));
    return values;
}

LANES_INLINE void
decode_four(lanes heads, lanes method_words, running *r, record *out)
{
    lanes time_words = _mm256_srli_epi64(heads, 8);
    numbers time =
        read_numbers(time_words, _mm256_andnot_si256(time_words, each(LEB_STOP_BITS >> 8)));
    numbers method =
        read_numbers(method_words, _mm256_andnot_si256(method_words, each(LEB_STOP_BITS)));
    lanes sign = _mm256_srli_epi64(_mm256_sllv_epi64(each(1), method.bits), 1);
    lanes times = accumulate(time.value, &r->time);
    lanes methods = accumulate(_mm256_sub_epi64(method.value ^ sign, sign), &r->method);

    lanes code = heads & each(0xff);
    lanes is_leave = _mm256_cmpeq_epi64(code, each(CODE_OF_LEAVE));
    lanes is_call = is_leave | _mm256_cmpeq_epi64(code, each(CODE_OF_ENTER));
    r->unusual |= ~is_call | time.too_long | method.too_long;
    if (!out)
        return;
    r->leaves = _mm256_sub_epi64(r->leaves, is_leave);
    r->leave_bits =
        _mm256_add_epi64(r->leave_bits, _mm256_add_epi64(time.bits, method.bits) & is_leave);
    lanes stamps = _mm256_sub_epi64(_mm256_slli_epi64(times, 8), is_leave);
    _mm256_storeu2_m128i((void *)&out[2], (void *)&out[0], _mm256_unpacklo_epi64(stamps, methods));
    _mm256_storeu2_m128i((void *)&out[3], (void *)&out[1], _mm256_unpackhi_epi64(stamps, methods));
}

LANES_INLINE uint64_t
first_of(lanes values)
{
    return (uint64_t)_mm256_extract_epi64(values, 0);
}

LANES_INLINE uint64_t
sum_of(lanes values)
{
    lanes total = _mm256_setzero_si256();
    accumulate(values, &total);
    return first_of(total);
}

LANES_INLINE void
decode_eights(call_loop *loop, bool keeps)
{
    const uint8_t *at = loop->at;
    record *out = loop->out;
    running done = {.time = each(loop->time), .method = each(loop->method)};
    while (loop->end - at >= CALL_BLOCK && (!keeps || loop->full - out >= 8)) {
        uint64_t low = (uint32_t)_mm256_movemask_epi8(_mm256_loadu_si256((const void *)at));
        uint64_t high = (uint32_t)_mm256_movemask_epi8(_mm256_loadu_si256((const void *)(at + 32)));
        uint64_t ends = ~(high << 32 | low), last = _pdep_u64(1U << 23, ends);
        uint64_t codes = _pdep_u64(EVERY_THIRD_BIT, ends),
                 times = _pdep_u64(EVERY_THIRD_BIT << 1, ends);
        /* A code with its high bit set is no last byte, and would shift the count. */
        if (!last || codes != (_pdep_u64(EVERY_THIRD_BIT >> 3 << 2, ends) << 1 | 1))
            break;
        running next = done;
        decode_four(gather(at, &codes), gather(at + 1, &times), &next, keeps ? out : NULL);
        decode_four(gather(at, &codes), gather(at + 1, &times), &next, keeps ? out + 4 : NULL);
        if (!_mm256_testz_si256(next.unusual, next.unusual))
            break;
        done = next;
        done.unusual = _mm256_setzero_si256();
        at += _tzcnt_u64(last) + 1;
        out += keeps ? 8 : 0;
    }
    uint64_t leaves = sum_of(done.leaves);
    loop->leaves += leaves;
    loop->leave_bytes += leaves + sum_of(done.leave_bits) / 7;
    loop->time = first_of(done.time);
    loop->method = first_of(done.method);
    loop->at = at;
    loop->out = out;
}

WITH_X86_EXTENSIONS void
decode_calls_with_avx2(call_loop *loop)
{
    if (loop->keeps)
        decode_eights(loop, true);
    else
        decode_eights(loop, false);
}
#else
void
decode_calls_with_avx2(call_loop *loop)
{
    (void)loop;
}
#endif
