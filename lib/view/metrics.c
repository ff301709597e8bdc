#include "lib/view/metrics.h"

#include <mprof/emitter.h>

#define LOGGED(count) .logged = offsetof(mprof_summary, count)

const metric_info metric_table[] = {
    {MPROF_METRIC_TIME, MPROF_COLUMN_TIME, "time", "Time", "calls", "calls", LOGGED(calls)},
    {MPROF_METRIC_SAMPLES, MPROF_COLUMN_COUNT, "samples", "Samples", "samples", "sample",
     LOGGED(samples)},
    {MPROF_METRIC_ALLOC_BYTES, MPROF_COLUMN_BYTES, "alloc-bytes", "Allocated bytes", "allocations",
     "alloc", LOGGED(allocations)},
    {MPROF_METRIC_ALLOC_OBJECTS, MPROF_COLUMN_COUNT, "alloc-objects", "Allocated objects",
     "allocations", "alloc", LOGGED(allocations)},
    {MPROF_METRIC_LIVE_BYTES, MPROF_COLUMN_BYTES, "live-bytes", "Live bytes",
     "objects in heap shots", "alloc,heapshot", .needs = MPROF_NEED_LIVE},
    {MPROF_METRIC_LIVE_OBJECTS, MPROF_COLUMN_COUNT, "live-objects", "Live objects",
     "objects in heap shots", "alloc,heapshot", .needs = MPROF_NEED_LIVE},
    {MPROF_METRIC_CALLS, MPROF_COLUMN_COUNT, "calls", "Calls", "calls", "calls", LOGGED(calls)},
    {MPROF_METRIC_WAIT_TIME, MPROF_COLUMN_TIME, "wait-time", "Waiting time", "calls that wait",
     "calls", LOGGED(calls)},
    {MPROF_METRIC_LOCK_TIME, MPROF_COLUMN_TIME, "lock-time", "Lock waits", "waits for a lock",
     "monitor", LOGGED(lock_contentions)},
    {MPROF_METRIC_EXCEPTIONS, MPROF_COLUMN_COUNT, "exceptions", "Exceptions", "exceptions",
     "exception", LOGGED(exceptions_thrown)},
};

const metric_info *
describe_metric(mprof_metric metric)
{
    const metric_info *info = metric_table;
    while (info->metric != metric)
        info++;
    return info;
}

const char *
mprof_metric_name(unsigned metric)
{
    return metric < METRIC_COUNT ? describe_metric(metric)->name : NULL;
}

bool
metric_is_logged(const mprof_summary *summary, mprof_metric metric)
{
    const metric_info *info = describe_metric(metric);
    if (info->needs & MPROF_NEED_LIVE)
        return summary->heapshot_count && summary->heapshots[summary->heapshot_count - 1].objects;
    return *(const uint64_t *)(const void *)((const char *)summary + info->logged);
}

mprof_metric
best_metric(const mprof_summary *summary)
{
    for (const metric_info *info = metric_table; info < metric_table + METRIC_COUNT; info++)
        if (!info->needs && metric_is_logged(summary, info->metric))
            return info->metric;
    return metric_table[0].metric;
}
