/* Decodes eight calls at a time, each in a lane of a vector. A plain decoder cannot start on a
 * number until it knows the length of the one before; here one mask gives the ends of them all.
 * Calls 0, 2, 4 and 6 are in a vector's low half, and the others beside them in its high half. */
#include "lib/decode/lanes.h"

#if defined(__x86_64__)

/* So that the sum of eight steps, with a byte of kind below it, fits in a lane. */
enum { TIME_STEP_BITS = 20 };

LANES_INLINE lanes
word_at(const uint8_t *at)
{
    return _mm256_set1_epi64x((long long)load_u64(at));
}

LANES_INLINE lanes
word_after_next_end(const uint8_t *block, uint64_t *ends)
{
    lanes word = word_at(block + 1 + _tzcnt_u64(*ends));
    *ends = _blsr_u64(*ends);
    return word;
}

/* The first four bytes of each of a block's first eight calls, and their next four. */
LANES_INLINE void
gather(const uint8_t *block, uint64_t ends, lanes *heads, lanes *tails)
{
    lanes early = _mm256_blend_epi32(word_at(block), word_after_next_end(block, &ends), 0x30);
    early = _mm256_blend_epi32(early, word_after_next_end(block, &ends), 0x0c);
    early = _mm256_blend_epi32(early, word_after_next_end(block, &ends), 0xc0);
    lanes late = word_after_next_end(block, &ends);
    late = _mm256_blend_epi32(late, word_after_next_end(block, &ends), 0x30);
    late = _mm256_blend_epi32(late, word_after_next_end(block, &ends), 0x0c);
    late = _mm256_blend_epi32(late, word_after_next_end(block, &ends), 0xc0);
    *heads = (lanes)_mm256_shuffle_ps((__m256)early, (__m256)late, 0x88);
    *tails = (lanes)_mm256_shuffle_ps((__m256)early, (__m256)late, 0xdd);
}

LANES_INLINE lanes
stops_of(lanes words)
{
    return ~words & each(0x80808080);
}

/* All ones in the bytes of the LEB128 number that starts each word. */
LANES_INLINE lanes
bytes_of_number(lanes stops)
{
    return _mm256_add_epi32(stops, each(UINT32_MAX)) ^ stops;
}

LANES_INLINE lanes
count_bits(lanes byte_masks)
{
    return _mm256_madd_epi16(_mm256_maddubs_epi16(each(0x08080808), byte_masks), each(UINT32_MAX));
}

/* Closes the gaps between 7-bit groups. It takes each byte as signed. */
LANES_INLINE lanes
pack(lanes groups)
{
    return _mm256_madd_epi16(_mm256_maddubs_epi16(each(0x80018001), groups), each(0x40000001));
}

/* Each call's value with all before it. */
LANES_INLINE lanes
accumulate(lanes steps)
{
    lanes others = _mm256_permute2x128_si256(steps, steps, 0x01);
    lanes pairs = _mm256_add_epi32(steps, others);
    pairs = _mm256_add_epi32(pairs, _mm256_slli_si256(pairs, 4));
    pairs = _mm256_add_epi32(pairs, _mm256_slli_si256(pairs, 8));
    return _mm256_blend_epi32(_mm256_sub_epi32(pairs, others), pairs, 0xf0);
}

LANES_INLINE uint64_t
sum_of_lanes(lanes parts)
{
    return (uint32_t)_mm256_extract_epi32(accumulate(parts), 7);
}

/* Widens four records, adds the running values, and gives the last two. */
LANES_INLINE lanes
store_four(record *out, lanes narrow, lanes running)
{
    lanes signs = _mm256_srai_epi32(narrow, 31);
    lanes last = _mm256_add_epi64(_mm256_unpackhi_epi32(narrow, signs), running);
    _mm256_storeu_si256((void *)out,
                        _mm256_add_epi64(_mm256_unpacklo_epi32(narrow, signs), running));
    _mm256_storeu_si256((void *)(out + 2), last);
    return last;
}

/* Groups of eight calls on their way through three short loops. In one long loop the processor
 * would have no room to start on a group while the one before is still waiting for results. */
enum { MOST_GROUPS = 32 };

typedef struct {
    lanes heads, tails;
    lanes time_steps, method_steps, is_leave;
    const uint8_t *end;
} call_group;

/* Takes calls whose times and methods have up to four bytes. Gives the number of groups. */
LANES_INLINE size_t
find_groups(const uint8_t *at, const uint8_t *end, call_group *groups, size_t most)
{
    size_t count = 0;
    for (; count < most && end - at >= CALL_BLOCK; count++) {
        uint64_t continued = high_bits(_mm256_loadu_si256((const void *)at),
                                       _mm256_loadu_si256((const void *)(at + 32)));
        uint64_t last = _pdep_u64(1U << 23, ~continued), twice = continued & continued >> 1;
        if (!last || (twice & twice >> 2 & (last - 1)))
            break;
        call_group *group = &groups[count];
        gather(at, _pdep_u64(EVERY_THIRD_BIT, ~continued), &group->heads, &group->tails);
        if (!_mm256_testz_si256(_mm256_sub_epi32(group->heads, each(CODE_OF_LEAVE)),
                                each(0xff ^ (CODE_OF_ENTER - CODE_OF_LEAVE))))
            break;
        group->end = at += _tzcnt_u64(last) + 1;
    }
    return count;
}

