/* Most steps hold a probe and next to nothing else, so a probe costs what the cheapest of the
 * common steps do. That drifts within a run, and is found anew for each region: a path that is
 * seldom called, with the often called ones below it, which ran at the same moments. */
#include "lib/profile/probe_cost.h"

#include <glib.h>

enum {
    OFTEN = 64,                  /* calls */
    FEWEST_OBSERVED_STEPS = 200, /* of a path */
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
static const double most_drift_beside = 3;  /* the same, beside other threads' probes */
static const double above_measured = 1.1;   /* times the slowest probes that record timed */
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
    double doubt;       /* how far the cost may be off, beyond its noise */
    double delay;       /* the long steps' time for each ns of short ones */
    bool shows_delay;   /* which else is only the usual one */
} estimate;

/* What holds for the whole log. */
typedef struct {
    estimate usual;
    double shortest; /* step */
    /* The most that a probe can cost: in a region, if some of its steps are as short as any, and if
     * only one path shows it. */
    double most, most_if_bare, most_alone;
} log_bounds;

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
common_delay(const probed_paths *paths, observation *all, size_t count)
{
    for (observation *o = all; o < all + count; o++) {
        path_steps s = paths->steps_of(paths->state, o->path);
        o->value = (double)s.long_time / (double)MAX(s.short_time, 1);
    }
    vector_sort_items(all, count, sizeof *all, compare_observations, NULL);
    return MIN(quantile(all, count, nearly_half), most_delay);
}

typedef struct {
    double time;
    double below_mean; /* of its path */
} shortest_step;

/* Other threads slow most probes but never all, while work in every step lengthens even the
 * shortest. */
static shortest_step
find_shortest_step(const probed_paths *paths, const observation *all, size_t count)
{
    shortest_step found = {UINT16_MAX, UINT16_MAX};
    for (const observation *o = all; o < all + count; o++) {
        double time = paths->steps_of(paths->state, o->path).shortest_step;
        if (time < found.time)
            found = (shortest_step){time, MAX(o->value - time, 0)};
    }
    return found;
}

/* Uses the observations up. Where every step does real work, the whole log's estimate stands. */
static estimate
estimate_region(const probed_paths *paths, observation *sorted, size_t count,
                const log_bounds *bounds)
{
    estimate of_log = bounds->usual;
    double cheapest = quantile(sorted, count, cheapest_share);
    while (sorted[count - 1].value > cheapest * like_cheapest)
        count--;
    shortest_step shortest = find_shortest_step(paths, sorted, count);
    bool has_bare_step = shortest.time <= bounds->shortest * most_drift;
    if (cheapest > (has_bare_step ? bounds->most_if_bare : bounds->most)) {
        /* That estimate is mostly of cold code, whose probes are slower than a loop's. */
        of_log.cost = MIN(of_log.cost, bounds->shortest + shortest.below_mean);
        return of_log;
    }
    estimate e = {.cost = quantile(sorted, count, nearly_half), .delay = usual_delay};
    if (cheapest > bounds->most)
        e.doubt = e.cost - of_log.cost;
    else if (shortest.time <= e.cost)
        e.doubt = shortest.time - bounds->shortest;
    e.shows_delay = balance_weights(sorted, count);
    if (e.shows_delay)
        e.delay = common_delay(paths, sorted, count);
    else if (e.cost > bounds->most_alone)
        return of_log;
    /* A lone path's excess over the rest of the log can be work as well as drift. */
    e.error =
        MAX(e.cost * least_error, e.cost - (e.shows_delay ? cheapest : MIN(cheapest, of_log.cost)));
    return e;
}

/* What exceeds the probes by less than the error is noise, which would add up over many paths. */
static uint64_t
probe_part(uint64_t time, double expected, double error)
{
    return (double)time <= expected + error ? time : (uint64_t)expected;
}

/* A loop that allocates may have no cheap path, but its allocator wrappers show the probes. Any
 * of the path's interruptions can lie in those. */
static double
bound_by_allocators(double cost, path_steps s, const log_bounds *bounds)
{
    double most = (double)s.allocator_time / (double)s.allocator_steps;
    double least = most - (double)(s.long_time + s.other_time) / (double)s.allocator_steps;
    return MIN(least <= bounds->most_if_bare ? MAX(cost, least) : cost, most);
}

static void
apply(const probed_paths *paths, size_t path, estimate e, const log_bounds *bounds)
{
    path_steps s = paths->steps_of(paths->state, path);
    if (s.allocator_steps >= ENOUGH_STEPS) {
        e.cost = bound_by_allocators(e.cost, s, bounds);
        e.error = e.cost * least_error / 2; /* since they lie among its own steps */
    }
    double n = (double)s.short_steps, delay = n * e.cost * e.delay;
    uint64_t most = s.short_time - MIN(s.short_time, 1 + s.short_steps / MOST_STEPS_IN_NS);
    /* Delays come in whole time slices, so their variance is their sum times one of those. What
     * other paths show is as uncertain again, and on a busy machine three deviations are common. */
    double excess = (double)s.long_time - delay;
    double shown = e.shows_delay ? 3 * 3 * 2 * delay : 0, usual = 2 * 2 * n * e.cost * usual_delay;
    bool may_be_chance = excess * excess <= MAX(shown, usual) * TIME_SLICE;
    uint64_t time = MIN(probe_part(s.short_time, n * e.cost, n * e.error), most) +
                    (may_be_chance ? s.long_time : probe_part(s.long_time, delay, delay));
    paths->take(paths->state, path, time, (uint64_t)(n * MAX(e.error, e.doubt) + delay));
}

