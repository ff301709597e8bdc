#include "lib/view/metrics.h"

#include <mprof/emitter.h>

#define LOGGED(count) .logged = offsetof(mprof_summary, count)

const metric_info metric_table[] = {
    {MPROF_METRIC_RUNNING_TIME, MPROF_COLUMN_TIME, "running-time", "Running time", "calls", "calls",
     LOGGED(calls)},
    {MPROF_METRIC_TIME, MPROF_COLUMN_TIME, "time", "Time", "calls", "calls", LOGGED(calls)},
    {MPROF_METRIC_RUNNING_SAMPLES, MPROF_COLUMN_COUNT, "running-samples", "Running samples",
     "samples of running code", "sample", LOGGED(samples)},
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
    {MPROF_METRIC_GC_TIME, MPROF_COLUMN_TIME, "gc-time", "Collecting time",
     "calls during a collection", "calls,gc", LOGGED(calls)},
    {MPROF_METRIC_COMPILE_TIME, MPROF_COLUMN_TIME, "compile-time", "Compiling time (estimated)",
     "calls that compile", "calls", LOGGED(calls)},
    {MPROF_METRIC_WAIT_SAMPLES, MPROF_COLUMN_COUNT, "wait-samples", "Waiting samples",
     "samples that wait", "sample", LOGGED(samples)},
    {MPROF_METRIC_GC_SAMPLES, MPROF_COLUMN_COUNT, "gc-samples", "Collecting samples",
     "samples during a collection", "sample,gc", LOGGED(samples)},
    {MPROF_METRIC_LOCK_TIME, MPROF_COLUMN_TIME, "lock-time", "Lock waits", "waits for a lock",
     "monitor", LOGGED(lock_contentions)},
    {MPROF_METRIC_EXCEPTIONS, MPROF_COLUMN_COUNT, "exceptions", "Exceptions", "exceptions",
     "exception", LOGGED(exceptions_thrown)},
    {MPROF_METRIC_PROFILER_TIME, MPROF_COLUMN_TIME, "profiler-time", "Profiler's time (estimated)",
     "calls", "calls", LOGGED(calls), .is_of_profiler = true},
    {MPROF_METRIC_TIME_ERROR, MPROF_COLUMN_TIME, "time-error", "Error of the running time", "calls",
     "calls", LOGGED(calls), .is_of_profiler = true},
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
