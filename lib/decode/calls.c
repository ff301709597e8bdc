/* The tuned loop for enters and leaves. Programs repeat themselves, so the processor foresees its
 * branches, and starts on a call before it knows the length of the one before. */
#include "lib/decode/tuned.h"

enum { LEAVE = 0x13, ENTER = 0x23, SHORTEST_CALL = 3, LONGEST_PAIR = 16, MOST_BYTES = 1 << 19 };

_Static_assert(MOST_BYTES / SHORTEST_CALL < UINT32_MAX / LONG_STEP, "a short call's end is enough");

/* Registers are scarce, so one holds three counts. */
enum { LEAVES_SHIFT = 20, LEAVE_BYTES_SHIFT = 40, COUNT_MASK = (1 << 20) - 1 };

typedef struct {
    uint64_t time, method; /* steps */
    size_t bytes;          /* 0 if the event is not for this loop */
} call_steps;

/* The word has a code, a step of time in two bytes, and then the method's step, which in the buffer
 * comes after the head's bytes. */
TUNED_INLINE call_steps
read_call(const uint8_t *at, uint64_t word, size_t head, bool with_pext)
{
    uint64_t groups = leb_groups(word, with_pext), time = groups >> 7 & 0x3fff;
    if (!(word >> 31 & 1))
        return (call_steps){time, (uint64_t)((int64_t)(groups << 36) >> 57), head + 1};
    if (!(word >> 39 & 1))
        return (call_steps){time, (uint64_t)((int64_t)(groups << 29) >> 50), head + 2};
    if (!(word >> 47 & 1))
        return (call_steps){time, (uint64_t)((int64_t)(groups << 22) >> 43), head + 3};
    if (LIKELY(!(word >> 55 & 1)))
        return (call_steps){time, (uint64_t)((int64_t)(groups << 15) >> 36), head + 4};
    uint64_t far = load_u64(at + head), stops = ~far & LEB_STOP_BITS;
    if (!stops)
        return (call_steps){0};
    return (call_steps){time, leb_of_word(far, leb_length(stops), true, with_pext),
                        head + leb_length(stops)};
}

/* Most calls make none themselves. This reads the leave of such a one. */
TUNED_INLINE call_steps
read_leave_of_same(const uint8_t *at, bool with_pext)
{
    uint32_t word = load_u32(at);
    if (LIKELY((word & 0xff8080ff) == (0x8000 | LEAVE)))
        return (call_steps){leb_groups(word, with_pext) >> 7, 0, 4};
    return (call_steps){word >> 8 & 0x7f, 0, (word & 0xff80ff) == LEAVE ? 3 : 0};
}

/* A copy of what the loop changes, which its stores cannot alias. */
typedef struct {
    call_mode mode;
    const uint8_t *at;
    uint64_t time, method, counts;
    record *out;
    short_call *returned;
    tree_node *nodes;
    uint64_t open;
    call_cache *cache;
} call_loop;

TUNED_INLINE void
advance(call_loop *loop, unsigned kind, call_steps steps, uint64_t address, uint64_t node,
        uint64_t duration)
{
    loop->at += steps.bytes;
    loop->time += steps.time;
    loop->method += steps.method;
    if (loop->mode != CALLS_WITH_LEAVES)
        loop->counts += kind == MPROF_EVENT_ENTER
                            ? 1
                            : (1 << LEAVES_SHIFT) + ((uint64_t)steps.bytes << LEAVE_BYTES_SHIFT);
    if (loop->mode == CALLS_AS_RECORDS)
        *loop->out++ = record_make(kind, loop->time, address);
    else if (loop->mode == CALLS_WITH_LEAVES && kind == MPROF_EVENT_LEAVE)
        *loop->returned++ = (short_call){(uint32_t)loop->time, (uint16_t)node, (uint16_t)duration};
    else if (call_mode_includes(loop->mode,
                                kind == MPROF_EVENT_ENTER ? CALLS_WITH_ENTERS : CALLS_WITH_LEAVES))
        *loop->out++ = record_make(TREE_ENTER + kind, loop->time, call_operand(node, duration));
}

