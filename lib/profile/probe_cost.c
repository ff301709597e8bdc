/* Most steps hold a probe and next to nothing else, so a probe costs what the cheapest of the
 * common steps do. That drifts within a run, and is found anew for each region: a path that is
 * seldom called, with the often called ones below it, which ran at the same moments. */
#include "lib/profile/probe_cost.h"

#include <glib.h>

enum {
    OFTEN = 64,            /* calls */
    ENOUGH_STEPS = 1000,   /* for an estimate */
    MOST_WEIGHT = 16,      /* of a path in the whole log's estimate, lest one loop decide it */
    MOST_COST = 800,       /* ns for a probe, */
    MOST_CLOCK_READS = 25, /* or this many times the timer's overhead, where that is more */
    TIME_SLICE = 4000000,  /* ns */
    MOST_STEPS_IN_NS = 2   /* what is too short to time still took some */
};

static const double cheapest_share = 0.1;   /* of the steps */
static const double like_cheapest = 1.5;    /* times their mean */
static const double most_drift = 2;         /* times the whole log's estimate */
static const double most_drift_alone = 1.4; /* the same, where only one path shows it */
static const double least_error = 0.1;      /* of a probe's cost */
static const double nearly_half = 0.45; /* a caller has half the steps, and its callees the rest */
static const double usual_delay = 0.03, most_delay = 2; /* as in an estimate */

typedef struct {
    double value;
    uint64_t weight;
    uint32_t region, path;
} observation;

typedef struct {
    double cost, error; /* ns for each step */
    double delay;       /* the long steps' time for each ns of short ones */
} estimate;

static int
compare_observations(const void *left, const void *right, G_GNUC_UNUSED void *user)
{
    const observation *a = left, *b = right;
    return a->region != b->region ? COMPARE(a->region, b->region) : COMPARE(a->value, b->value);
}

static uint64_t
weight_of(const observation *all, size_t count)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += all[i].weight;
    return sum;
}

/* Of at least one observation, in order. */
static double
quantile(const observation *sorted, size_t count, double share)
{
    uint64_t wanted = (uint64_t)((double)weight_of(sorted, count) * share);
    for (; count > 1 && sorted->weight <= wanted; count--)
        wanted -= sorted++->weight;
    return sorted->value;
}

static size_t
observe(const path_steps *steps, size_t count, const uint32_t *regions, observation *all)
{
    size_t made = 0;
    for (uint32_t path = 0; path < count; path++) {
        uint64_t n = steps[path].short_steps;
        if (n && (regions || steps[path].is_whole))
            all[made++] =
                (observation){(double)steps[path].short_time / (double)n,
                              regions ? n : MIN(n, MOST_WEIGHT), regions ? regions[path] : 0, path};
    }
    vector_sort_items(all, made, sizeof *all, compare_observations, NULL);
    return made;
}

/* A path cannot vouch for itself, so none keeps more weight than all the others have. Returns
 * whether enough is left. */
static bool
balance_weights(observation *all, size_t count)
{
    uint64_t whole = weight_of(all, count);
    for (observation *o = all; o < all + count; o++)
        o->weight = MIN(o->weight, whole - o->weight);
    return weight_of(all, count) >= ENOUGH_STEPS;
}

/* Delays hit all paths alike, so long steps that only one has are its own work. */
static double
common_delay(const path_steps *steps, observation *all, size_t count)
{
    for (observation *o = all; o < all + count; o++)
        o->value = (double)steps[o->path].long_time / (double)MAX(steps[o->path].short_time, 1);
    vector_sort_items(all, count, sizeof *all, compare_observations, NULL);
    return MIN(quantile(all, count, nearly_half), most_delay);
}

/* Uses the observations up. Where every step does real work, the whole log's estimate stands. */
static estimate
estimate_region(const path_steps *steps, observation *sorted, size_t count, estimate of_log)
{
    double cheapest = quantile(sorted, count, cheapest_share);
    if (cheapest > of_log.cost * most_drift)
        return of_log;
    while (sorted[count - 1].value > cheapest * like_cheapest)
        count--;
    estimate e = {.cost = quantile(sorted, count, nearly_half), .delay = usual_delay};
    if (balance_weights(sorted, count))
        e.delay = common_delay(steps, sorted, count);
    else
        e.cost = MIN(e.cost, of_log.cost * most_drift_alone);
    e.error = MAX(e.cost * least_error, e.cost - cheapest);
    return e;
}

/* What exceeds the probes by less than the error is noise, which would add up over many paths. */
static uint64_t
probe_part(uint64_t time, double expected, double error)
{
    return (double)time <= expected + error ? time : (uint64_t)expected;
}

static void
apply(path_steps *s, estimate e)
{
    double n = (double)s->short_steps, delay = n * e.cost * e.delay;
    uint64_t most = s->short_time - MIN(s->short_time, 1 + s->short_steps / MOST_STEPS_IN_NS);
    /* Delays come in whole time slices, so their variance is their sum times one of those. */
    double excess = (double)s->long_time - delay;
    bool may_be_chance = excess * excess <= 4 * MAX(delay, n * e.cost * usual_delay) * TIME_SLICE;
    s->probe_time = MIN(probe_part(s->short_time, n * e.cost, n * e.error), most) +
                    (may_be_chance ? s->long_time : probe_part(s->long_time, delay, delay));
    s->error = (uint64_t)(n * e.error + delay);
}

static void
estimate_regions(const mprof_log *log, path_steps *steps, uint32_t *regions, observation *all,
                 estimate *estimates)
{
    const mprof_path *paths = log->paths.nodes.items;
    size_t count = log->paths.nodes.count;
    size_t made = observe(steps, count, NULL, all);
    uint64_t all_steps = 0;
    for (size_t path = 0; path < count; path++)
        all_steps += steps[path].short_steps;
    if (!made || all_steps < ENOUGH_STEPS)
        return;
    estimate of_log = {.cost = quantile(all, made, cheapest_share)};
    if (of_log.cost > MAX(MOST_COST, MOST_CLOCK_READS * (double)log->layout->timer_overhead))
        return; /* no step is a bare probe */
    of_log.error = of_log.cost * least_error;

    for (uint32_t path = 0; path < count; path++)
        regions[path] =
            paths[path].depth && steps[path].calls >= OFTEN ? regions[paths[path].parent] : path;
    made = observe(steps, count, regions, all);
    for (size_t first = 0, end = 0; first < made; first = end) {
        while (end < made && all[end].region == all[first].region)
            end++;
        if (weight_of(all + first, end - first) >= ENOUGH_STEPS)
            estimates[all[first].region] = estimate_region(steps, all + first, end - first, of_log);
    }
    for (size_t path = 0; path < count; path++) {
        if (estimates[path].cost <= 0)
            estimates[path] = paths[path].depth ? estimates[paths[path].parent] : of_log;
        apply(&steps[path], estimates[path]);
    }
}

void
estimate_probe_times(mprof_log *log, path_steps *steps)
{
    budget *b = &log->budget;
    size_t count = log->paths.nodes.count;
    uint32_t *regions = budget_alloc(b, count, sizeof *regions);
    observation *all = budget_alloc(b, count, sizeof *all);
    estimate *estimates = budget_alloc(b, count, sizeof *estimates);
    if (regions && all && estimates)
        estimate_regions(log, steps, regions, all, estimates);
    budget_free(b, regions);
    budget_free(b, all);
    budget_free(b, estimates);
}
