/* One number's length depends on the one before, and that chain of loads sets the pace of a plain
 * decoder. This loop finds the ends of all numbers in 64 bytes at once instead. */
#include "lib/decode/calls.h"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

#define INLINE static inline __attribute__((always_inline))

enum { BLOCK = 64, CALLS_IN_STEP = 7 };

/* Bit N tells whether byte N is the last of a number. An event byte is one too. */
INLINE uint64_t
last_bytes(const uint8_t *at)
{
    uint64_t continued = 0;
#if defined(__x86_64__)
#pragma GCC unroll 4
    for (unsigned i = 0; i < BLOCK; i += 16)
        continued |= (uint64_t)(unsigned)_mm_movemask_epi8(_mm_loadu_si128((const void *)(at + i)))
                     << i;
#else
    for (unsigned i = 0; i < BLOCK; i += 8)
        continued |= (load_u64(at + i) & LEB_STOP_BITS) * 0x0002040810204081U >> 56 << i;
#endif
    return ~continued;
}

/* The 7-bit groups of eight bytes, without the gaps between them. */
INLINE uint64_t
groups_at(const uint8_t *at, bool with_pext)
{
    uint64_t word = load_u64(at);
#if defined(__x86_64__)
    if (with_pext) {
        __asm__("pext %2, %1, %0" : "=r"(word) : "r"(word), "r"(~LEB_STOP_BITS));
        return word;
    }
#endif
    (void)with_pext;
    return leb_pack(word);
}

typedef struct {
    const uint8_t *at;
    record *out;
    uint64_t time, method, mask;
    uint64_t leaves; /* their count, above 32 bits of their bytes */
} call_loop;

/* False if it met an event that is not for this loop. */
INLINE bool
decode_step(call_loop *loop, bool keeps, bool with_pext)
{
    const uint8_t *block = loop->at;
    uint64_t ends = last_bytes(block);
    uint64_t start = 0;
#pragma GCC unroll 7
    for (unsigned i = 0; i < CALLS_IN_STEP; i++) {
        uint64_t from_time = ends & (ends - 1), from_method = from_time & (from_time - 1);
        uint64_t not_leave = (uint64_t)block[start] - 0x13;
        if (G_UNLIKELY(!from_method || (not_leave & ~(uint64_t)0x10))) {
            loop->at = block + start;
            return i && !from_method;
        }
        uint64_t time_end = (uint64_t)__builtin_ctzll(from_time);
        uint64_t method_end = (uint64_t)__builtin_ctzll(from_method);
        uint64_t time_bits = 7 * (time_end - start), method_bits = 7 * (method_end - time_end);
        if (G_UNLIKELY(time_bits > 56 || method_bits > 56)) {
            loop->at = block + start;
            return false;
        }
        loop->time += groups_at(block + start + 1, with_pext) & (((uint64_t)1 << time_bits) - 1);
        loop->method +=
            sign_extend(groups_at(block + time_end + 1, with_pext), (unsigned)method_bits);
        if (keeps) {
            uint64_t is_leave = not_leave >> 4 ^ 1;
            *loop->out++ = record_make((unsigned)is_leave, loop->time, loop->method & loop->mask);
            loop->leaves += is_leave * (((uint64_t)1 << 32) + method_end + 1 - start);
        }
        ends = from_method & (from_method - 1);
        start = method_end + 1;
    }
    loop->at = block + start;
    return true;
}

INLINE void
decode_steps(decoder *d, bool keeps, bool with_pext)
{
    chunk *c = d->chunk;
    record *first = c->records.items + c->records.count;
    const record *full = c->records.items + c->records.capacity;
    const uint8_t *end = d->cursor.end;
    call_loop loop = {d->cursor.at, first, d->time, d->method, d->layout->pointer_mask, 0};
    while (end - loop.at >= BLOCK && (!keeps || full - loop.out >= CALLS_IN_STEP) &&
           decode_step(&loop, keeps, with_pext))
        continue;
    if (keeps) {
        uint64_t leaves = loop.leaves >> 32, leave_bytes = (uint32_t)loop.leaves;
        c->totals[MPROF_EVENT_LEAVE].events += leaves;
        c->totals[MPROF_EVENT_LEAVE].bytes += leave_bytes;
        c->totals[MPROF_EVENT_ENTER].events += (uint64_t)(loop.out - first) - leaves;
        c->totals[MPROF_EVENT_ENTER].bytes += (uint64_t)(loop.at - d->cursor.at) - leave_bytes;
        c->records.count += (size_t)(loop.out - first);
    }
    d->cursor.at = loop.at;
    d->time = loop.time;
    d->method = loop.method;
}

#if defined(__x86_64__)
__attribute__((target("bmi,bmi2"))) static void
decode_with_pext(decoder *d, bool keeps)
{
    if (keeps)
        decode_steps(d, true, true);
    else
        decode_steps(d, false, true);
}
#endif

void
decode_calls(decoder *d, decode_mode mode)
{
#if defined(__x86_64__)
    /* Before Zen 3, AMD's pext is slower than doing without. */
    if (mode != DECODE_ALL_PORTABLY && __builtin_cpu_supports("bmi2") &&
        !__builtin_cpu_is("amdfam15h") && !__builtin_cpu_is("amdfam17h")) {
        decode_with_pext(d, mode != DECODE_WITHOUT_CALLS);
        return;
    }
#endif
    decode_steps(d, mode != DECODE_WITHOUT_CALLS, false);
}
