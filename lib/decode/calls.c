/* One number's length depends on the one before, and that chain of loads sets the pace of a plain
 * decoder. This loop finds the ends of all numbers in 64 bytes at once instead. */
#include "lib/decode/tuned.h"

#if defined(__x86_64__)
#include <emmintrin.h>
#endif

enum { BLOCK = 64, CALLS_IN_STEP = 7, LEAVE = 0x13, ENTER = 0x23 };

/* Bit N tells whether byte N is the last of a number. An event byte is one too. */
TUNED_INLINE uint64_t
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

typedef struct {
    const uint8_t *at;
    record *out;
    uint64_t time, method;
    uint64_t leaves; /* their count, above 32 bits of their bytes */
} call_loop;

/* False if it met an event that is not for this loop. */
TUNED_INLINE bool
decode_step(call_loop *loop, bool keeps, bool with_pext)
{
    const uint8_t *after_block_start = loop->at + 1;
    uint64_t ends = last_bytes(loop->at);
#pragma GCC unroll 7
    for (unsigned i = 0; i < CALLS_IN_STEP; i++) {
        uint64_t from_time = ends & (ends - 1), from_method = from_time & (from_time - 1);
        if (G_UNLIKELY(!from_method))
            return i != 0;
        uint64_t leave_bit = (uint64_t)ENTER - *loop->at;
        uint64_t time = load_u64(loop->at + 1);
        uint64_t method = load_u64(after_block_start + (uint64_t)__builtin_ctzll(from_time));
        uint64_t time_stops = ~time & LEB_STOP_BITS, method_stops = ~method & LEB_STOP_BITS;
        if (G_UNLIKELY(leave_bit & ~(uint64_t)(ENTER - LEAVE)) || G_UNLIKELY(!time_stops) ||
            G_UNLIKELY(!method_stops))
            return false;
        const uint8_t *next = after_block_start + (uint64_t)__builtin_ctzll(from_method);
        loop->time += leb_of_word(time, time_stops, false, with_pext);
        loop->method += leb_of_word(method, method_stops, true, with_pext);
        if (keeps) {
            uint64_t is_leave = leave_bit / (ENTER - LEAVE);
            *loop->out++ = (record){loop->time << 8 | is_leave, loop->method};
            loop->leaves += is_leave * (((uint64_t)1 << 32) + (uint64_t)(next - loop->at));
        }
        ends = from_method & (from_method - 1);
        loop->at = next;
    }
    return true;
}

static void
keep_records(decoder *d, const call_loop *loop)
{
    _Static_assert(MPROF_EVENT_ENTER == 0 && MPROF_EVENT_LEAVE == 1, "is_leave is the kind");
    chunk *c = d->chunk;
    record *first = c->records.items + c->records.count;
    uint64_t leaves = loop->leaves >> 32, leave_bytes = (uint32_t)loop->leaves;
    c->totals[MPROF_EVENT_LEAVE].events += leaves;
    c->totals[MPROF_EVENT_LEAVE].bytes += leave_bytes;
    c->totals[MPROF_EVENT_ENTER].events += (uint64_t)(loop->out - first) - leaves;
    c->totals[MPROF_EVENT_ENTER].bytes += (uint64_t)(loop->at - d->cursor.at) - leave_bytes;
    c->records.count += (size_t)(loop->out - first);
    if (d->layout->pointer_mask != UINT64_MAX)
        for (record *r = first; r < loop->out; r++)
            r->operand &= d->layout->pointer_mask;
}

TUNED_INLINE void
decode_steps(decoder *d, bool keeps, bool with_pext)
{
    const record *full = d->chunk->records.items + d->chunk->records.capacity;
    const uint8_t *end = d->cursor.end;
    call_loop loop = {d->cursor.at, d->chunk->records.items + d->chunk->records.count, d->time,
                      d->method, 0};
    while (end - loop.at >= BLOCK && (!keeps || full - loop.out >= CALLS_IN_STEP) &&
           decode_step(&loop, keeps, with_pext))
        continue;
    if (keeps)
        keep_records(d, &(call_loop){loop.at, loop.out, 0, 0, loop.leaves});
    d->cursor.at = loop.at;
    d->time = loop.time;
    d->method = loop.method;
}

WITH_PEXT static void
decode_with_pext(decoder *d, bool keeps)
{
    if (keeps)
        decode_steps(d, true, true);
    else
        decode_steps(d, false, true);
}

void
decode_calls(decoder *d, decode_mode mode)
{
    if (uses_pext(mode))
        decode_with_pext(d, mode != DECODE_WITHOUT_CALLS);
    else
        decode_steps(d, mode != DECODE_WITHOUT_CALLS, false);
}
