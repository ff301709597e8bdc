#include "lib/analysis/ranking.h"
#include "lib/support/options.h"
#include "lib/support/presets.h"

#include <glib.h>
#include <mprof/emitter.h>
#include <string.h>

#define DETAIL MPROF_COLUMN_DETAIL
#define CALLS                                                                                      \
    {                                                                                              \
        COLUMN_CALLS, {MPROF_METRIC_CALLS, COST_OWN}, 0                                            \
    }
#define TOTAL_TIME                                                                                 \
    {                                                                                              \
        COLUMN_TOTAL_NS, {MPROF_METRIC_TIME, COST_TOTAL}, 0                                        \
    }

static const source calls = {
    .metric = MPROF_METRIC_TIME,
    .advice = "calls",
    .figure_count = 6,
    .figures = {CALLS,
                TOTAL_TIME,
                {COLUMN_SELF_NS, {MPROF_METRIC_RUNNING_TIME, COST_OWN}, 0},
                {COLUMN_WAIT_NS, {MPROF_METRIC_WAIT_TIME, COST_TOTAL}, 0},
                {COLUMN_GC_NS, {MPROF_METRIC_GC_TIME, COST_TOTAL}, DETAIL},
                {COLUMN_COMPILE_NS, {MPROF_METRIC_COMPILE_TIME, COST_TOTAL}, DETAIL}},
};

static const source samples = {
    .metric = MPROF_METRIC_SAMPLES,
    .advice = "sample",
    .figure_count = 4,
    .figures = {{COLUMN_SELF_SAMPLES, {MPROF_METRIC_RUNNING_SAMPLES, COST_OWN}, 0},
                {COLUMN_TOTAL_SAMPLES, {MPROF_METRIC_RUNNING_SAMPLES, COST_TOTAL}, 0},
                {COLUMN_WAIT_SAMPLES, {MPROF_METRIC_WAIT_SAMPLES, COST_TOTAL}, 0},
                {COLUMN_GC_SAMPLES, {MPROF_METRIC_GC_SAMPLES, COST_TOTAL}, DETAIL}},
};

/* What holds the program's methods up. */
#define PART_OF_TIME(column, part)                                                                 \
    &(const source){MPROF_METRIC_TIME, "calls", .figure_count = 3,                                 \
                    .figures = {CALLS, TOTAL_TIME, {column, {part, COST_AT_SITE}, 0}}},            \
        2
#define PART_OF_SAMPLES(column, part)                                                              \
    &(const source){MPROF_METRIC_SAMPLES, "sample", .figure_count = 1,                             \
                    .figures = {{column, {part, COST_AT_SITE}, 0}}},                               \
        0

static const source allocations = {
    .metric = MPROF_METRIC_ALLOC_BYTES,
    .advice = "alloc",
    .by_type = true,
    .needs = MPROF_NEED_TYPED_COSTS,
    .figure_count = 2,
    .figures = {{COLUMN_BYTES, {MPROF_METRIC_ALLOC_BYTES, COST_TOTAL}, 0},
                {COLUMN_OBJECTS, {MPROF_METRIC_ALLOC_OBJECTS, COST_TOTAL}, 0}},
};

static const source exceptions = {
    .metric = MPROF_METRIC_EXCEPTIONS,
    .advice = "exception,alloc",
    .by_type = true,
    .needs = MPROF_NEED_TYPED_COSTS | MPROF_NEED_OBJECT_TYPES,
    .figure_count = 1,
    .figures = {{COLUMN_THROWS, {MPROF_METRIC_EXCEPTIONS, COST_TOTAL}, 0}},
};

static const source locks = {
    .metric = MPROF_METRIC_LOCK_TIME,
    .advice = "monitor,alloc",
    .by_type = true,
    .needs = MPROF_NEED_TYPED_COSTS | MPROF_NEED_OBJECT_TYPES,
    .figure_count = 1,
    .figures = {{COLUMN_WAIT_NS, {MPROF_METRIC_LOCK_TIME, COST_TOTAL}, 0}},
};