TUNED_INLINE void
keep_first_use(call_loop *loop, unsigned kind, uint64_t address)
{
    if (loop->mode == CALLS_FIRST_USES && see_first(loop->cache->seen, SEEN_METHOD_BITS, address))
        *loop->out++ = record_make(kind, loop->time, address);
}

TUNED_INLINE void
add_up(call_loop *loop, uint64_t node, uint64_t duration)
{
    if (loop->mode >= CALLS_ADDED_UP && loop->mode != CALLS_WITH_LEAVES)
        tree_node_add_call(&loop->nodes[node], duration);
}

TUNED_INLINE bool
take_enter(decoder *d, call_loop *loop, call_steps steps, bool with_pext)
{
    if (UNLIKELY(!steps.bytes))
        return false;
    bool walks = loop->mode >= CALLS_ADDED_UP;
    uint64_t address = (loop->method + steps.method) & d->pointer_mask;
    uint64_t node = walks ? loop->cache->buckets[tree_bucket(loop->open, address)] : 0;
    if (walks && (UNLIKELY(loop->nodes[node].address != address) ||
                  UNLIKELY(loop->nodes[node].parent != (uint32_t)loop->open))) {
        node = tree_walk_child(d->walk, (uint32_t)loop->open, address,
                               (int64_t)(loop->time + steps.time));
        loop->nodes = d->walk->tree->nodes.items;
        if (!node || (loop->mode == CALLS_WITH_LEAVES && node > UINT16_MAX))
            return false;
    }
    advance(loop, MPROF_EVENT_ENTER, steps, address, node, 0);
    keep_first_use(loop, MPROF_EVENT_ENTER, address);
    call_steps leave = read_leave_of_same(loop->at, with_pext);
    if (leave.bytes) {
        advance(loop, MPROF_EVENT_LEAVE, leave, address, node, leave.time);
        add_up(loop, node, leave.time);
    } else if (walks) {
        loop->nodes[node].start = (int64_t)loop->time;
        loop->open = node;
    }
    return true;
}

TUNED_INLINE bool
take_leave(const decoder *d, call_loop *loop, call_steps steps)
{
    if (UNLIKELY(!steps.bytes))
        return false;
    uint64_t address = (loop->method + steps.method) & d->pointer_mask, node = loop->open,
             duration = 0;
    if (loop->mode >= CALLS_ADDED_UP) {
        tree_node *open = &loop->nodes[node];
        duration = loop->time + steps.time - (uint64_t)open->start;
        bool is_too_long = call_mode_includes(loop->mode, CALLS_WITH_LEAVES) &&
                           duration > (loop->mode == CALLS_WITH_BOTH ? UINT32_MAX : UINT16_MAX);
        if (UNLIKELY(open->address != address) || UNLIKELY(!open->parent) || UNLIKELY(is_too_long))
            return false;
        add_up(loop, node, duration);
        loop->open = open->parent;
    }
    advance(loop, MPROF_EVENT_LEAVE, steps, address, node, duration);
    keep_first_use(loop, MPROF_EVENT_LEAVE, address);
    return true;
}

static void
finish_series(decoder *d, call_loop loop)
{
    chunk *c = d->chunk;
    uint64_t leave_bytes = loop.counts >> LEAVE_BYTES_SHIFT;
    if (loop.mode == CALLS_FIRST_USES) /* for the series' last time */
        *loop.out++ = record_make(MPROF_EVENT_LEAVE, loop.time, loop.method & d->pointer_mask);
    if (d->walk) {
        d->walk->node = (uint32_t)loop.open;
        d->walk->has_moved = true;
    }
    c->records.count = (size_t)(loop.out - c->records.items);
    if (loop.mode == CALLS_WITH_LEAVES)
        tree_walk_short_calls(d->walk, (int64_t)loop.time, loop.returned);
    c->totals[MPROF_EVENT_ENTER].events += loop.counts & COUNT_MASK;
    c->totals[MPROF_EVENT_ENTER].bytes += (uint64_t)(loop.at - d->cursor.at) - leave_bytes;
    c->totals[MPROF_EVENT_LEAVE].events += loop.counts >> LEAVES_SHIFT & COUNT_MASK;
    c->totals[MPROF_EVENT_LEAVE].bytes += leave_bytes;
    d->cursor.at = loop.at;
    d->time += loop.time - (uint64_t)c->last_time;
    d->method = loop.method;
}

