#include "lib/analysis/slowest/causes.h"

#include "lib/model/blocking_calls.h"
#include "lib/model/log.h"
#include "lib/view/metrics.h"
#include "lib/view/names.h"

enum { CALLS_OF_A_BRANCH = 10 };

/* What the paths at and below a method are read with. A metric that the log lacks is NULL. */
typedef struct {
    const mprof_log *log;
    const mprof_costs *calls, *time, *error, *running, *waiting, *collecting, *compiling;
    uint64_t *calls_below; /* by method */
    VECTOR(uint32_t) paths;
} subtree;

static void
add_cost(uint64_t sums[2], const mprof_costs *costs, uint32_t path, bool is_top)
{
    sums[0] += self_cost(costs, path);
    sums[1] += is_top ? total_cost(costs, path) : 0;
}

static uint32_t
number_place(baseline *b, place at)
{
    uint32_t key = at.callee << 2 | (uint32_t)at.is_rare << 1 | at.takes_callees;
    uint32_t number = intmap_number(b->budget, &b->numbers, intmap_pair(key, at.method));
    uint32_t branch = at.is_rare && at.visits ? number : at.branch;
    at = (place){at.callee, at.method, branch, at.visits, at.is_rare, at.takes_callees, {0}, {0}};
    return number <= b->places.count || vector_push(b->budget, &b->places, at) ? number : 0;
}

/* The outermost method that most calls do without takes all below it, unless it is a branch of the
 * program's. Failing that, time goes to the innermost of the program's. A short call is timed only
 * as a whole. */
static uint32_t
place_below(baseline *b, const subtree *s, uint32_t path, uint32_t above)
{
    uint32_t method = s->log->paths.nodes.items[path].method;
    uint64_t calls = s->calls_below[method];
    place at = b->places.items[above - 1];
    bool is_real =
        !(mprof_log_method(s->log, method)->flags & (MPROF_METHOD_WRAPPER | MPROF_METHOD_MARKER));
    bool is_site = method_is_site(s->log, method);
    at.is_rare = is_real && calls * 2 < at.visits;
    if (at.is_rare)
        at.visits = calls >= CALLS_OF_A_BRANCH ? calls : 0;
    bool is_own_branch = at.is_rare && at.visits && is_site;
    if (at.is_rare || (is_real && !at.callee) || is_site) {
        at.method = method;
        at.callee = at.callee && !is_own_branch ? at.callee : method;
    }
    at.takes_callees = (at.is_rare && !is_own_branch) ||
                       (s->time && s->time->total[path] / LONG_STEP < self_cost(s->calls, path));
    return number_place(b, at);
}

/* Lists the paths at and below the method, and marks them with 1: the place of its own code. */
static bool
count_calls(baseline *b, subtree *s, uint32_t method)
{
    const mprof_path *nodes = s->log->paths.nodes.items;
    for (uint32_t path = 0; path < s->log->paths.nodes.count; path++) {
        bool is_below = nodes[path].depth && b->place_of_path[nodes[path].parent];
        if (!is_below && nodes[path].method != method)
            continue;
        if (!vector_push(b->budget, &s->paths, path))
            return false;
        b->place_of_path[path] = 1;
        *(is_below ? &s->calls_below[nodes[path].method] : &b->calls) += self_cost(s->calls, path);
        b->time += self_cost(s->time, path);
        b->error += self_cost(s->error, path);
        b->collecting += self_cost(s->collecting, path);
        b->compiling += self_cost(s->compiling, path);
    }
    return true;
}

static bool
place_paths(baseline *b, const subtree *s)
{
    for (size_t i = 0; i < s->paths.count; i++) {
        uint32_t path = s->paths.items[i], *number = &b->place_of_path[path];
        uint32_t above = b->place_of_path[s->log->paths.nodes.items[path].parent];
        if (above)
            *number =
                b->places.items[above - 1].takes_callees ? above : place_below(b, s, path, above);
        if (!*number)
            return false;
        place *at = &b->places.items[*number - 1];
        add_cost(at->running, s->running, path, *number != above);
        add_cost(at->waiting, s->waiting, path, *number != above);
    }
    return true;
}

