/* The call tree and the methods of all threads merged, and of each thread.
 *
 * Costs are added up before the lightest groups are dropped, so what is written is exact. */
#include "formats/common/table_json.h"
#include "formats/html/report.h"
#include "formats/html/selection.h"
#include "lib/view/metrics.h"

#include <glib.h>

enum {
    MOST_NODES = 20000, /* for all threads merged, and again for the single ones together */
    MOST_METHODS = 5000,
    MOST_THREADS = 100,
    MOST_DEPTH = 500 /* or else one runaway recursion would take every node */
};

typedef struct {
    mprof_metric items[METRIC_COUNT];
    size_t count;
} metric_list;

/* A tree's nodes, or its methods in order of first use. Either way the root is group 0. */
typedef struct {
    const call_tree *tree;
    const uint32_t *methods; /* NULL for the nodes */
    size_t count;
} grouping;

static metric_list
write_metrics(report *r)
{
    metric_list metrics = {0};
    json_open(&r->json, "metrics", '[');
    for (unsigned metric = 0; metric < METRIC_COUNT; metric++) {
        if (mprof_profile_costs(r->profile, metric) && !describe_metric(metric)->is_of_profiler) {
            json_text(&r->json, NULL, mprof_metric_name(metric));
            metrics.items[metrics.count++] = metric;
        }
    }
    json_close(&r->json, ']');
    json_open(&r->json, "known_metrics", '[');
    for (const metric_info *info = metric_table; info < metric_table + METRIC_COUNT; info++) {
        json_open(&r->json, NULL, '[');
        json_text(&r->json, NULL, info->name);
        json_text(&r->json, NULL, info->title);
        json_text(&r->json, NULL, column_type_name(info->unit));
        json_close(&r->json, ']');
    }
    json_close(&r->json, ']');
    json_break(&r->json);
    return metrics;
}

static call_node
node_of(const grouping *g, size_t group)
{
    return g->methods ? (call_node){.method = g->methods[group]} : g->tree->nodes.items[group];
}

static size_t
place_of(const grouping *g, size_t group)
{
    return g->methods ? g->methods[group] : group;
}

/* To be read at place_of() a group. NULL if there is no memory. */
static uint64_t *
costs_of(const grouping *g, mprof_metric metric, bool total)
{
    figure f = {metric, total ? COST_TOTAL : COST_OWN};
    uint64_t *costs = g->methods ? figure_by_method(g->tree, f) : figure_by_node(g->tree, f);
    if (costs && total)
        costs[0] = metric_sum_run(g->tree->profile, g->tree->run, metric);
    return costs;
}

/* Each group's greatest share of any metric, so that every metric keeps what matters to it. */
static rough_share *
weigh_groups(report *r, const metric_list *metrics, const grouping *g)
{
    rough_share *weights = budget_alloc(r->memory, g->count, sizeof *weights);
    for (size_t m = 0; weights && m < metrics->count; m++) {
        uint64_t *totals = costs_of(g, metrics->items[m], true);
        for (size_t group = 0; totals && group < g->count; group++) {
            rough_share share = rough_share_of(totals[place_of(g, group)], totals[0]);
            if (node_of(g, group).depth <= MOST_DEPTH)
                weights[group] = MAX(weights[group], share);
        }
        budget_free(r->memory, totals);
    }
    return weights;
}

/* The row of each group, from 1; or 0 for a group that is dropped. NULL if there is no memory. */
static uint32_t *
choose_rows(report *r, const metric_list *metrics, const grouping *g, size_t most)
{
    rough_share *weights = weigh_groups(r, metrics, g);
    uint32_t *row_of = weights ? budget_alloc(r->memory, g->count, sizeof *row_of) : NULL;
    if (row_of) {
        keep_heaviest(weights + 1, g->count - 1, most - 1);
        uint32_t rows = row_of[0] = 1;
        for (size_t group = 1; group < g->count; group++)
            if (weights[group] && row_of[node_of(g, group).parent])
                row_of[group] = ++rows;
    }
    budget_free(r->memory, weights);
    return row_of;
}

/* Self and total for each metric, row after row. NULL if there is no memory. */
static uint64_t *
sum_rows(report *r, const metric_list *metrics, const grouping *g, const uint32_t *row_of,
         size_t most)
{
    size_t columns = 2 * metrics->count;
    uint64_t *sums = budget_alloc(r->memory, most * columns, sizeof *sums);
    for (size_t column = 0; sums && column < columns; column++) {
        uint64_t *costs = costs_of(g, metrics->items[column / 2], column % 2);
        for (size_t group = 0; costs && group < g->count; group++)
            if (row_of[group])
                sums[(row_of[group] - 1) * columns + column] = costs[place_of(g, group)];
        budget_free(r->memory, costs);
    }
    return sums;
}

