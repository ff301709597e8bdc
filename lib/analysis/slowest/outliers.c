#include "lib/analysis/slowest/outliers.h"

#include "lib/analysis/sites.h"
#include "lib/model/log.h"
#include "lib/view/metrics.h"
#include "lib/view/names.h"

enum {
    REPEATED = 5,             /* calls */
    NOTABLE_NS = 100000,      /* less can be an interrupt */
    MOST_LOST_NS = 2000000000 /* by record, when the program is killed */
};

/* Of all of a method's calls. */
typedef struct {
    uint64_t time, waiting;
    bool calls_program;
} method_totals;

uint64_t
silence_after(const mprof_log *log, const slow_call *unfinished)
{
    const mprof_summary *s = mprof_log_summary(log);
    int64_t silence = s->last_time - unfinished->end;
    bool lived_on = s->clean_shutdown == 0 && !log->threads.lives.items[unfinished->thread].ended;
    return lived_on && silence > MOST_LOST_NS ? (uint64_t)silence : 0;
}

uint32_t
last_open_site(const mprof_profile *profile, uint32_t path)
{
    const mprof_path *deepest = mprof_log_path(profile->log, path);
    for (size_t i = 0; i < profile->path_count; i++) {
        const mprof_path *node = mprof_log_path(profile->log, profile->paths[i]);
        if (profile->path_flags[profile->paths[i]] & MPROF_PATH_STILL_OPEN &&
            node->thread == deepest->thread && node->depth > deepest->depth) {
            deepest = node;
            path = profile->paths[i];
        }
    }
    return site_of_path(profile->log, path);
}

/* What a clean exit leaves open is the call that exits, and the idle threads'. */
static uint64_t
time_of_unfinished(const mprof_log *log, const method_durations *m)
{
    if (!m->unfinished.path || mprof_log_summary(log)->clean_shutdown == 1)
        return 0;
    return m->unfinished.time + silence_after(log, &m->unfinished);
}

const slow_call *
hung_call(const mprof_log *log, const method_durations *m)
{
    return time_of_unfinished(log, m) > m->slowest.items[0].time ? &m->unfinished : NULL;
}

static void
add_up(method_totals *totals, const mprof_profile *profile)
{
    const mprof_costs *time = mprof_profile_costs(profile, MPROF_METRIC_TIME),
                      *waiting = mprof_profile_costs(profile, MPROF_METRIC_WAIT_TIME);
    for (size_t i = 0; i < profile->path_count; i++) {
        uint32_t path = profile->paths[i];
        const mprof_path *node = mprof_log_path(profile->log, path);
        accumulate(&totals[node->method].time, total_cost(time, path));
        accumulate(&totals[node->method].waiting, total_cost(waiting, path));
        /* Asking whose a method is takes long, and matters only where the caller waits. */
        if (node->depth && total_cost(waiting, node->parent) &&
            method_is_site(profile->log, node->method))
            totals[mprof_log_path(profile->log, node->parent)->method].calls_program = true;
    }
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
        uint64_t worst = MAX(m->slowest.items[0].time, time_of_unfinished(log, m));
        bool only_waits =
            !totals[id].calls_program && totals[id].waiting > totals[id].time / 10 * 9;
        if (stands_out(m, worst, totals[id].time) && !method_is_framework(log, id))
            (void)vector_push(b, found,
                              (outlier){id, only_waits, worst, known_method_name(log, id)});
    }
    budget_free(b, totals);
    vector_sort(found, compare_outliers, NULL);
}
