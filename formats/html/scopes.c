/* The call paths of all threads merged, whose costs are in the timeline; and the methods of all
 * threads and of each.
 *
 * Costs are added up before the lightest are dropped, so what is written is exact. */
#include "formats/common/table_json.h"
#include "formats/html/report.h"
#include "formats/html/selection.h"
#include "lib/view/metrics.h"

#include <glib.h>

enum {
    MOST_NODES = 20000,
    MOST_METHODS = 5000,
    MOST_OF_THREADS = 20000, /* methods of the single threads together */
    MOST_THREADS = 100,
    MOST_DEPTH = 500 /* or else one runaway recursion would take every node */
};

typedef struct {
    mprof_metric items[METRIC_COUNT];
    size_t count;
} metric_list;

typedef struct {
    VECTOR(path_run) runs;
    VECTOR(rough_share) weights; /* 0 for a thread that is not listed */
} thread_list;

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

static void
raise_weight(rough_share *weights, const call_tree *stacks, size_t node, rough_share share)
{
    if (stacks->nodes.items[node].depth <= MOST_DEPTH)
        weights[node] = MAX(weights[node], share);
}

/* Each node's greatest share of a metric, in all threads or in a listed one. So every metric and
 * every thread keeps what matters to it. */
static void
weigh_nodes(rough_share *weights, const call_tree *stacks, mprof_metric metric,
            const thread_list *threads)
{
    uint64_t *totals = figure_by_node(stacks, (figure){metric, COST_TOTAL});
    uint64_t whole = metric_sum(stacks->profile, metric);
    for (size_t node = 0; totals && node < stacks->nodes.count; node++)
        raise_weight(weights, stacks, node, rough_share_of(totals[node], whole));
    budget_free(stacks->budget, totals);
    const uint64_t *of_path = mprof_profile_costs(stacks->profile, metric)->total;
    for (size_t thread = 0; thread < threads->weights.count; thread++) {
        path_run run = threads->runs.items[thread];
        for (size_t i = 0; threads->weights.items[thread] && i < run.count; i++)
            raise_weight(weights, stacks, stacks->node_of_path[run.paths[i]],
                         rough_share_of(of_path[run.paths[i]], of_path[run.paths[0]]));
    }
}

static void
write_paths(report *r, const metric_list *metrics, const call_tree *stacks,
            const thread_list *threads)
{
    size_t count = stacks->nodes.count;
    rough_share *weights = budget_alloc(r->memory, count, sizeof *weights);
    uint32_t *row_of = r->row_of_node = budget_alloc(r->memory, count, sizeof *row_of);
    json_count(&r->json, "path_count", count);
    json_open(&r->json, "paths", '[');
    if (weights && row_of) {
        for (size_t m = 0; m < metrics->count; m++)
            weigh_nodes(weights, stacks, metrics->items[m], threads);
        keep_heaviest(weights + 1, count - 1, MOST_NODES - 1);
        for (uint32_t node = 0, rows = 0; node < count; node++) {
            const call_node *n = &stacks->nodes.items[node];
            if (node && (!weights[node] || !row_of[n->parent]))
                continue;
            row_of[node] = ++rows;
            json_open(&r->json, NULL, '[');
            json_count(&r->json, NULL, row_of[n->parent] - 1);
            json_count(&r->json, NULL, page_method_name(&r->names, n->method));
            json_count(&r->json, NULL, n->reentered);
            json_close(&r->json, ']');
        }
    }
    json_close(&r->json, ']');
    json_break(&r->json);
    budget_free(r->memory, weights);
}

/* By method id, with the root for method 0. NULL if there is no memory. */
static uint64_t *
costs_by_method(const call_tree *tree, mprof_metric metric, bool total)
{
    uint64_t *costs = figure_by_method(tree, (figure){metric, total ? COST_TOTAL : COST_OWN});
    if (costs && total)
        costs[0] = metric_sum_run(tree->profile, tree->run, metric);
    return costs;
}

