/* Turns what was added up into totals, in an order that does not depend on any id. */
#include "lib/profile/timeline.h"

static const mprof_path *
nodes_of(const profile_state *p)
{
    return p->log->paths.nodes.items;
}

static size_t
path_count(const profile_state *p)
{
    return p->log->paths.nodes.count;
}

static bool
make_columns(profile_state *p, mprof_metric metric)
{
    return vector_extend(p->budget, &p->self[metric], path_count(p)) &&
           vector_extend(p->budget, &p->total[metric], path_count(p));
}

uint32_t
profile_cut_callees(const mprof_log *log, uint32_t path)
{
    if (!log->symbols.reaches_call_depth || log->symbols.passes_call_depth ||
        mprof_log_method(log, mprof_log_path(log, path)->method)->flags & MPROF_METHOD_WAITS)
        return 0;
    return trie_child(&log->paths.children, path, log->symbols.markers[MARKER_CALLEES_CUT]);
}

static uint32_t
cut_callees_of(const profile_state *p, uint32_t path, mprof_metric metric)
{
    bool is_of_time = metric == MPROF_METRIC_TIME || metric == MPROF_METRIC_RUNNING_TIME ||
                      metric == MPROF_METRIC_WAIT_TIME || metric == MPROF_METRIC_GC_TIME ||
                      metric == MPROF_METRIC_COMPILE_TIME || metric == MPROF_METRIC_TIME_ERROR;
    return is_of_time ? profile_cut_callees(p->log, path) : 0;
}

static void
move_to_cut_callees(profile_state *p)
{
    if (!p->log->symbols.reaches_call_depth)
        return;
    for (unsigned metric = 0; metric < METRIC_COUNT; metric++) {
        cost_column *own = &p->self[metric];
        for (uint32_t path = 0, cut; path < own->count; path++) {
            if (own->items[path] && (cut = cut_callees_of(p, path, metric)) && cut < own->count) {
                own->items[cut] = own->items[path];
                own->items[path] = 0;
            }
        }
    }
    for (size_t i = p->timeline ? p->timeline->costs.count : 0; i--;) {
        mprof_timed_cost *cost = &p->timeline->costs.items[i];
        mprof_timed_cost moved = {cut_callees_of(p, cost->path, cost->metric), 0, cost->step,
                                  cost->metric, .amount = cost->amount};
        if (moved.path) {
            cost->amount = 0;
            (void)vector_push(p->budget, &p->timeline->costs, moved);
        }
    }
}

/* What a hidden frame cost goes to its caller, but it is no call of that. */
static void
move_to_shown_paths(profile_state *p, const uint32_t *shown)
{
    for (size_t path = 0; path < path_count(p); path++) {
        if (shown[path] == path)
            continue;
        bool is_hidden = shown[path] == shown[nodes_of(p)[path].parent];
        for (size_t metric = 0; metric < METRIC_COUNT; metric++) {
            cost_column *own = &p->self[metric];
            if (!own->count || !vector_extend(p->budget, own, path_count(p)))
                continue;
            if (!is_hidden || metric != MPROF_METRIC_CALLS)
                accumulate(&own->items[shown[path]], own->items[path]);
            own->items[path] = 0;
        }
        p->path_flags.items[shown[path]] |= is_hidden ? 0 : p->path_flags.items[path];
        p->path_flags.items[path] = 0;
    }
    for (size_t i = 0; i < p->typed.count; i++)
        p->typed.items[i].path = shown[p->typed.items[i].path];
}

static bool
is_left_out(const profile_state *p, size_t path, const bool *reported_threads)
{
    return nodes_of(p)[path].thread && !reported_threads[nodes_of(p)[path].thread];
}

static void
keep_threads(profile_state *p, const bool *reported_threads)
{
    for (cost_column *own = p->self; own < p->self + METRIC_COUNT; own++)
        for (size_t path = 0; path < own->count; path++)
            if (is_left_out(p, path, reported_threads))
                own->items[path] = p->path_flags.items[path] = 0;
    size_t kept = 0;
    for (size_t i = 0; i < p->typed.count; i++)
        if (!is_left_out(p, p->typed.items[i].path, reported_threads))
            p->typed.items[kept++] = p->typed.items[i];
    p->typed.count = kept;
}

