/* The call tree and the methods of all threads merged, and of each thread.
 *
 * Costs are added up before the lightest groups are dropped, so what is written is exact. */
#include "formats/html/report.h"
#include "formats/html/selection.h"

#include <glib.h>

enum {
    MOST_NODES = 20000, /* for all threads merged, and again for the single ones together */
    MOST_METHODS = 5000,
    MOST_THREADS = 100,
    MOST_DEPTH = 500, /* or else one runaway recursion would take every node */
    MOST_METRICS = MPROF_METRIC_WAIT_TIME + 1
};

typedef struct {
    const mprof_costs *costs[MOST_METRICS];
    size_t count;
} metric_list;

static metric_list
write_metrics(report *r)
{
    metric_list metrics = {0};
    text_string(&r->out, "\"metrics\":[");
    for (unsigned metric = 0; metric < MOST_METRICS; metric++) {
        const mprof_costs *costs = mprof_profile_costs(r->profile, (mprof_metric)metric);
        if (costs) {
            write_comma(r, metrics.count);
            text_printf(&r->out, "\"%s\"", mprof_metric_name(metric));
            metrics.costs[metrics.count++] = costs;
        }
    }
    text_string(&r->out, "],\n");
    return metrics;
}

/* Each group's greatest share of any metric, so that every metric keeps what matters to it. */
static rough_share *
weigh_groups(report *r, const metric_list *metrics, const grouping *g)
{
    size_t count = g->groups.count;
    uint64_t *totals = budget_alloc(&r->memory, count, sizeof *totals);
    rough_share *weights = totals ? budget_alloc(&r->memory, count, sizeof *weights) : NULL;
    for (size_t m = 0; weights && m < metrics->count; m++) {
        memset(totals, 0, count * sizeof *totals);
        for (size_t i = 0; i < g->run.count; i++)
            if (!g->members[i].nested)
                totals[g->members[i].group] += metrics->costs[m]->total[g->run.paths[i]];
        for (size_t group = 0; group < count; group++) {
            rough_share share = rough_share_of(totals[group], totals[0]);
            if (g->groups.items[group].depth <= MOST_DEPTH)
                weights[group] = MAX(weights[group], share);
        }
    }
    budget_free(&r->memory, totals);
    return weights;
}

/* The row of each group, from 1; or 0 for a group that is dropped. NULL if there is no memory. */
static uint32_t *
choose_rows(report *r, const metric_list *metrics, const grouping *g, size_t most)
{
    rough_share *weights = weigh_groups(r, metrics, g);
    uint32_t *row_of = weights ? budget_alloc(&r->memory, g->groups.count, sizeof *row_of) : NULL;
    if (row_of) {
        keep_heaviest(weights + 1, g->groups.count - 1, most - 1);
        uint32_t rows = row_of[0] = 1;
        for (size_t group = 1; group < g->groups.count; group++)
            if (weights[group] && row_of[g->groups.items[group].parent])
                row_of[group] = ++rows;
    }
    budget_free(&r->memory, weights);
    return row_of;
}

/* Self and total for each metric, row after row. NULL if there is no memory. */
static uint64_t *
sum_rows(report *r, const metric_list *metrics, const grouping *g, const uint32_t *row_of,
         size_t most)
{
    uint64_t *sums = budget_alloc(&r->memory, most * 2 * metrics->count, sizeof *sums);
    for (size_t i = 0; sums && i < g->run.count; i++) {
        size_t row = row_of[g->members[i].group];
        if (!row)
            continue;
        uint64_t *sum = &sums[(row - 1) * 2 * metrics->count];
        for (size_t m = 0; m < metrics->count; m++) {
            *sum++ += metrics->costs[m]->self[g->run.paths[i]];
            *sum++ += g->members[i].nested ? 0 : metrics->costs[m]->total[g->run.paths[i]];
        }
    }
    return sums;
}

