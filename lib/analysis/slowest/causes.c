#include "lib/analysis/slowest/causes.h"

#include "lib/model/log.h"
#include "lib/view/names.h"

static uint64_t
own_cost(const mprof_profile *profile, mprof_metric metric, uint32_t path)
{
    const mprof_costs *costs = mprof_profile_costs(profile, metric);
    return costs ? costs->self[path] : 0;
}

static void
add_cost(uint64_t sums[2], const mprof_profile *profile, mprof_metric metric, uint32_t path,
         bool is_top)
{
    const mprof_costs *costs = mprof_profile_costs(profile, metric);
    sums[0] += costs ? costs->self[path] : 0;
    sums[1] += costs && is_top ? costs->total[path] : 0;
}

static uint32_t
number_place(baseline *b, place at)
{
    uint32_t key = at.callee << 2 | (uint32_t)at.is_rare << 1 | at.takes_callees;
    uint32_t number = intmap_number(b->budget, &b->numbers, intmap_pair(key, at.method));
    at = (place){at.callee, at.method, at.is_rare, at.takes_callees, {0}, {0}};
    return number <= b->places.count || vector_push(b->budget, &b->places, at) ? number : 0;
}

/* The outermost method that most calls do without takes all below it. Failing that, time goes to
 * the innermost of the program's. A short call is timed only as a whole. */
static uint32_t
place_below(baseline *b, const mprof_profile *profile, uint32_t path, const uint64_t *calls_below)
{
    const mprof_path *node = mprof_log_path(profile->log, path);
    place at = b->places.items[b->place_of_path[node->parent] - 1];
    if (at.takes_callees)
        return b->place_of_path[node->parent];
    bool is_real = !(mprof_log_method(profile->log, node->method)->flags &
                     (MPROF_METHOD_WRAPPER | MPROF_METHOD_MARKER));
    at.is_rare = is_real && calls_below[node->method] * 2 < b->calls;
    if (at.is_rare || (is_real && !at.callee) || method_is_site(profile->log, node->method)) {
        at.method = node->method;
        at.callee = at.callee ? at.callee : node->method;
    }
    const mprof_costs *times = mprof_profile_costs(profile, MPROF_METRIC_TIME);
    at.takes_callees = at.is_rare || (times && times->total[path] / LONG_STEP <
                                                   own_cost(profile, MPROF_METRIC_CALLS, path));
    return number_place(b, at);
}

typedef VECTOR(uint32_t) path_list;

/* Lists the paths at and below the method, and marks them with 1: the place of its own code. */
static bool
count_calls(baseline *b, const mprof_profile *profile, uint32_t method, uint64_t *calls_below,
            path_list *listed)
{
    const mprof_path *nodes = profile->log->paths.nodes.items;
    for (uint32_t path = 0; path < profile->log->paths.nodes.count; path++) {
        bool is_below = nodes[path].depth && b->place_of_path[nodes[path].parent];
        if (!is_below && nodes[path].method != method)
            continue;
        if (!vector_push(b->budget, listed, path))
            return false;
        b->place_of_path[path] = 1;
        *(is_below ? &calls_below[nodes[path].method] : &b->calls) +=
            own_cost(profile, MPROF_METRIC_CALLS, path);
        b->collecting += own_cost(profile, MPROF_METRIC_GC_TIME, path);
        b->compiling += own_cost(profile, MPROF_METRIC_COMPILE_TIME, path);
    }
    return true;
}

bool
baseline_build(baseline *b, budget *memory, const mprof_profile *profile, uint32_t method)
{
    const mprof_summary *summary = mprof_log_summary(profile->log);
    *b = (baseline){memory, .place_of_path = budget_alloc(memory, (size_t)summary->paths + 1,
                                                          sizeof *b->place_of_path)};
    uint64_t *calls_below = budget_alloc(memory, (size_t)summary->methods + 1, sizeof *calls_below);
    path_list listed = {0};
    bool sound = b->place_of_path && calls_below && number_place(b, (place){.method = method}) &&
                 count_calls(b, profile, method, calls_below, &listed);
    for (size_t i = 0; sound && i < listed.count; i++) {
        uint32_t path = listed.items[i], *number = &b->place_of_path[path];
        uint32_t above = b->place_of_path[mprof_log_path(profile->log, path)->parent];
        *number = above ? place_below(b, profile, path, calls_below) : *number;
        sound = *number != 0;
        if (!sound)
            break;
        place *at = &b->places.items[*number - 1];
        add_cost(at->running, profile, MPROF_METRIC_RUNNING_TIME, path, *number != above);
        add_cost(at->waiting, profile, MPROF_METRIC_WAIT_TIME, path, *number != above);
    }
    vector_clear(memory, &listed);
    budget_free(memory, calls_below);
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

static int
compare_excesses(const void *left, const void *right, G_GNUC_UNUSED void *user)
{
    const cause *l = left, *r = right;
    return COMPARE(r->time - r->typical, l->time - l->typical);
}

size_t
find_causes(const baseline *b, const slow_call *call, cause causes[PARTS_OF_A_CALL])
{
    size_t count = 0, kept = 0;
    for (const call_part *p = call->parts; p < call->parts + PARTS_OF_A_CALL; p++) {
        uint32_t number = MAX(b->place_of_path[p->path], 1);
        cause found = {p->path ? &b->places.items[number - 1] : NULL, p->metric, false, 0, 0};
        size_t i = 0;
        while (i < count && (causes[i].where != found.where || causes[i].metric != found.metric))
            i++;
        if (i == count)
            causes[count++] = found;
        causes[i].time += (uint64_t)p->time;
        causes[i].is_spread |= p->is_spread && p->time;
    }
    for (size_t i = 0; i < count; i++) {
        cause c = causes[i];
        uint64_t all = time_of_all_calls(b, &c);
        if (b->calls > 1 && !(c.where && c.where->is_rare))
            c.typical = (all - MIN(c.time, all)) / (b->calls - 1);
        if (c.time > c.typical)
            causes[kept++] = c;
    }
    vector_sort_items(causes, kept, sizeof *causes, compare_excesses, NULL);
    return kept;
}