/* Gives the number of groups before the first with a long time. */
LANES_INLINE size_t
read_steps(call_loop *loop, call_group *groups, size_t count)
{
    lanes leaves = _mm256_setzero_si256(), leave_bits = leaves;
    call_group *group = groups;
    for (; group < groups + count; group++) {
        lanes times = _mm256_srli_epi32(group->heads, 8), too_long = each(0x7f000000);
        lanes time_bytes = bytes_of_number(stops_of(times)), time_bits = count_bits(time_bytes);
        group->time_steps = pack((times | too_long) & time_bytes & each(0x7f7f7f7f));
        if (!_mm256_testz_si256(group->time_steps, each(UINT32_MAX << TIME_STEP_BITS)))
            break;
        lanes methods = _mm256_srlv_epi32(times, time_bits) |
                        _mm256_sllv_epi32(group->tails, _mm256_sub_epi32(each(24), time_bits));
        lanes method_bytes = bytes_of_number(stops_of(methods));
        lanes signs = _mm256_add_epi32(methods, methods) & stops_of(methods);
        group->method_steps = pack(((methods & each(0x7f7f7f7f)) | signs) & method_bytes);
        group->is_leave = _mm256_srai_epi32(_mm256_slli_epi32(group->heads, 27), 31);
        leaves = _mm256_sub_epi32(leaves, group->is_leave);
        leave_bits = _mm256_add_epi32(
            leave_bits, _mm256_add_epi32(time_bits, count_bits(method_bytes)) & group->is_leave);
    }
    loop->leaves += sum_of_lanes(leaves);
    loop->leave_bytes += sum_of_lanes(_mm256_add_epi32(leaves, _mm256_srli_epi32(leave_bits, 3)));
    return (size_t)(group - groups);
}

LANES_INLINE void
store_records(call_loop *loop, const call_group *groups, size_t count)
{
    record start = record_make(MPROF_EVENT_ENTER, loop->time, loop->method);
    long long stamp = (long long)start.stamp, method = (long long)start.operand;
    lanes running = _mm256_setr_epi64x(stamp, method, stamp, method);
    record *out = loop->out;
    for (const call_group *group = groups; group < groups + count; group++, out += 8) {
        lanes times = _mm256_slli_epi32(accumulate(group->time_steps), 8);
        lanes stamps = _mm256_sub_epi32(times, group->is_leave);
        lanes methods = accumulate(group->method_steps);
        store_four(out, _mm256_unpacklo_epi32(stamps, methods), running);
        lanes last = store_four(out + 4, _mm256_unpackhi_epi32(stamps, methods), running);
        running = _mm256_permute2x128_si256(last, last, 0x11) & _mm256_setr_epi64x(-2, -1, -2, -1);
    }
    loop->time = (uint64_t)running[0] >> 8;
    loop->method = (uint64_t)running[1];
    loop->out = out;
}

enum { NEAR = 1 << 30 }; /* so that no group's steps take a distance past 32 bits */

#define DISTANCE_HASH 0x9e3779b1U

LANES_INLINE bool
is_near(const near_methods *known, uint64_t method)
{
    return method - known->origin + NEAR < 2 * (uint64_t)NEAR;
}

/* Passes over groups that have only known methods, and gives the first other one, or the last. */
LANES_INLINE const call_group *
skip_known_groups(call_loop *loop, const call_group *group, const call_group *last)
{
    const near_methods *known = loop->known;
    lanes distance = each((uint32_t)(loop->method - known->origin));
    lanes time = _mm256_setzero_si256();
    for (; group < last; group++) {
        lanes distances = _mm256_add_epi32(accumulate(group->method_steps), distance);
        lanes slots = _mm256_srli_epi32(_mm256_mullo_epi32(distances, each(DISTANCE_HASH)),
                                        32 - SEEN_METHOD_BITS);
        lanes found = _mm256_i32gather_epi32((const void *)known->distances, slots, 4);
        if (_mm256_movemask_epi8(_mm256_cmpeq_epi32(found, distances)) != -1)
            break;
        distance = _mm256_permutevar8x32_epi32(distances, each(7));
        time = _mm256_add_epi32(time, group->time_steps);
        loop->without_record += 8;
    }
    loop->time += sum_of_lanes(time);
    loop->method = known->origin + (uint64_t)(int64_t)_mm256_cvtsi256_si32(distance);
    return group;
}

/* For a digest. The first and the last group are stored for their times. */
LANES_INLINE void
store_new_groups(call_loop *loop, const call_group *groups, size_t count)
{
    near_methods *known = loop->known;
    if (!known->has_origin)
        known->origin = loop->method;
    known->has_origin = true;
    for (const call_group *group = groups, *last = groups + count - 1; group <= last; group++) {
        if (group > groups && is_near(known, loop->method))
            group = skip_known_groups(loop, group, last);
        store_records(loop, group, 1);
        for (const record *r = loop->out - 8; group > groups && group < last && r < loop->out;
             r++) {
            uint32_t distance = (uint32_t)(r->operand - known->origin);
            if (is_near(known, r->operand))
                known->distances[distance * DISTANCE_HASH >> (32 - SEEN_METHOD_BITS)] = distance;
        }
    }
}

WITH_X86_EXTENSIONS void
decode_calls_with_avx2(call_loop *loop)
{
    call_group groups[MOST_GROUPS];
    size_t count;
    do {
        size_t room = (size_t)(loop->full - loop->out) / 8;
        count = find_groups(loop->at, loop->end, groups, MIN(room, MOST_GROUPS));
        if (!count || !(count = read_steps(loop, groups, count)))
            return;
        if (loop->known)
            store_new_groups(loop, groups, count);
        else
            store_records(loop, groups, count);
        loop->at = groups[count - 1].end;
    } while (count == MOST_GROUPS);
}

#else
void
decode_calls_with_avx2(call_loop *loop)
{
    (void)loop;
}
#endif