static log_bounds
bounds_around(double cost, double shortest, double measured, bool has_busy_threads)
{
    /* A call that was cut off can have any length. */
    log_bounds b = {{cost, cost * least_error, .doubt = measured - cost},
                    MAX(shortest, cost / 2),
                    cost * most_drift,
                    cost * (has_busy_threads ? most_drift_beside : most_drift),
                    cost * most_drift_alone};
    if (measured > 0)
        b.most = b.most_if_bare = b.most_alone = MAX(b.most_alone, measured * above_measured);
    return b;
}

/* The usual cost is 0 if the log has too few steps, or none that is a bare probe. */
static log_bounds
bound_whole_log(mprof_log *log, const probed_paths *paths)
{
    uint64_t limit =
        CLAMP(MOST_CLOCK_READS * (uint64_t)log->layout->timer_overhead, MOST_COST, LONG_STEP);
    uint64_t *weights = budget_alloc(&log->budget, (size_t)limit + 1, sizeof *weights); /* by ns */
    uint64_t steps = 0, whole = 0, cost = 0, shortest = limit;
    uint32_t busy_thread = 0;
    bool has_busy_threads = false;
    for (size_t path = 0; weights && path < log->paths.nodes.count; path++) {
        path_steps s = paths->steps_of(paths->state, path);
        steps += s.short_steps;
        shortest = MIN(shortest, s.shortest_step);
        if (s.short_steps >= ENOUGH_STEPS) {
            has_busy_threads |= busy_thread && busy_thread != log->paths.nodes.items[path].thread;
            busy_thread = log->paths.nodes.items[path].thread;
        }
        if (s.short_steps && s.is_whole) {
            weights[MIN(s.short_time / s.short_steps, limit)] += MIN(s.short_steps, MOST_WEIGHT);
            whole += MIN(s.short_steps, MOST_WEIGHT);
        }
    }
    uint64_t wanted = (uint64_t)((double)whole * cheapest_share);
    for (; weights && cost < limit && weights[cost] <= wanted; cost++)
        wanted -= weights[cost];
    budget_free(&log->budget, weights);
    return bounds_around(steps >= ENOUGH_STEPS && cost < limit ? (double)cost : 0, (double)shortest,
                         MIN(log->counters.slowest_probe, (double)LONG_STEP), has_busy_threads);
}

typedef VECTOR(observation) observation_list;

/* Of the paths with enough steps to matter, in order of region and mean. */
static observation_list
observe(mprof_log *log, const probed_paths *paths, uint32_t *regions)
{
    observation_list all = {0};
    for (uint32_t path = 0; path < log->paths.nodes.count; path++) {
        const mprof_path *node = &log->paths.nodes.items[path];
        path_steps s = paths->steps_of(paths->state, path);
        regions[path] = node->depth && s.calls >= OFTEN ? regions[node->parent] : path;
        if (s.short_steps >= FEWEST_OBSERVED_STEPS)
            (void)vector_push(&log->budget, &all,
                              (observation){(double)s.short_time / (double)s.short_steps,
                                            s.short_steps, regions[path], path});
    }
    vector_sort(&all, compare_observations, NULL);
    return all;
}

void
estimate_probe_times(mprof_log *log, const probed_paths *paths)
{
    budget *b = &log->budget;
    size_t count = log->paths.nodes.count;
    log_bounds bounds = bound_whole_log(log, paths);
    uint32_t *places = bounds.usual.cost > 0 ? budget_alloc(b, count, sizeof *places) : NULL;
    if (!places)
        return;
    observation_list all = observe(log, paths, places);

    /* From here on, a path's place is one more than its estimate's; or 0 for the whole log's. */
    memset(places, 0, count * sizeof *places);
    VECTOR(estimate) estimates = {0};
    for (size_t first = 0, end = 0; first < all.count; first = end) {
        observation *region = all.items + first;
        while (end < all.count && all.items[end].region == region->region)
            end++;
        if (weight_of(region, end - first) >= ENOUGH_STEPS &&
            vector_push(b, &estimates, estimate_region(paths, region, end - first, &bounds)))
            places[region->region] = (uint32_t)estimates.count;
    }
    for (size_t path = 0; path < count; path++) {
        const mprof_path *node = &log->paths.nodes.items[path];
        if (!places[path] && node->depth)
            places[path] = places[node->parent];
        apply(paths, path,
              places[path] && estimates.count ? estimates.items[places[path] - 1] : bounds.usual,
              &bounds);
    }
    vector_clear(b, &estimates);
    vector_clear(b, &all);
    budget_free(b, places);
}