static void
drop_profiler_samples(profile_state *p)
{
    static const mprof_metric metrics[] = {MPROF_METRIC_SAMPLES, MPROF_METRIC_RUNNING_SAMPLES,
                                           MPROF_METRIC_WAIT_SAMPLES, MPROF_METRIC_GC_SAMPLES};
    for (size_t i = 0; i < G_N_ELEMENTS(metrics); i++)
        for (size_t path = 0; path < p->self[metrics[i]].count; path++)
            if (mprof_log_thread(p->log, nodes_of(p)[path].thread)->of_profiler)
                p->self[metrics[i]].items[path] = 0;
}

static void
add_up(profile_state *p, mprof_metric metric, uint8_t *has_cost)
{
    size_t zeros = 0;
    while (zeros < p->self[metric].count && !p->self[metric].items[zeros])
        zeros++;
    if (zeros == p->self[metric].count || !make_columns(p, metric))
        return;
    const uint64_t *self = p->self[metric].items;
    uint64_t *total = p->total[metric].items, sum = 0;
    memcpy(total, self, path_count(p) * sizeof *total);
    for (size_t path = path_count(p); path--;) {
        accumulate(&sum, self[path]);
        has_cost[path] |= self[path] != 0;
        if (nodes_of(p)[path].depth)
            accumulate(&total[nodes_of(p)[path].parent], total[path]);
    }
    p->costs[metric] = (mprof_costs){self, total, sum};
}

static int
compare_siblings(const void *left, const void *right, void *state)
{
    static const mprof_metric weights[] = {MPROF_METRIC_RUNNING_TIME, MPROF_METRIC_TIME,
                                           MPROF_METRIC_RUNNING_SAMPLES, MPROF_METRIC_SAMPLES,
                                           MPROF_METRIC_ALLOC_BYTES};
    const profile_state *p = state;
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    for (size_t i = 0; i < G_N_ELEMENTS(weights); i++) {
        const uint64_t *total = p->costs[weights[i]].total;
        if (total && total[a] != total[b])
            return COMPARE(total[b], total[a]);
    }
    return strcmp(mprof_log_method(p->log, nodes_of(p)[a].method)->name,
                  mprof_log_method(p->log, nodes_of(p)[b].method)->name);
}

static int
compare_roots(const void *left, const void *right, void *state)
{
    const profile_state *p = state;
    /* Path 0 has number 0, which wraps around to come last. */
    uint32_t a = mprof_log_thread(p->log, nodes_of(p)[*(const uint32_t *)left].thread)->number - 1;
    uint32_t b = mprof_log_thread(p->log, nodes_of(p)[*(const uint32_t *)right].thread)->number - 1;
    return COMPARE(a, b);
}

/* The listed paths, grouped by parent. The roots are the children of an extra, last path. */
typedef struct {
    uint32_t *children;
    uint32_t *first; /* the children of a path end where the next one's begin */
} family;

static size_t
parent_place(const profile_state *p, size_t path)
{
    return nodes_of(p)[path].depth ? nodes_of(p)[path].parent : path_count(p);
}

static void
group_by_parent(const profile_state *p, uint8_t *listed, family *f)
{
    size_t count = path_count(p);
    for (size_t path = count; path--;) {
        if (!listed[path])
            continue;
        listed[parent_place(p, path)] = 1;
        f->first[parent_place(p, path)]++;
    }
    for (size_t place = 1; place <= count + 1; place++)
        f->first[place] += f->first[place - 1];
    for (size_t path = 0; path < count; path++)
        if (listed[path])
            f->children[--f->first[parent_place(p, path)]] = (uint32_t)path;
}

/* The far end of the order is the stack of paths that have yet to take their place in it. */
static void
walk_in_preorder(profile_state *p, const family *f)
{
    size_t count = f->first[path_count(p) + 1], waiting = count;
    if (!vector_reserve(p->budget, &p->order, count + 1))
        return;
    uint32_t *order = p->order.items;
    for (size_t parent = path_count(p);; parent = order[p->order.count++] = order[waiting++]) {
        size_t child_count = f->first[parent + 1] - f->first[parent];
        waiting -= child_count;
        memcpy(order + waiting, f->children + f->first[parent], child_count * sizeof *order);
        vector_sort_items(order + waiting, child_count, sizeof *order,
                          parent == path_count(p) ? compare_roots : compare_siblings, p);
        if (waiting == count)
            break;
    }
}

