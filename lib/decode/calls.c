/* A series of calls: the tuned loop that any processor runs, which reads each number a word at a
 * time, and what a mode keeps of the records. */
#include "lib/decode/calls.h"

enum {
    LONGEST_USUAL_CALL = 17,
    SHORTEST_CALL = 3,
    MOST_AT_ONCE = 1 << 14,
    MOST_TO_DIGEST = 512 /* so that they stay in the fastest cache */
};

/* False if the next event is not for this loop. */
TUNED_INLINE bool
decode_one(call_loop *loop, bool with_pext)
{
    if (loop->end - loop->at < LONGEST_USUAL_CALL || loop->out == loop->full)
        return false;
    uint64_t leave_bit = (uint64_t)CODE_OF_ENTER - *loop->at;
    uint64_t time = load_u64(loop->at + 1), time_stops = ~time & LEB_STOP_BITS;
    if ((leave_bit & ~(uint64_t)(CODE_OF_ENTER - CODE_OF_LEAVE)) || !time_stops)
        return false;
    const uint8_t *next = loop->at + 1 + leb_length(time_stops);
    uint64_t method = load_u64(next), method_stops = ~method & LEB_STOP_BITS;
    if (!method_stops)
        return false;
    next += leb_length(method_stops);
    loop->time += leb_of_word(time, leb_length(time_stops), false, with_pext);
    loop->method += leb_of_word(method, leb_length(method_stops), true, with_pext);
    uint64_t is_leave = leave_bit != 0;
    *loop->out++ = record_make((unsigned)is_leave, loop->time, loop->method);
    loop->leaves += is_leave;
    loop->leave_bytes += is_leave * (uint64_t)(next - loop->at);
    loop->at = next;
    return true;
}

/* False if it stopped before that many. */
TUNED_INLINE bool
decode_some(call_loop *shared, size_t count, bool with_pext)
{
    call_loop loop = *shared; /* which the stores cannot alias */
    while (count && decode_one(&loop, with_pext))
        count--;
    *shared = loop;
    return count == 0;
}

WITH_X86_EXTENSIONS static void
decode_with_extensions(call_loop *loop)
{
    do
        decode_calls_with_avx2(loop);
    while (decode_some(loop, 8, true));
}

/* Keeps the calls of methods that are new, and the series' two ends for their times. It also keeps
 * an enter that can be a thread's first sign of life. */
static record *
keep_new_methods(decoder *d, record *first, const record *end)
{
    for (; !d->has_entered && first < end; first++)
        d->has_entered = record_kind(first) == MPROF_EVENT_ENTER;
    if (end - first < 3)
        return first + (end - first);
    uint64_t *seen = d->methods->slots;
    record *kept = first + 1;
#pragma GCC unroll 4
    for (const record *r = first + 1; r < end - 1; r++)
        if (G_UNLIKELY(see_first(seen, SEEN_METHOD_BITS, r->operand)))
            *kept++ = *r;
    *kept = end[-1];
    return kept + 1;
}

static void
keep_records(decoder *d, const call_loop *loop, decode_mode mode)
{
    chunk *c = d->chunk;
    record *first = c->records.items + c->records.count;
    c->totals[MPROF_EVENT_LEAVE].events += loop->leaves;
    c->totals[MPROF_EVENT_LEAVE].bytes += loop->leave_bytes;
    c->totals[MPROF_EVENT_ENTER].events +=
        (uint64_t)(loop->out - first) + loop->without_record - loop->leaves;
    c->totals[MPROF_EVENT_ENTER].bytes += (uint64_t)(loop->at - d->cursor.at) - loop->leave_bytes;
    if (d->pointer_mask != UINT64_MAX)
        for (record *r = first; r < loop->out; r++)
            r->operand &= d->pointer_mask;
    const record *end = mode_digests(mode) ? keep_new_methods(d, first, loop->out) : loop->out;
    c->records.count += (size_t)(end - first);
}

void
decode_calls(decoder *d, decode_mode mode)
{
    chunk *c = d->chunk;
    size_t most = mode_digests(mode) ? MOST_TO_DIGEST : MOST_AT_ONCE;
    size_t room = MIN(most, cursor_left(&d->cursor) / SHORTEST_CALL);
    if (c->records.capacity - c->records.count < room / 16 &&
        !vector_reserve(c->budget, &c->records, c->records.count + room))
        return;
    call_loop loop = {.at = d->cursor.at,
                      .end = d->cursor.end,
                      .out = c->records.items + c->records.count,
                      .full = c->records.items + MIN(c->records.capacity, c->records.count + most),
                      .time = d->time,
                      .method = d->method,
                      .known = mode_digests(mode) && d->has_entered ? &d->methods->near : NULL};
    if (uses_x86_extensions(mode) && mode == DECODE_WITHOUT_CALLS)
        skip_calls_with_avx2(&loop);
    else if (uses_x86_extensions(mode))
        decode_with_extensions(&loop);
    else
        decode_some(&loop, SIZE_MAX, false);
    if (mode != DECODE_WITHOUT_CALLS)
        keep_records(d, &loop, mode);
    d->cursor.at = loop.at;
    d->time = loop.time;
    d->method = loop.method;
}