static void
write_groups(report *r, const metric_list *metrics, const grouping *g, size_t most)
{
    most = MIN(most, g->count);
    uint32_t *row_of = choose_rows(r, metrics, g, most);
    uint64_t *sums = row_of ? sum_rows(r, metrics, g, row_of, most) : NULL;
    const uint64_t *sum = sums;
    json_break(&r->json);
    json_count(&r->json, g->methods ? "method_count" : "node_count", g->count);
    json_open(&r->json, g->methods ? "methods" : "nodes", '[');
    for (size_t group = 0; sums && group < g->count; group++) {
        if (!row_of[group])
            continue;
        json_open(&r->json, NULL, '[');
        json_count(&r->json, NULL, row_of[node_of(g, group).parent] - 1);
        json_count(&r->json, NULL, page_method_name(&r->names, node_of(g, group).method));
        for (size_t n = 0; n < 2 * metrics->count; n++)
            json_count(&r->json, NULL, *sum++);
        json_close(&r->json, ']');
    }
    json_close(&r->json, ']');
    budget_free(r->memory, sums);
    budget_free(r->memory, row_of);
}

/* Thread 0 is all of them. */
static void
write_scope(report *r, const metric_list *metrics, const call_tree *tree, uint32_t thread,
            size_t most_nodes)
{
    json_open(&r->json, NULL, '{');
    json_count(&r->json, "thread", thread ? mprof_log_thread(r->profile->log, thread)->number : 0);
    json_count(&r->json, "name", thread ? page_thread_name(&r->names, thread) : 0);
    write_groups(r, metrics, &(grouping){tree, NULL, tree->nodes.count}, most_nodes);
    intmap numbers = {0};
    VECTOR(uint32_t) methods = {0};
    for (const call_node *n = tree->nodes.items; n < tree->nodes.items + tree->nodes.count; n++)
        if (intmap_number(r->memory, &numbers, n->method) > methods.count)
            (void)vector_push(r->memory, &methods, n->method);
    intmap_clear(r->memory, &numbers);
    if (methods.count)
        write_groups(r, metrics, &(grouping){tree, methods.items, methods.count},
                     MIN(most_nodes, MOST_METHODS));
    vector_clear(r->memory, &methods);
    json_close(&r->json, '}');
}

typedef struct {
    VECTOR(path_run) runs;
    VECTOR(rough_share) weights; /* 0 for a thread that is not listed */
} thread_list;

static rough_share
weigh_thread(const report *r, const metric_list *metrics, uint32_t root)
{
    rough_share heaviest = 0;
    for (size_t m = 0; m < metrics->count; m++) {
        const mprof_costs *costs = mprof_profile_costs(r->profile, metrics->items[m]);
        rough_share share = rough_share_of(costs->total[root], costs->sum);
        heaviest = MAX(heaviest, share);
    }
    return heaviest;
}

/* Lists the threads that have a cost. */
static void
find_threads(report *r, const metric_list *metrics, const call_tree *stacks, thread_list *threads)
{
    for (size_t start = 0, end = 1; start < stacks->run.count; start = end++) {
        while (end < stacks->run.count && stacks->node_of_path[stacks->run.paths[end]])
            end++;
        path_run run = {stacks->run.paths + start, end - start};
        rough_share share = run.paths[0] ? weigh_thread(r, metrics, run.paths[0]) : 0;
        if (share && vector_push(r->memory, &threads->runs, run))
            (void)vector_push(r->memory, &threads->weights, share);
    }
}

/* One limit for every thread, which lets the large ones have what the small ones leave. */
static size_t
nodes_per_thread(const thread_list *threads)
{
    for (size_t most = MOST_NODES;; most -= most / 8) {
        size_t nodes = 0;
        for (size_t i = 0; i < threads->weights.count; i++)
            if (threads->weights.items[i])
                nodes += MIN(threads->runs.items[i].count, most);
        if (nodes <= MOST_NODES)
            return most;
    }
}

static void
write_thread_scopes(report *r, const metric_list *metrics, thread_list *threads)
{
    const mprof_log *log = r->profile->log;
    keep_heaviest(threads->weights.items, threads->weights.count, MOST_THREADS);
    size_t most_nodes = nodes_per_thread(threads);
    for (size_t i = 0; i < threads->weights.count; i++) {
        path_run run = threads->runs.items[i];
        call_tree stacks = {0};
        if (threads->weights.items[i] &&
            call_tree_build_run(&stacks, r->profile, run, r->memory, CALL_TREE_EVERY_FRAME)) {
            json_break(&r->json);
            write_scope(r, metrics, &stacks, mprof_log_path(log, run.paths[0])->thread, most_nodes);
        }
        call_tree_clear(&stacks);
    }
}

void
report_scopes(report *r, const call_tree *stacks)
{
    metric_list metrics = write_metrics(r);
    thread_list threads = {0};
    find_threads(r, &metrics, stacks, &threads);
    json_count(&r->json, "thread_count", threads.weights.count);
    json_break(&r->json);
    json_open(&r->json, "scopes", '[');
    write_scope(r, &metrics, stacks, 0, MOST_NODES);
    write_thread_scopes(r, &metrics, &threads);
    json_close(&r->json, ']');
    json_break(&r->json);
    vector_clear(r->memory, &threads.runs);
    vector_clear(r->memory, &threads.weights);
}
