#include "lib/analysis/slowest/estimates.h"

#include "lib/profile/profile.h"

enum { MOST_PROBES_OF_ALLOCATION = 7, MOST_FOR_PROBE = 1000000 };

#define copy_vector(b, to, from)                                                                   \
    for (size_t i = 0; i < (from)->count; i++)                                                     \
    (void)vector_push(b, to, (from)->items[i])

static int
compare_ends(const void *left, const void *right, G_GNUC_UNUSED void *user)
{
    const interruption_end *l = left, *r = right;
    return l->thread != r->thread ? COMPARE(l->thread, r->thread) : COMPARE(l->end, r->end);
}

static void
add_end(estimates *e, budget *b, int64_t end, uint32_t thread, interruptions lengths)
{
    (void)vector_push(b, &e->ends, (interruption_end){end, thread, lengths});
}

/* Only a finished tally has the compilations of methods. */
static void
list_ends(estimates *e, const call_tally *first, const call_tally *finished, const mprof_log *log)
{
    for (size_t i = 0; i < first->own_pauses.count; i++) {
        const world_pause *p = &first->own_pauses.items[i].pause;
        add_end(e, first->budget, p->end, first->own_pauses.items[i].thread,
                (interruptions){.profiler = p->end - p->walk, .collecting = p->walk - p->start});
    }
    for (size_t i = 0; i < finished->compilations.count; i++) {
        interruption c = finished->compilations.items[i];
        add_end(e, first->budget, c.end, mprof_log_path(log, c.path)->thread,
                (interruptions){.compiling = (int64_t)c.time});
    }
    for (size_t i = 0; i < first->handovers.count; i++) {
        interruption h = first->handovers.items[i];
        add_end(e, first->budget, h.end, mprof_log_path(log, h.path)->thread,
                (interruptions){.profiler = (int64_t)h.time});
    }
    vector_sort(&e->ends, compare_ends, NULL);
    for (size_t i = 1; i < e->ends.count; i++)
        interruptions_add(&e->ends.items[i].sum, e->ends.items[i - 1].sum);
}

static interruptions
sum_until(const estimates *e, uint32_t thread, int64_t time)
{
    size_t low = 0, high = e->ends.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (compare_ends(&e->ends.items[middle], &(interruption_end){time, thread, {0}}, NULL) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? e->ends.items[low - 1].sum : (interruptions){0};
}

interruptions
estimates_interruptions(const estimates *e, const gathering_run *run, const mprof_event *span)
{
    if (span->call.duration < LONG_STEP || run->calls->is_raw)
        return (interruptions){0};
    int64_t start = span->time - span->call.duration;
    paused_time paused = tally_paused_between(run->calls, start, span->time);
    interruptions early = sum_until(e, span->thread, start),
                  late = sum_until(e, span->thread, span->time);
    return (interruptions){(int64_t)paused.walking + late.profiler - early.profiler,
                           (int64_t)paused.collecting + late.collecting - early.collecting,
                           late.compiling - early.compiling};
}

/* Leaves the number of steps in each path's other_probes. */
static void
count_steps(estimates *e, call_tally *t, const mprof_log *log)
{
    call_cost *costs = t->by_path.items;
    uint64_t others = 0, allocations = MAX(log->summary.allocations, 1);
    for (size_t path = 0; path < t->by_path.count; path++) {
        others += costs[path].other_probes;
        costs[path].other_probes += costs[path].calls;
        costs[log->paths.nodes.items[path].parent].other_probes += costs[path].calls;
    }
    /* Its hidden wrappers are logged as calls too, and nearly all hidden calls are such. */
    e->probes_of_allocation =
        (uint32_t)CLAMP((others + allocations / 2) / allocations, 1, MOST_PROBES_OF_ALLOCATION);
}

/* The run's own profile is finished only after the last pass, so this makes one from a copy. */
void
estimates_make(estimates *e, const gathering_run *run)
{
    mprof_log *log = (mprof_log *)run->profile->log;
    budget *b = &log->budget;
    const call_tally *first = run->calls;
    call_tally copy = {b, first->from, first->to, .is_raw = false}, steps = copy;
    copy_vector(b, &copy.by_path, &first->by_path);
    copy_vector(b, &copy.pauses, &first->pauses);
    copy_vector(b, &copy.before_first_enters, &first->before_first_enters);
    copy_vector(b, &copy.long_compilations, &first->long_compilations);
    copy_vector(b, &copy.compilations, &first->compilations);
    copy_vector(b, &copy.rare, &first->rare);
    copy_vector(b, &copy.last_halts, &first->last_halts);
    tally_finish(&copy, log, run->all_frames);
    list_ends(e, first, &copy, log);
    copy_vector(b, &steps.by_path, &copy.by_path);
    copy_vector(b, &steps.rare, &copy.rare);
    count_steps(e, &steps, log);

    mprof_profile *profile = profile_new(log, MPROF_NEED_PROFILE, &copy);
    if (!b->exceeded)
        profile_finish(profile, NULL, NULL);
    const mprof_costs *added = mprof_profile_costs(profile, MPROF_METRIC_PROFILER_TIME);
    for (size_t path = 0; added && !b->exceeded && path < steps.by_path.count; path++) {
        const call_cost *cost = &steps.by_path.items[path];
        uint64_t time =
            added->self[path] - MIN(tally_rare_of(&steps, cost).paused.walking, added->self[path]);
        uint64_t count = MAX(cost->other_probes, 1);
        (void)vector_push(b, &e->probes, (uint32_t)MIN((time + count / 2) / count, MOST_FOR_PROBE));
    }
    profile_free(profile);
    tally_clear(&copy);
    tally_clear(&steps);
}

void
estimates_clear(estimates *e, budget *b)
{
    vector_clear(b, &e->probes);
    vector_clear(b, &e->ends);
}
