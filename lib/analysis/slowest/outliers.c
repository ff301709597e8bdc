#include "lib/analysis/slowest/outliers.h"

#include "lib/analysis/sites.h"
#include "lib/model/blocking_calls.h"
#include "lib/view/metrics.h"
#include "lib/view/names.h"

enum {
    REPEATED = 5,       /* calls */
    NOTABLE_NS = 100000 /* less can be an interrupt */
};

/* Of all of a method's calls. */
typedef struct {
    uint64_t time, waiting;
    bool calls_program, awaits_lock;
} method_totals;

/* What a clean exit leaves open is the call that exits, and the idle threads'. */
static uint64_t
time_of_unfinished(const mprof_log *log, const durations *all, const method_durations *m)
{
    if (!m->unfinished.path || mprof_log_summary(log)->clean_shutdown == 1)
        return 0;
    return m->unfinished.time + all->last_positions.items[m->unfinished.thread].silence;
}

const slow_call *
hung_call(const mprof_log *log, const durations *all, const method_durations *m)
{
    return time_of_unfinished(log, all, m) > m->slowest.items[0].time ? &m->unfinished : NULL;
}

static void
add_up(method_totals *totals, const mprof_profile *profile)
{
    const mprof_log *log = profile->log;
    const mprof_costs *time = mprof_profile_costs(profile, MPROF_METRIC_TIME),
                      *waiting = mprof_profile_costs(profile, MPROF_METRIC_WAIT_TIME);
    for (size_t i = 0; i < profile->path_count; i++) {
        uint32_t path = profile->paths[i];
        const mprof_path *node = mprof_log_path(log, path);
        accumulate(&totals[node->method].time, total_cost(time, path));
        accumulate(&totals[node->method].waiting, total_cost(waiting, path));
        /* These questions take long, and matter only where the caller waits. */
        if (!node->depth || !total_cost(waiting, node->parent))
            continue;
        if (method_is_site(log, node->method))
            totals[mprof_log_path(log, node->parent)->method].calls_program = true;
        else if (method_awaits_lock(mprof_log_method(log, node->method)))
            totals[site_of_path(log, path)].awaits_lock = true;
    }
}

/* The longest call is left out, or else a single stall would pass for a habit. */
static bool
usually_waits(const method_totals *t, const method_durations *m)
{
    uint64_t longest = m->slowest.items[0].time;
    return t->waiting > longest &&
           t->waiting - longest > (t->time - MIN(longest, t->time)) / 10 * 9;
}

/* A thread that ends in a wait for a signal or for input may only have had nothing to do. The main
 * thread is taken to be stuck, unless the method usually waits. */
static bool
may_be_idle(const mprof_log *log, const durations *all, const slow_call *unfinished, bool is_usual)
{
    const last_position *last = &all->last_positions.items[unfinished->thread];
    const mprof_method *innermost = mprof_log_method(log, last->method);
    return last->silence > unfinished->time && innermost->flags & MPROF_METHOD_WAITS &&
           !method_awaits_lock(innermost) && (is_usual || unfinished->thread_number != 1);
}

static outlier
judge(const mprof_log *log, const durations *all, uint32_t method, const method_totals *t)
{
    const method_durations *m = &all->by_method.items[method];
    const slow_call *hung = hung_call(log, all, m), *longest = m->slowest.items;
    bool waits = usually_waits(t, m);
    if (hung && !may_be_idle(log, all, hung, waits))
        return (outlier){method, false, hung, time_of_unfinished(log, all, m),
                         known_method_name(log, method)};
    bool only_waits = waits && !t->calls_program && !t->awaits_lock && longest->thread_number != 1;
    return (outlier){method, only_waits, longest, longest->time, known_method_name(log, method)};
}

/* Where the profile gives all of a method's calls less than its longest, it took the step for one
 * of the system's delays, which hit any method that is called often enough. */
static bool
stands_out(const method_durations *m, uint64_t worst, uint64_t time_of_all)
{
    return worst >= NOTABLE_NS && m->slowest.items[0].time / 2 <= time_of_all &&
           durations_calls(m) >= REPEATED && worst / 2 >= durations_percentile(m, 50);
}

static int
compare_outliers(const void *left, const void *right, G_GNUC_UNUSED void *user)
{
    const outlier *l = left, *r = right;
    if (l->only_waits != r->only_waits)
        return l->only_waits ? 1 : -1;
    return l->worst != r->worst ? COMPARE(r->worst, l->worst) : g_strcmp0(l->name, r->name);
}

void
outliers_find(outlier_list *found, budget *b, const mprof_profile *profile, const durations *all)
{
    const mprof_log *log = profile->log;
    method_totals *totals =
        budget_alloc(b, (size_t)mprof_log_summary(log)->methods + 1, sizeof *totals);
    if (!totals)
        return;
    add_up(totals, profile);
    for (uint32_t id = 0; id < all->by_method.count; id++) {
        const method_durations *m = &all->by_method.items[id];
        if (!m->slowest.count)
            continue;
        outlier judged = judge(log, all, id, &totals[id]);
        if (stands_out(m, judged.worst, totals[id].time) && !method_is_framework(log, id))
            (void)vector_push(b, found, judged);
    }
    budget_free(b, totals);
    vector_sort(found, compare_outliers, NULL);
}
