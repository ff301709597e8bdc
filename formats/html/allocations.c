/* Allocations by type, and by type and stack with all threads merged. */
#include "formats/html/report.h"
#include "formats/html/selection.h"

enum { MOST_TYPES = 2000, MOST_STACKS = 2000, MOST_FRAMES = 40 };

typedef struct {
    uint32_t type, stack;
    uint64_t bytes, objects;
} allocated;

typedef struct {
    intmap position_of; /* from 1 */
    VECTOR(allocated) list;
} tally;

static void
tally_add(report *r, tally *t, uint32_t stack, const mprof_typed_cost *cost)
{
    uint64_t key = intmap_pair(stack, cost->type);
    uint32_t position = intmap_get(&t->position_of, key);
    if (!position) {
        position = (uint32_t)t->list.count + 1;
        if (!vector_push(r->memory, &t->list, (allocated){.type = cost->type, .stack = stack}) ||
            !intmap_put(r->memory, &t->position_of, key, position))
            return;
    }
    t->list.items[position - 1].bytes += cost->amount;
    t->list.items[position - 1].objects += cost->count;
}

static void
write_stack(report *r, const call_tree *stacks, uint32_t stack)
{
    const call_node *nodes = stacks->nodes.items;
    json_count(&r->json, "depth", nodes[stack].depth);
    json_open(&r->json, "frames", '[');
    for (size_t n = 0; stack && n < MOST_FRAMES; n++, stack = nodes[stack].parent)
        json_count(&r->json, NULL, page_method_name(&r->names, nodes[stack].method));
    json_close(&r->json, ']');
}

/* Writes the heaviest entries, with their frames if there are stacks, and clears the tally. */
static void
write_tally(report *r, tally *t, uint64_t all_bytes, const call_tree *stacks)
{
    json_break(&r->json);
    json_count(&r->json, stacks ? "stack_count" : "type_count", t->list.count);
    json_open(&r->json, stacks ? "stacks" : "types", '[');
    rough_share *weights = budget_alloc(r->memory, t->list.count, sizeof *weights);
    size_t count = weights ? t->list.count : 0;
    for (size_t i = 0; i < count; i++)
        weights[i] = rough_share_of(t->list.items[i].bytes, all_bytes);
    keep_heaviest(weights, count, stacks ? MOST_STACKS : MOST_TYPES);
    for (size_t i = 0; i < count; i++) {
        if (!weights[i])
            continue;
        const allocated *entry = &t->list.items[i];
        intmap_number(r->memory, stacks ? &r->row_of_stack : &r->row_of_type,
                      intmap_pair(entry->stack, entry->type));
        json_open(&r->json, NULL, '{');
        json_count(&r->json, "type", page_type_name(&r->names, entry->type));
        json_count(&r->json, "bytes", entry->bytes);
        json_count(&r->json, "objects", entry->objects);
        if (stacks)
            write_stack(r, stacks, entry->stack);
        json_close(&r->json, '}');
    }
    json_close(&r->json, ']');
    budget_free(r->memory, weights);
    intmap_clear(r->memory, &t->position_of);
    vector_clear(r->memory, &t->list);
}

void
report_allocations(report *r, const call_tree *stacks)
{
    tally by_type = {0}, by_stack = {0};
    allocated all = {0};
    for (size_t i = 0; i < r->profile->typed_count; i++) {
        const mprof_typed_cost *cost = &r->profile->typed[i];
        if (cost->metric != MPROF_METRIC_ALLOC_BYTES ||
            path_is_filtered_out(r->profile->log, cost->path))
            continue;
        tally_add(r, &by_type, 0, cost);
        tally_add(r, &by_stack, stacks->node_of_path[cost->path], cost);
        all.bytes += cost->amount;
        all.objects += cost->count;
    }
    json_open(&r->json, "allocations", '{');
    json_count(&r->json, "bytes", all.bytes);
    json_count(&r->json, "objects", all.objects);
    write_tally(r, &by_type, all.bytes, NULL);
    write_tally(r, &by_stack, all.bytes, stacks);
    json_close(&r->json, '}');
    json_break(&r->json);
}
