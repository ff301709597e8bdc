/* The tuned loop for enters and leaves. Programs repeat themselves, so the processor foresees its
 * branches, and starts on a call before it knows the length of the one before. */
#include "lib/decode/tuned.h"

enum { LEAVE = 0x13, ENTER = 0x23, SHORTEST_CALL = 3, LONGEST_PAIR = 16 };

/* A copy of what the loop changes, which its stores cannot alias. */
typedef struct {
    const uint8_t *at;
    uint64_t time, method;
} place;

/* Takes a call whose step of time has one or two bytes. */
TUNED_INLINE bool
next_call(place *p, bool with_pext)
{
    uint64_t word = load_u64(p->at) >> 8;
    const uint8_t *method = p->at + 3;
    if (!(word & 0x80)) {
        word = (word & 0x7f) | word >> 8 << 16;
        method--;
    } else if (G_UNLIKELY(word & 0x8000)) {
        return false;
    }
    uint64_t groups = leb_groups(word, with_pext), step;
    if (!(word >> 23 & 1)) {
        step = sign_extend(groups >> 14, 7);
        p->at = method + 1;
    } else if (!(word >> 31 & 1)) {
        step = sign_extend(groups >> 14, 14);
        p->at = method + 2;
    } else if (!(word >> 39 & 1)) {
        step = sign_extend(groups >> 14, 21);
        p->at = method + 3;
    } else if (!(word >> 47 & 1)) {
        step = sign_extend(groups >> 14, 28);
        p->at = method + 4;
    } else {
        uint64_t far = load_u64(method), stops = ~far & LEB_STOP_BITS;
        if (!stops)
            return false;
        step = leb_of_word(far, leb_length(stops), true, with_pext);
        p->at = method + leb_length(stops);
    }
    p->time += groups & 0x3fff;
    p->method += step;
    return true;
}

/* Most calls make none themselves. Takes the leave of such a one, and gives its bytes, or 0. */
TUNED_INLINE unsigned
next_leave_of_same(place *p, bool with_pext)
{
    uint32_t word = load_u32(p->at);
    if ((word & 0xff8080ff) == (0x8000 | LEAVE)) {
        p->time += leb_groups(word >> 8, with_pext);
        p->at += 4;
        return 4;
    }
    if ((word & 0xff80ff) != LEAVE)
        return 0;
    p->time += word >> 8 & 0x7f;
    p->at += 3;
    return 3;
}

typedef struct {
    call_mode mode;
    decoder *d;
    record *out;
    tree_node *nodes;
    uint32_t *buckets, open;
    uint64_t *seen;
    uint64_t enters, leaves, leave_bytes;
} call_loop;

TUNED_INLINE void
keep(call_loop *loop, unsigned kind, uint64_t time, uint64_t address, uint32_t node)
{
    if (loop->mode == CALLS_AS_RECORDS ||
        (loop->mode == CALLS_FIRST_USES && see_first(loop->seen, SEEN_METHOD_BITS, address)))
        *loop->out++ = record_make(kind, time, address);
    else if (loop->mode >= (kind == MPROF_EVENT_ENTER ? CALLS_WITH_ENTERS : CALLS_WITH_LEAVES))
        *loop->out++ = record_make(TREE_ENTER + kind, time, node);
}

TUNED_INLINE bool
take_enter(call_loop *loop, place *p, uint64_t address, bool with_pext)
{
    bool walks = loop->mode >= CALLS_ADDED_UP;
    uint32_t node = walks ? loop->buckets[tree_bucket(loop->open, address)] : 0;
    if (walks && G_UNLIKELY(loop->nodes[node].address != address ||
                            loop->nodes[node].parent != loop->open)) {
        node = tree_walk_child(loop->d->walk, loop->open, address, (int64_t)p->time);
        loop->nodes = loop->d->walk->tree->nodes.items;
        if (!node)
            return false;
    }
    uint64_t start = p->time;
    keep(loop, MPROF_EVENT_ENTER, start, address, node);
    loop->enters++;
    unsigned leave_bytes = next_leave_of_same(p, with_pext);
    if (leave_bytes && loop->mode != CALLS_FIRST_USES)
        keep(loop, MPROF_EVENT_LEAVE, p->time, address, node);
    loop->leaves += leave_bytes != 0;
    loop->leave_bytes += leave_bytes;
    if (walks && leave_bytes) {
        loop->nodes[node].time += p->time - start;
        loop->nodes[node].calls++;
    } else if (walks) {
        loop->nodes[node].start = (int64_t)start;
        loop->open = node;
    }
    return true;
}