static void
order_paths(profile_state *p, uint8_t *listed, const bool *reported_threads)
{
    for (uint32_t id = 1; id < p->log->threads.lives.count; id++) {
        const mprof_thread *thread = mprof_log_thread(p->log, id);
        listed[thread->root] |= !thread->of_profiler && (!reported_threads || reported_threads[id]);
    }
    /* A wait that took no time is a cost too. */
    for (size_t i = 0; i < p->typed.count; i++)
        listed[p->typed.items[i].path] = 1;
    family f = {budget_alloc(p->budget, path_count(p), sizeof(uint32_t)),
                budget_alloc(p->budget, path_count(p) + 2, sizeof(uint32_t))};
    if (f.children && f.first) {
        group_by_parent(p, listed, &f);
        walk_in_preorder(p, &f);
    }
    budget_free(p->budget, f.children);
    budget_free(p->budget, f.first);
}

typedef struct {
    const mprof_log *log;
    uint32_t *ranks; /* of the paths */
} typed_order;

static int
compare_typed(const void *left, const void *right, void *user)
{
    const mprof_typed_cost *a = left, *b = right;
    const typed_order *o = user;
    if (a->metric != b->metric)
        return COMPARE(a->metric, b->metric);
    if (a->path != b->path)
        return COMPARE(o->ranks[a->path], o->ranks[b->path]);
    if (a->type != b->type)
        return strcmp(mprof_log_type(o->log, a->type)->name, mprof_log_type(o->log, b->type)->name);
    return strcmp(mprof_log_method(o->log, a->catcher)->name,
                  mprof_log_method(o->log, b->catcher)->name);
}

/* Joins the costs that filters have moved to one path, and those of a type that has had two ids
 * because its name came late. */
static void
order_typed_costs(profile_state *p)
{
    typed_order o = {p->log, budget_alloc(p->budget, path_count(p), sizeof(uint32_t))};
    if (!o.ranks)
        return;
    for (uint32_t rank = 0; rank < p->order.count; rank++)
        o.ranks[p->order.items[rank]] = rank;
    mprof_typed_cost *typed = p->typed.items;
    for (size_t i = 0; i < p->typed.count; i++)
        typed[i].type = symbols_final_type(&p->log->symbols, typed[i].type);
    vector_sort(&p->typed, compare_typed, &o);
    size_t kept = 0;
    for (size_t i = 0; i < p->typed.count; i++) {
        if (kept && compare_typed(&typed[kept - 1], &typed[i], &o) == 0) {
            typed[kept - 1].count += typed[i].count;
            accumulate(&typed[kept - 1].amount, typed[i].amount);
            typed[kept - 1].longest = MAX(typed[kept - 1].longest, typed[i].longest);
        } else {
            typed[kept++] = typed[i];
        }
    }
    p->typed.count = kept;
    budget_free(p->budget, o.ranks);
}

void
profile_finish(mprof_profile *profile, const uint32_t *shown_paths, const bool *reported_threads)
{
    profile_state *p = (profile_state *)profile;
    profile_stop_adding(p);

    uint8_t *listed = budget_alloc(p->budget, path_count(p) + 1, 1);
    if (listed && vector_extend(p->budget, &p->path_flags, path_count(p))) {
        if (profile_extend_calls(p) && p->timeline)
            timeline_split_times(p);
        tally_clear(p->calls);
        move_to_cut_callees(p);
        if (shown_paths)
            move_to_shown_paths(p, shown_paths);
        if (reported_threads)
            keep_threads(p, reported_threads);
        drop_profiler_samples(p);
        if (p->timeline)
            timeline_finish(p, shown_paths, reported_threads);
        for (unsigned metric = 0; metric < METRIC_COUNT; metric++)
            add_up(p, metric, listed);
        order_paths(p, listed, reported_threads);
        if (p->typed.count)
            order_typed_costs(p);
    }
    budget_free(p->budget, listed);
    profile->paths = p->order.items;
    profile->path_count = p->order.count;
    profile->path_flags = p->path_flags.items;
    profile->typed = p->typed.items;
    profile->typed_count = p->typed.count;
}
