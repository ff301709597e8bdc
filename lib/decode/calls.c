#include "lib/decode/calls.h"

enum { LONGEST_SHORT_CALL = 9 };

typedef struct {
    uint64_t time_step, method_step;
    size_t length;
} short_call;

/* Reads the two numbers after the event byte from one word, in its two halves. */
static inline bool
read_short_call(const uint8_t *at, short_call *call)
{
    uint64_t word = load_u64(at + 1);
    uint64_t stops = ~word & LEB_STOP_BITS;
    uint64_t later_stops = stops & (stops - 1);
    if (G_UNLIKELY(!(uint32_t)stops || !later_stops))
        return false;
    unsigned time_bits = (unsigned)__builtin_ctzll(stops) + 1;
    unsigned all_bits = (unsigned)__builtin_ctzll(later_stops) + 1;
    unsigned method_bits = all_bits - time_bits;
    if (G_UNLIKELY(method_bits > 32))
        return false;
    uint64_t halves = leb_pack_halves((word & (stops ^ (stops - 1))) | word >> time_bits << 32);
    call->time_step = halves & UINT32_MAX;
    call->method_step = sign_extend(halves >> 32, method_bits - method_bits / 8);
    call->length = 1 + all_bits / 8;
    return true;
}

/* One test rather than three, since enters and leaves alternate unpredictably. */
static inline bool
is_enter_or_leave(unsigned code)
{
    return ((code - 0x13) & ~0x10U) == 0;
}

void
decode_short_calls(decoder *d)
{
    chunk *c = d->chunk;
    if (cursor_left(&d->cursor) < LONGEST_SHORT_CALL)
        return;
    const uint8_t *first = d->cursor.at, *at = first, *last = d->cursor.end - LONGEST_SHORT_CALL;
    record *begin = c->records.items + c->records.count, *out = begin;
    record *full = c->records.items + c->records.capacity;
    uint64_t time = d->time, method = d->method, mask = d->layout->pointer_mask;
    uint64_t leaves = 0; /* their count, above 32 bits of their bytes */
    short_call call;
    while (at <= last && out < full && is_enter_or_leave(*at) && read_short_call(at, &call)) {
        uint64_t is_leave = *at >> 4 & 1;
        time += call.time_step;
        method += call.method_step;
        *out++ = record_make((unsigned)is_leave, time, method & mask);
        leaves += ((uint64_t)1 << 32 | call.length) & (0 - is_leave);
        at += call.length;
    }
    c->totals[MPROF_EVENT_LEAVE].events += leaves >> 32;
    c->totals[MPROF_EVENT_LEAVE].bytes += (uint32_t)leaves;
    c->totals[MPROF_EVENT_ENTER].events += (uint64_t)(out - begin) - (leaves >> 32);
    c->totals[MPROF_EVENT_ENTER].bytes += (uint64_t)(at - first) - (uint32_t)leaves;
    c->records.count += (size_t)(out - begin);
    d->cursor.at = at;
    d->time = time;
    d->method = method;
}

void
skip_short_calls(decoder *d)
{
    if (cursor_left(&d->cursor) < LONGEST_SHORT_CALL)
        return;
    const uint8_t *at = d->cursor.at, *last = d->cursor.end - LONGEST_SHORT_CALL;
    uint64_t time = d->time, method = d->method;
    short_call call;
    while (at <= last && is_enter_or_leave(*at) && read_short_call(at, &call)) {
        time += call.time_step;
        method += call.method_step;
        at += call.length;
    }
    d->cursor.at = at;
    d->time = time;
    d->method = method;
}