TUNED_INLINE bool
take_leave(call_loop *loop, const place *p, uint64_t address)
{
    uint32_t node = loop->open;
    if (loop->mode >= CALLS_ADDED_UP) {
        tree_node *open = &loop->nodes[node];
        if (G_UNLIKELY(open->address != address || !open->parent))
            return false;
        open->time += p->time - (uint64_t)open->start;
        open->calls++;
        loop->open = open->parent;
    }
    keep(loop, MPROF_EVENT_LEAVE, p->time, address, node);
    loop->leaves++;
    return true;
}

TUNED_INLINE void
decode_series(decoder *d, call_mode mode, bool with_pext)
{
    chunk *c = d->chunk;
    bool walks = mode >= CALLS_ADDED_UP;
    size_t bytes = cursor_left(&d->cursor), room = c->records.capacity - c->records.count;
    if (mode != CALLS_ADDED_UP)
        bytes = MIN(bytes, room * SHORTEST_CALL);
    if (bytes <= LONGEST_PAIR || (walks ? !d->walk->node : !d->has_entered))
        return;
    call_loop loop = {mode, d, c->records.items + c->records.count, .seen = d->methods};
    if (walks) {
        loop.nodes = d->walk->tree->nodes.items;
        loop.buckets = d->walk->buckets;
        loop.open = d->walk->node;
    }
    place done = {d->cursor.at, (uint64_t)c->last_time, d->method};
    uint64_t mask = d->pointer_mask;
    for (const uint8_t *end = done.at + bytes - LONGEST_PAIR; done.at < end;) {
        place next = done;
        if (*next.at == ENTER) {
            if (!next_call(&next, with_pext) ||
                !take_enter(&loop, &next, next.method & mask, with_pext))
                break;
        } else {
            if (*next.at != LEAVE || !next_call(&next, with_pext) ||
                !take_leave(&loop, &next, next.method & mask))
                break;
            loop.leave_bytes += (uint64_t)(next.at - done.at);
        }
        done = next;
    }
    if (done.at == d->cursor.at)
        return;
    if (mode == CALLS_FIRST_USES) /* for the series' last time */
        *loop.out++ = record_make(MPROF_EVENT_LEAVE, done.time, done.method & mask);
    if (walks) {
        d->walk->node = loop.open;
        d->walk->has_moved = true;
    }
    c->records.count = (size_t)(loop.out - c->records.items);
    c->totals[MPROF_EVENT_ENTER].events += loop.enters;
    c->totals[MPROF_EVENT_ENTER].bytes += (uint64_t)(done.at - d->cursor.at) - loop.leave_bytes;
    c->totals[MPROF_EVENT_LEAVE].events += loop.leaves;
    c->totals[MPROF_EVENT_LEAVE].bytes += loop.leave_bytes;
    d->cursor.at = done.at;
    d->time += done.time - (uint64_t)c->last_time;
    d->method = done.method;
}

/* The mode is a constant in each copy of the loop. */
TUNED_INLINE void
decode_in_mode(decoder *d, bool with_pext)
{
    if (d->mode.calls == CALLS_AS_RECORDS)
        decode_series(d, CALLS_AS_RECORDS, with_pext);
    else if (d->mode.calls == CALLS_FIRST_USES)
        decode_series(d, CALLS_FIRST_USES, with_pext);
    else if (d->mode.calls == CALLS_ADDED_UP)
        decode_series(d, CALLS_ADDED_UP, with_pext);
    else if (d->mode.calls == CALLS_WITH_ENTERS)
        decode_series(d, CALLS_WITH_ENTERS, with_pext);
    else
        decode_series(d, CALLS_WITH_LEAVES, with_pext);
}

WITH_X86_EXTENSIONS static void
decode_with_pext(decoder *d)
{
    decode_in_mode(d, true);
}

void
decode_calls(decoder *d)
{
    if (uses_x86_extensions(d->mode))
        decode_with_pext(d);
    else
        decode_in_mode(d, false);
}
