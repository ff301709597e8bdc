#include "lib/analysis/slowest/method_durations.h"

#include "lib/analysis/percentiles.h"

/* Threads' calls come in no fixed order, so that must not decide between equal ones. */
static bool
beats(const slow_call *call, const slow_call *earlier)
{
    return call->time + (call->thread_number < earlier->thread_number) > earlier->time;
}

bool
durations_is_slow(const method_durations *m, const slow_call *call)
{
    if (call->is_unfinished)
        return !m->unfinished.path || beats(call, &m->unfinished);
    return m->slowest.count < SLOW_CALLS ||
           (!durations_is_usual(m, call->time) && beats(call, &m->slowest.items[SLOW_CALLS - 1]));
}

static slow_call
inheriting_room(slow_call call, const slow_call *displaced)
{
    call.first_part = displaced->first_part;
    call.part_room = displaced->part_room;
    return call;
}

slow_call *
durations_keep(method_durations *m, budget *b, slow_call call)
{
    if (call.is_unfinished) {
        m->unfinished = inheriting_room(call, &m->unfinished);
        return &m->unfinished;
    }
    if (m->slowest.count < SLOW_CALLS && !vector_push(b, &m->slowest, (slow_call){0}))
        return NULL;
    slow_call *at = &m->slowest.items[m->slowest.count - 1];
    call = inheriting_room(call, at);
    for (; at > m->slowest.items && beats(&call, at - 1); at--)
        *at = at[-1];
    *at = call;
    return at;
}

void
durations_count(method_durations *m, budget *b, uint64_t time)
{
    m->shortest = m->buckets.count ? MIN(m->shortest, time) : time;
    m->usual_times = 0;
    if (!vector_extend(b, &m->buckets, (size_t)bucket_of(time) + 1))
        return;
    m->buckets.items[bucket_of(time)]++;
    if (m->slowest.count == SLOW_CALLS && !b->exceeded)
        m->usual_times = m->slowest.items[SLOW_CALLS - 1].time - m->shortest;
}

uint64_t
durations_calls(const method_durations *m)
{
    uint64_t calls = 0;
    for (size_t i = bucket_of(m->shortest); i < m->buckets.count; i++)
        calls += m->buckets.items[i];
    return calls;
}

void
durations_clear(method_durations *m, budget *b)
{
    vector_clear(b, &m->buckets);
    vector_clear(b, &m->slowest);
}

uint64_t
durations_percentile(const method_durations *m, unsigned percent)
{
    uint64_t calls = durations_calls(m), rank = percentile_rank(percent, calls);
    if (calls - rank < m->slowest.count)
        return m->slowest.items[calls - rank].time;
    unsigned bucket = 0;
    for (; bucket + 1 < m->buckets.count && rank > m->buckets.items[bucket]; bucket++)
        rank -= m->buckets.items[bucket];
    uint64_t middle = (bucket_start(bucket) + bucket_start(bucket + 1)) / 2;
    return CLAMP(middle, m->shortest, m->slowest.items[m->slowest.count - 1].time);
}