bool
baseline_build(baseline *b, budget *memory, const mprof_profile *profile, uint32_t method)
{
    const mprof_summary *summary = mprof_log_summary(profile->log);
    *b = (baseline){memory, profile->log,
                    .place_of_path =
                        budget_alloc(memory, (size_t)summary->paths + 1, sizeof *b->place_of_path)};
    subtree s = {profile->log,
                 mprof_profile_costs(profile, MPROF_METRIC_CALLS),
                 mprof_profile_costs(profile, MPROF_METRIC_TIME),
                 mprof_profile_costs(profile, MPROF_METRIC_TIME_ERROR),
                 mprof_profile_costs(profile, MPROF_METRIC_RUNNING_TIME),
                 mprof_profile_costs(profile, MPROF_METRIC_WAIT_TIME),
                 mprof_profile_costs(profile, MPROF_METRIC_GC_TIME),
                 mprof_profile_costs(profile, MPROF_METRIC_COMPILE_TIME),
                 .calls_below =
                     budget_alloc(memory, (size_t)summary->methods + 1, sizeof(uint64_t))};
    bool sound = b->place_of_path && s.calls_below && count_calls(b, &s, method) &&
                 number_place(b, (place){.method = method, .visits = b->calls}) &&
                 place_paths(b, &s);
    vector_clear(memory, &s.paths);
    budget_free(memory, s.calls_below);
    return sound;
}

void
baseline_clear(baseline *b)
{
    vector_clear(b->budget, &b->places);
    intmap_clear(b->budget, &b->numbers);
    budget_free(b->budget, b->place_of_path);
}

static uint64_t
time_of_all_calls(const baseline *b, const cause *c)
{
    if (!c->where)
        return c->metric == MPROF_METRIC_GC_TIME ? b->collecting : b->compiling;
    return (c->metric == MPROF_METRIC_WAIT_TIME ? c->where->waiting
                                                : c->where->running)[c->is_spread];
}

/* The mean of the other calls that came the same way, but no more than this one's time. */
static uint64_t
typical_time(const baseline *b, const cause *c)
{
    uint64_t whole = time_of_all_calls(b, c), calls = c->where ? c->where->visits : b->calls;
    return calls > 1 ? MIN((whole - MIN(c->time, whole)) / (calls - 1), c->time) : 0;
}

static cause *
cause_at(cause *causes, size_t *count, const place *where, uint32_t metric)
{
    for (size_t i = 0; i < *count; i++)
        if (causes[i].where == where && causes[i].metric == metric)
            return &causes[i];
    causes[*count] = (cause){where, metric, false, 0, 0, 0};
    return &causes[(*count)++];
}

/* Taking a branch explains only what is left: its usual work may stand in for another branch's.
 * Where most of that work is excess, the branch is one cause, with all that it usually calls. */
static void
charge_branches(const baseline *b, cause *causes, size_t *count, uint64_t unexplained)
{
    uint64_t usual[PARTS_OF_A_CALL], all_usual = 0;
    size_t parts = *count;
    for (size_t i = 0; i < parts; i++) {
        const cause *c = &causes[i];
        usual[i] = c->where && c->where->branch ? c->time - c->excess : 0;
        all_usual += usual[i];
    }
    double share = all_usual > unexplained ? (double)unexplained / (double)all_usual : 1;
    for (cause *c = causes; c < causes + parts; c++) {
        if (!usual[c - causes])
            continue;
        uint64_t excess = c->excess + (uint64_t)((double)usual[c - causes] * share);
        const place *where = share < 0.5 ? c->where : &b->places.items[c->where->branch - 1];
        c->excess = 0;
        cause_at(causes, count, where, c->metric)->excess += excess;
    }
}

static int
compare_excesses(const void *left, const void *right, G_GNUC_UNUSED void *user)
{
    return COMPARE(((const cause *)right)->excess, ((const cause *)left)->excess);
}

size_t
find_causes(const baseline *b, const durations *all, const slow_call *call, uint64_t excess,
            cause causes[CAUSES_OF_A_CALL])
{
    size_t count = 0;
    for (size_t part = 0; part < call->part_count; part++) {
        const call_part *p = &all->parts.items[call->first_part + part];
        uint32_t number = MAX(b->place_of_path[p->path], 1);
        cause *c =
            cause_at(causes, &count, p->path ? &b->places.items[number - 1] : NULL, p->metric);
        c->time += (uint64_t)p->time;
        if (method_awaits_lock(mprof_log_method(b->log, mprof_log_path(b->log, p->path)->method)))
            c->lock_wait += (uint64_t)p->time;
        c->is_spread |= p->is_spread && p->time;
    }
    uint64_t explained = 0;
    for (size_t i = 0; i < count; i++)
        explained += causes[i].excess = causes[i].time - typical_time(b, &causes[i]);
    charge_branches(b, causes, &count, excess - MIN(explained, excess));
    vector_sort_items(causes, count, sizeof *causes, compare_excesses, NULL);
    while (count && !causes[count - 1].excess)
        count--;
    for (size_t i = 0; i < count; i++)
        causes[i].excess = MIN(causes[i].excess, excess);
    return count;
}