TUNED_INLINE void
decode_series(decoder *d, call_mode mode, bool with_pext)
{
    chunk *c = d->chunk;
    bool walks = mode >= CALLS_ADDED_UP;
    size_t bytes = MIN(cursor_left(&d->cursor), MOST_BYTES);
    if (mode == CALLS_WITH_LEAVES) {
        if (d->walk->tree->nodes.count > UINT16_MAX ||
            !vector_reserve(c->budget, &c->short_calls, c->bytes.count / SHORTEST_CALL))
            return;
    } else if (mode != CALLS_ADDED_UP) {
        bytes = MIN(bytes, (c->records.capacity - c->records.count) * SHORTEST_CALL);
    }
    if (bytes <= LONGEST_PAIR || (walks ? !d->walk->node : !d->has_entered))
        return;
    call_loop loop = {mode,
                      d->cursor.at,
                      (uint64_t)c->last_time,
                      d->method,
                      0,
                      c->records.items + c->records.count,
                      mode == CALLS_WITH_LEAVES ? c->short_calls.items + c->short_calls.count
                                                : NULL,
                      walks ? d->walk->tree->nodes.items : NULL,
                      walks ? d->walk->node : 0,
                      d->cache};
    for (const uint8_t *end = loop.at + bytes - LONGEST_PAIR; LIKELY(loop.at < end);) {
        uint64_t word = load_u64(loop.at), head = word & 0x8080ff;
        bool taken;
        if (head == (0x8000 | ENTER)) {
            taken = take_enter(d, &loop, read_call(loop.at, word, 3, with_pext), with_pext);
        } else if (LIKELY(head == (0x8000 | LEAVE))) {
            taken = take_leave(d, &loop, read_call(loop.at, word, 3, with_pext));
        } else {
            /* A time of one byte is widened, and a longer one left to the plain decoder. */
            call_steps steps = read_call(loop.at, (word & 0x7fff) | word >> 16 << 24, 2, with_pext);
            taken = (uint16_t)(word & 0x80ff) == ENTER
                        ? take_enter(d, &loop, steps, with_pext)
                        : (word & 0x80ff) == LEAVE && take_leave(d, &loop, steps);
        }
        if (UNLIKELY(!taken))
            break;
    }
    if (loop.at > d->cursor.at)
        finish_series(d, loop);
}

/* A function for each mode and kind of processor, so that each gets the registers to itself. */
#define LOOPS(name, mode)                                                                          \
    static void name(decoder *d)                                                                   \
    {                                                                                              \
        decode_series(d, mode, false);                                                             \
    }                                                                                              \
    WITH_X86_EXTENSIONS static void name##_with_pext(decoder *d)                                   \
    {                                                                                              \
        decode_series(d, mode, true);                                                              \
    }

LOOPS(as_records, CALLS_AS_RECORDS)
LOOPS(first_uses, CALLS_FIRST_USES)
LOOPS(added_up, CALLS_ADDED_UP)
LOOPS(with_enters, CALLS_WITH_ENTERS)
LOOPS(with_leaves, CALLS_WITH_LEAVES)
LOOPS(with_both, CALLS_WITH_BOTH)

void
decode_calls(decoder *d)
{
    static void (*const loops[][2])(decoder *) = {{as_records, as_records_with_pext},
                                                  {first_uses, first_uses_with_pext},
                                                  [CALLS_ADDED_UP] = {added_up, added_up_with_pext},
                                                  {with_enters, with_enters_with_pext},
                                                  {with_leaves, with_leaves_with_pext},
                                                  {with_both, with_both_with_pext}};
    loops[d->mode.calls][uses_x86_extensions(d->mode)](d);
}