/* The best default first. */
static const ranking rankings[] = {
    {"self", "self time", &calls, 2},
    {"time", "total time", &calls, 1},
    {"calls", "calls", &calls, 0},
    {"samples", "running samples", &samples, 0},
    {"alloc", "allocated bytes", &allocations, 0},
    {"exceptions", "throws", &exceptions, 0},
    {"locks", "time waited for locks", &locks, 0},
    {"wait", "waiting time", PART_OF_TIME(COLUMN_WAIT_NS, MPROF_METRIC_WAIT_TIME)},
    {"gc", "collecting time", PART_OF_TIME(COLUMN_GC_NS, MPROF_METRIC_GC_TIME)},
    {"compile", "compiling time", PART_OF_TIME(COLUMN_COMPILE_NS, MPROF_METRIC_COMPILE_TIME)},
    {"wait", "waiting samples", PART_OF_SAMPLES(COLUMN_WAIT_SAMPLES, MPROF_METRIC_WAIT_SAMPLES)},
    {"gc", "collecting samples", PART_OF_SAMPLES(COLUMN_GC_SAMPLES, MPROF_METRIC_GC_SAMPLES)},
};

const ranking *
ranking_find(const char *key)
{
    for (size_t i = 0; i < G_N_ELEMENTS(rankings); i++)
        if (g_ascii_strcasecmp(key, rankings[i].key) == 0)
            return &rankings[i];
    return NULL;
}

const ranking *
ranking_for(const ranking *by, const mprof_profile *profile)
{
    for (const ranking *other = by; other < rankings + G_N_ELEMENTS(rankings); other++)
        if (strcmp(other->key, by->key) == 0 && source_is_held(other->source, profile))
            return other;
    return by;
}

uint32_t
ranking_needs(const ranking *by)
{
    /* Exceptions and locks are the default only without allocations, which give their types. */
    return by ? by->source->needs : MPROF_NEED_TYPED_COSTS;
}

figure
ranking_figure(const ranking *by)
{
    return by->source->figures[by->figure_index].figure;
}

const ranking *
ranking_default(const mprof_profile *one, const mprof_profile *other, mprof_error *error)
{
    bool filtered = false;
    for (size_t i = 0; i < G_N_ELEMENTS(rankings); i++) {
        const source *s = rankings[i].source;
        if (source_is_held(s, one) && source_is_held(s, other))
            return &rankings[i];
        filtered |= metric_is_logged(mprof_log_summary(one->log), s->metric) &&
                    metric_is_logged(mprof_log_summary(other->log), s->metric);
    }
    const char *events = "calls, samples, allocations, exceptions or waits for a lock";
    if (filtered)
        mprof_fail(error, MPROF_ERROR_NO_DATA, "no %s are left to report; try wider filters",
                   events);
    else
        mprof_fail(error, MPROF_ERROR_NO_DATA, "%s no %s%s; record with %s%s",
                   one == other ? "the log has" : "the logs have", events,
                   one == other ? "" : " in common", how_to_record("sample").text,
                   mprof_log_summary(one->log)->heapshot_count ? "; for heap shots, see leaks"
                                                               : "");
    return NULL;
}

bool
source_is_held(const source *s, const mprof_profile *profile)
{
    return mprof_profile_costs(profile, s->metric) ||
           mprof_profile_costs(profile, s->figures[0].figure.metric);
}

bool
source_was_recorded(const source *s, const mprof_profile *profile)
{
    const mprof_summary *summary = mprof_log_summary(profile->log);
    if (metric_is_logged(summary, s->metric))
        return true;
    /* A sound program can do without these two; the others are missing only by mistake. */
    return (s == &exceptions || s == &locks) &&
           was_recorded_with(summary->options, describe_metric(s->metric)->record_with);
}

mprof_status
source_fail(const source *s, const mprof_profile *profile, const char *subject, mprof_error *error)
{
    const metric_info *info = describe_metric(s->metric);
    if (metric_is_logged(mprof_log_summary(profile->log), s->metric))
        return mprof_fail(error, MPROF_ERROR_NO_DATA,
                          "%s has %s, but none to report for these threads and times", subject,
                          info->events);
    if (source_was_recorded(s, profile))
        return mprof_fail(error, MPROF_ERROR_NO_DATA,
                          "%s has no %s: it was recorded with %s, and none happened", subject,
                          info->events, info->record_with);
    return mprof_fail(error, MPROF_ERROR_NO_DATA, "%s has no %s; record with %s", subject,
                      info->events, how_to_record(s->advice).text);
}