/* The root is first. A row has its self and total cost in each metric. */
static void
write_methods(report *r, const metric_list *metrics, const call_tree *tree, const uint32_t *methods,
              size_t count, size_t most)
{
    size_t width = 2 * metrics->count;
    uint64_t *rows = budget_alloc(r->memory, count * width + 1, sizeof *rows);
    rough_share *weights = rows ? budget_alloc(r->memory, count, sizeof *weights) : NULL;
    for (size_t column = 0; weights && column < width; column++) {
        uint64_t *costs = costs_by_method(tree, metrics->items[column / 2], column % 2);
        for (size_t i = 0; costs && i < count; i++) {
            rows[i * width + column] = costs[methods[i]];
            if (column % 2)
                weights[i] = MAX(weights[i], rough_share_of(costs[methods[i]], costs[0]));
        }
        budget_free(r->memory, costs);
    }
    if (weights)
        keep_heaviest(weights + 1, count - 1, most - 1);
    json_count(&r->json, "method_count", count);
    json_open(&r->json, "methods", '[');
    for (size_t i = 0; weights && i < count; i++) {
        if (i && !weights[i])
            continue;
        json_open(&r->json, NULL, '[');
        json_count(&r->json, NULL, 0);
        json_count(&r->json, NULL, page_method_name(&r->names, methods[i]));
        for (size_t column = 0; column < width; column++)
            json_count(&r->json, NULL, rows[i * width + column]);
        json_close(&r->json, ']');
    }
    json_close(&r->json, ']');
    budget_free(r->memory, rows);
    budget_free(r->memory, weights);
}

/* Thread 0 is all of them. */
static void
write_scope(report *r, const metric_list *metrics, const call_tree *tree, uint32_t thread,
            size_t most_methods)
{
    json_break(&r->json);
    json_open(&r->json, NULL, '{');
    json_count(&r->json, "thread", thread ? mprof_log_thread(r->profile->log, thread)->number : 0);
    json_count(&r->json, "name", thread ? page_thread_name(&r->names, thread) : 0);
    json_bool(&r->json, "of_profiler", mprof_log_thread(r->profile->log, thread)->of_profiler);
    intmap numbers = {0};
    VECTOR(uint32_t) methods = {0};
    for (const call_node *n = tree->nodes.items; n < tree->nodes.items + tree->nodes.count; n++)
        if (intmap_number(r->memory, &numbers, n->method) > methods.count)
            (void)vector_push(r->memory, &methods, n->method);
    intmap_clear(r->memory, &numbers);
    if (methods.count)
        write_methods(r, metrics, tree, methods.items, methods.count, most_methods);
    vector_clear(r->memory, &methods);
    json_close(&r->json, '}');
}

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
methods_per_thread(const thread_list *threads)
{
    for (size_t most = MOST_METHODS;; most -= most / 8) {
        size_t methods = 0;
        for (size_t i = 0; i < threads->weights.count; i++)
            if (threads->weights.items[i])
                methods += MIN(threads->runs.items[i].count, most);
        if (methods <= MOST_OF_THREADS)
            return most;
    }
}

static void
write_thread_scopes(report *r, const metric_list *metrics, const thread_list *threads)
{
    size_t most_methods = methods_per_thread(threads);
    for (size_t i = 0; i < threads->weights.count; i++) {
        path_run run = threads->runs.items[i];
        uint32_t thread = mprof_log_path(r->profile->log, run.paths[0])->thread;
        call_tree stacks = {0};
        if (threads->weights.items[i] &&
            call_tree_build_run(&stacks, r->profile, run, r->memory, CALL_TREE_MANAGED)) {
            intmap_number(r->memory, &r->scope_of_thread, thread);
            write_scope(r, metrics, &stacks, thread, most_methods);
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
    keep_heaviest(threads.weights.items, threads.weights.count, MOST_THREADS);
    write_paths(r, &metrics, stacks, &threads);
    json_count(&r->json, "thread_count", threads.weights.count);
    json_open(&r->json, "scopes", '[');
    write_scope(r, &metrics, stacks, 0, MOST_METHODS);
    write_thread_scopes(r, &metrics, &threads);
    json_close(&r->json, ']');
    json_break(&r->json);
    vector_clear(r->memory, &threads.runs);
    vector_clear(r->memory, &threads.weights);
}