static void
write_groups(report *r, const metric_list *metrics, const grouping *g, const char *noun,
             size_t most)
{
    most = MIN(most, g->groups.count);
    uint32_t *row_of = choose_rows(r, metrics, g, most);
    uint64_t *sums = row_of ? sum_rows(r, metrics, g, row_of, most) : NULL;
    const uint64_t *sum = sums;
    text_printf(&r->out, ",\n\"%s_count\":%zu,\"%ss\":[", noun, g->groups.count, noun);
    for (size_t index = 0; sums && index < g->groups.count; index++) {
        if (!row_of[index])
            continue;
        const path_group *group = &g->groups.items[index];
        text_string(&r->out, index ? ",[" : "[");
        text_decimal(&r->out, row_of[group->parent] - 1);
        text_char(&r->out, ',');
        text_decimal(&r->out, index ? page_method_name(&r->names, group->method) : 0);
        for (size_t n = 0; n < 2 * metrics->count; n++) {
            text_char(&r->out, ',');
            text_decimal(&r->out, *sum++);
        }
        text_char(&r->out, ']');
    }
    text_char(&r->out, ']');
    budget_free(&r->memory, sums);
    budget_free(&r->memory, row_of);
}

/* Thread 0 is all of them. */
static void
write_scope(report *r, const metric_list *metrics, const grouping *stacks, uint32_t thread,
            size_t most_nodes)
{
    text_printf(&r->out, "{\"thread\":%u,\"name\":%u",
                thread ? mprof_log_thread(r->profile->log, thread)->number : 0,
                thread ? page_thread_name(&r->names, thread) : 0);
    write_groups(r, metrics, stacks, "node", most_nodes);
    grouping methods = {0};
    if (group_by_method(&methods, stacks, &r->memory))
        write_groups(r, metrics, &methods, "method", MIN(most_nodes, MOST_METHODS));
    grouping_clear(&methods, &r->memory);
    text_char(&r->out, '}');
}

typedef struct {
    VECTOR(path_run) runs;
    VECTOR(rough_share) weights; /* 0 for a thread that is not listed */
} thread_list;

static rough_share
weigh_thread(const metric_list *metrics, uint32_t root)
{
    rough_share heaviest = 0;
    for (size_t m = 0; m < metrics->count; m++) {
        rough_share share = rough_share_of(metrics->costs[m]->total[root], metrics->costs[m]->sum);
        heaviest = MAX(heaviest, share);
    }
    return heaviest;
}

/* Lists the threads that have a cost. */
static void
find_threads(report *r, const metric_list *metrics, const grouping *stacks, thread_list *threads)
{
    for (size_t start = 0, end = 1; start < stacks->run.count; start = end++) {
        while (end < stacks->run.count && stacks->members[end].group)
            end++;
        path_run run = {stacks->run.paths + start, end - start};
        rough_share share = run.paths[0] ? weigh_thread(metrics, run.paths[0]) : 0;
        if (share && vector_push(&r->memory, &threads->runs, run))
            (void)vector_push(&r->memory, &threads->weights, share);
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
        grouping stacks = {0};
        if (threads->weights.items[i] && group_by_stack(&stacks, log, run, &r->memory)) {
            text_string(&r->out, ",\n");
            write_scope(r, metrics, &stacks, mprof_log_path(log, run.paths[0])->thread, most_nodes);
        }
        grouping_clear(&stacks, &r->memory);
    }
}

void
report_scopes(report *r, const grouping *stacks)
{
    metric_list metrics = write_metrics(r);
    thread_list threads = {0};
    find_threads(r, &metrics, stacks, &threads);
    text_printf(&r->out, "\"thread_count\":%zu,\n\"scopes\":[", threads.weights.count);
    write_scope(r, &metrics, stacks, 0, MOST_NODES);
    write_thread_scopes(r, &metrics, &threads);
    text_string(&r->out, "],\n");
    vector_clear(&r->memory, &threads.runs);
    vector_clear(&r->memory, &threads.weights);
}
