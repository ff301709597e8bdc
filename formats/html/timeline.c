/* The costs by step of time, from which the page makes each tree, and the allocations of a range.
 */
#include "formats/html/report.h"
#include "lib/view/metrics.h"

#include <glib.h>

enum { MOST_VALUES = 200000 };

/* Series beside the metrics: the innermost call as a step begins, and its frames that are folded.
 */
enum { OPEN_CALLS = METRIC_COUNT, OPEN_FOLDED_CALLS };

/* Where a cost lies, as seen from the nearest node that the page has. */
enum { IN_NODE, IN_FOLDED_FRAMEWORK, IN_FOLDED_PROGRAM, PLACES };

/* A list is a thread's scope, or 0 for the threads without one, or this. */
enum { ALLOCATIONS = UINT8_MAX, ROW_BITS = 12 };

typedef struct {
    uint64_t key; /* from the top: 8 bits of list, 32 of slot, 8 of metric and 16 of step */
    uint64_t amount;
} value;

typedef struct {
    report *report;
    const call_tree *stacks;
    uint32_t *kept_above; /* by node: the nearest that has a row */
    VECTOR(value) values;
} collector;

static uint64_t
series_of(const value *v)
{
    return v->key >> 16;
}

static void
add(collector *c, uint64_t list, uint32_t slot, unsigned metric, unsigned step, uint64_t amount)
{
    if (amount)
        (void)vector_push(c->report->memory, &c->values,
                          (value){list << 56 | (uint64_t)slot << 24 | metric << 16 | step, amount});
}

static void
add_allocation(collector *c, const mprof_timed_cost *cost, uint32_t node)
{
    const report *r = c->report;
    uint32_t stack = intmap_get(&r->row_of_stack, intmap_pair(node, cost->type));
    uint32_t type = intmap_get(&r->row_of_type, intmap_pair(0, cost->type));
    uint32_t slot = (stack << ROW_BITS | type) << 1 | !!c->stacks->nodes.items[node].program_frame;
    add(c, ALLOCATIONS, slot, MPROF_METRIC_ALLOC_BYTES, cost->step, cost->amount);
    add(c, ALLOCATIONS, slot, MPROF_METRIC_ALLOC_OBJECTS, cost->step, cost->count);
}

static void
add_cost(collector *c, const mprof_timed_cost *cost)
{
    const report *r = c->report;
    const call_node *nodes = c->stacks->nodes.items;
    if (path_is_filtered_out(r->profile->log, cost->path))
        return;
    uint32_t node = c->stacks->node_of_path[cost->path], kept = c->kept_above[node];
    unsigned place = node == kept                                             ? IN_NODE
                     : nodes[node].program_frame == nodes[kept].program_frame ? IN_FOLDED_FRAMEWORK
                                                                              : IN_FOLDED_PROGRAM;
    uint32_t slot = (r->row_of_node[kept] - 1) * PLACES + place;
    uint32_t list =
        intmap_get(&r->scope_of_thread, mprof_log_path(r->profile->log, cost->path)->thread);
    bool allocates = cost->metric == MPROF_METRIC_ALLOC_BYTES;
    add(c, list, slot, cost->metric, cost->step, cost->amount);
    add(c, list, slot, allocates ? MPROF_METRIC_ALLOC_OBJECTS : MPROF_METRIC_CALLS, cost->step,
        cost->count);
    if (cost->was_open) {
        add(c, list, slot, OPEN_CALLS, cost->step, 1);
        add(c, list, slot, OPEN_FOLDED_CALLS, cost->step, nodes[node].depth - nodes[kept].depth);
    }
    if (allocates)
        add_allocation(c, cost, node);
}

/* The live metrics are of one heap shot. They stand in the first step, and hold for any range. */
static void
collect(collector *c)
{
    const mprof_profile *profile = c->report->profile;
    for (uint32_t node = 0; node < c->stacks->nodes.count; node++)
        c->kept_above[node] = c->report->row_of_node[node]
                                  ? node
                                  : c->kept_above[c->stacks->nodes.items[node].parent];
    for (size_t i = 0; i < profile->timed_count; i++)
        add_cost(c, &profile->timed[i]);
    for (unsigned metric = MPROF_METRIC_LIVE_BYTES; metric <= MPROF_METRIC_LIVE_OBJECTS; metric++) {
        const mprof_costs *costs = mprof_profile_costs(profile, metric);
        for (size_t i = 0; costs && i < profile->path_count; i++)
            add_cost(c, &(mprof_timed_cost){profile->paths[i], .metric = (uint8_t)metric,
                                            .amount = costs->self[profile->paths[i]]});
    }
}

static int
compare_keys(const void *left, const void *right, G_GNUC_UNUSED void *user)
{
    return COMPARE(((const value *)left)->key, ((const value *)right)->key);
}

/* Makes one step of that many, and one value of those that then have the same key. Returns how
 * many values are not the first of their series. */
static size_t
join_steps(collector *c, unsigned steps)
{
    size_t kept = 0, repeats = 0;
    for (size_t i = 0; i < c->values.count; i++) {
        value v = c->values.items[i], *last = kept ? &c->values.items[kept - 1] : NULL;
        unsigned step = (uint16_t)v.key;
        if ((uint8_t)series_of(&v) >= OPEN_CALLS && step % steps)
            continue;
        v.key -= step - step / steps;
        if (last && last->key == v.key) {
            accumulate(&last->amount, v.amount);
        } else {
            repeats += last && series_of(last) == series_of(&v);
            c->values.items[kept++] = v;
        }
    }
    c->values.count = kept;
    return repeats;
}

static void
write_series(json *j, const value *values, size_t count)
{
    json_open(j, "series", '[');
    for (size_t i = 0; i < count;) {
        uint64_t series = series_of(&values[i]);
        json_open(j, NULL, '[');
        json_count(j, NULL, series >> 40);
        json_count(j, NULL, (uint32_t)(series >> 8));
        json_count(j, NULL, (uint8_t)series);
        for (uint16_t step = 0; i < count && series_of(&values[i]) == series; i++) {
            json_count(j, NULL, (uint16_t)(values[i].key - step));
            json_count(j, NULL, values[i].amount);
            step = (uint16_t)values[i].key;
        }
        json_close(j, ']');
    }
    json_close(j, ']');
}

void
report_timeline(report *r, const call_tree *stacks)
{
    collector c = {r, stacks,
                   .kept_above = budget_alloc(r->memory, stacks->nodes.count, sizeof(uint32_t))};
    if (c.kept_above && r->row_of_node)
        collect(&c);
    vector_sort(&c.values, compare_keys, NULL);
    int64_t step_length = r->profile->step_length;
    for (unsigned steps = 1; join_steps(&c, steps) > MOST_VALUES; steps = 2)
        step_length *= 2;

    json_open(&r->json, "timeline", '{');
    json_signed(&r->json, "start", r->profile->start);
    json_signed(&r->json, "end", r->profile->end);
    json_signed(&r->json, "step", step_length);
    json_open(&r->json, "metrics", '[');
    for (unsigned metric = 0; metric < METRIC_COUNT; metric++)
        json_text(&r->json, NULL, mprof_metric_name(metric));
    json_text(&r->json, NULL, "open-calls");
    json_text(&r->json, NULL, "open-folded-calls");
    json_close(&r->json, ']');
    write_series(&r->json, c.values.items, c.values.count);
    json_close(&r->json, '}');
    json_break(&r->json);
    budget_free(r->memory, c.kept_above);
    vector_clear(r->memory, &c.values);
}
