/* What each metric is called, and how it is recorded. A new one needs only its row here. */
#ifndef VIEW_METRICS_H
#define VIEW_METRICS_H

#include <mprof/analysis.h>

enum { METRIC_COUNT = MPROF_METRIC_TIME_ERROR + 1 };

typedef struct {
    mprof_metric metric;
    mprof_column_type unit;
    const char *name, *title;
    const char *events;      /* that it comes from, in a sentence */
    const char *record_with; /* the profiler's options for them */
    size_t logged;           /* the offset of their count in the summary */
    uint32_t needs;          /* beyond a profile */
    bool is_of_profiler;     /* it tells of the measurement, and not of the program */
} metric_info;

/* The most telling come first. */
extern const metric_info metric_table[METRIC_COUNT];

const metric_info *describe_metric(mprof_metric metric);
/* Whether the log, unfiltered, has the events that a metric comes from. */
bool metric_is_logged(const mprof_summary *summary, mprof_metric metric);
/* The most telling that is logged, and that every profile has. */
mprof_metric best_metric(const mprof_summary *summary);

/* A metric that the profile lacks is NULL, and costs nothing. */
static inline uint64_t
self_cost(const mprof_costs *costs, uint32_t path)
{
    return costs ? costs->self[path] : 0;
}

static inline uint64_t
total_cost(const mprof_costs *costs, uint32_t path)
{
    return costs ? costs->total[path] : 0;
}

#endif
