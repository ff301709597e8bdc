#include "lib/analysis/slowest/method_durations.h"

#include "lib/analysis/percentiles.h"

/* Threads' calls come in no fixed order, so that must not decide between equal ones. */
static int
compare_calls(const void *left, const void *right, G_GNUC_UNUSED void *user)
{
    const slow_call *l = left, *r = right;
    if (l->time != r->time)
        return COMPARE(r->time, l->time);
    return l->thread_number != r->thread_number ? COMPARE(l->thread_number, r->thread_number)
                                                : COMPARE(l->end, r->end);
}

bool
durations_is_slow(const method_durations *m, uint64_t time, uint32_t thread_number)
{
    if (m->slowest.count < SLOW_CALLS)
        return true;
    const slow_call *least = &m->slowest.items[m->least];
    return time + (thread_number < least->thread_number) > least->time;
}

/* The calls are large, and so stay unsorted until the end. */
void
durations_keep(method_durations *m, budget *b, const slow_call *call)
{
    if (m->slowest.count == SLOW_CALLS)
        m->slowest.items[m->least] = *call;
    else if (!vector_push(b, &m->slowest, *call) || m->slowest.count < SLOW_CALLS)
        return;
    for (uint32_t i = 0; i < SLOW_CALLS; i++)
        if (compare_calls(&m->slowest.items[i], &m->slowest.items[m->least], NULL) > 0)
            m->least = i;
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
        m->usual_times = m->slowest.items[m->least].time - m->shortest;
}

void
durations_finish(method_durations *m)
{
    for (size_t i = 0; i < m->buckets.count; i++)
        m->calls += m->buckets.items[i];
    vector_sort(&m->slowest, compare_calls, NULL);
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
    uint64_t rank = percentile_rank(percent, m->calls);
    if (m->calls - rank < m->slowest.count)
        return m->slowest.items[m->calls - rank].time;
    unsigned bucket = 0;
    for (; bucket + 1 < m->buckets.count && rank > m->buckets.items[bucket]; bucket++)
        rank -= m->buckets.items[bucket];
    uint64_t middle = (bucket_start(bucket) + bucket_start(bucket + 1)) / 2;
    return CLAMP(middle, m->shortest, m->slowest.items[m->slowest.count - 1].time);
}
