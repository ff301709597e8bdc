#include "lib/order/reorder.h"

#include "lib/decode/buffer.h"
#include "lib/decode/cursor.h"

/* How far to read ahead: a little in any log, and further in one that has shown the need. */
enum { FEW_BUFFERS = 64, FEW_BYTES = 256 << 10, MANY_BUFFERS = 1024, MANY_BYTES = 8 << 20 };

static int64_t
time_of(const chunk *c)
{
    return (int64_t)load_u64(c->bytes.items + 8);
}

static const chunk *
decoded(chunk *c, const layout *format)
{
    if (!c->was_inspected)
        buffer_decode(c, format);
    c->was_inspected = true;
    return c;
}

/* On a coarse clock, the newest buffer can begin at the same time as the one before it. A buffer
 * of names is made at the flush, and belongs before the older buffer that uses them. */
static bool
must_follow(chunk *queued, chunk *added, const layout *format)
{
    if (queued->thread_id != added->thread_id || time_of(queued) < time_of(added) ||
        queued->place.gaps_before != added->place.gaps_before ||
        decoded(queued, format)->totals[MPROF_EVENT_JIT].events == queued->records.count)
        return false;
    return time_of(queued) > time_of(added) || queued->is_displaced ||
           (queued->end > decoded(added, format)->start && added->start <= added->end);
}

/* Only the buffer that came last may be found out of place, and the added one must fit before it.
 * Anything else is a clock that was set back, and file order is then the true one. */
static bool
explains_older_time(const reorder_queue *q, chunk *added, const layout *format)
{
    size_t newly_displaced = 0;
    for (chunk *queued = q->first; queued; queued = queued->next)
        if (!queued->is_displaced && must_follow(queued, added, format) &&
            (newly_displaced++ || decoded(added, format)->end > queued->start))
            return false;
    return true;
}

static void
add(reorder_queue *q, chunk *added)
{
    const layout *format = q->framer->layout;
    /* Such a clock wraps, and its writer keeps the order. */
    q->has_negative_time |= time_of(added) < 0;
    bool may_be_older = !q->has_negative_time && added->bytes.count > BUFFER_HEADER_SIZE &&
                        (added->thread_id || !format->profiler_threads_have_id_zero) &&
                        explains_older_time(q, added, format);
    chunk **link = &q->first, *last = added;
    for (chunk *queued; (queued = *link);) {
        if (may_be_older && must_follow(queued, added, format)) {
            *link = g_steal_pointer(&queued->next);
            last = last->next = queued;
            q->has_reordered = queued->is_displaced = true;
        } else {
            link = &queued->next;
        }
    }
    *link = added;
    q->count++;
    q->bytes += added->bytes.count;
}

static bool
is_full(const reorder_queue *q)
{
    size_t many_bytes = CLAMP(q->framer->pool->budget->limit / 8, FEW_BYTES, MANY_BYTES);
    return q->count >= (q->has_reordered ? MANY_BUFFERS : FEW_BUFFERS) ||
           (q->count > 1 && q->bytes >= (q->has_reordered ? many_bytes : FEW_BYTES));
}

chunk *
reorder_next(reorder_queue *q)
{
    chunk *c;
    while (!is_full(q) && (c = framer_next(q->framer)))
        add(q, c);
    if (!(c = q->first))
        return NULL;
    q->first = g_steal_pointer(&c->next);
    q->count--;
    q->bytes -= c->bytes.count;
    return c;
}

void
reorder_clear(reorder_queue *q)
{
    g_clear_pointer(&q->first, chunk_free_range);
}
