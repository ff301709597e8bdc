#include "lib/analysis/call_tree.h"

#include "lib/analysis/names.h"
#include "lib/support/intmap.h"

#include <string.h>

enum { IS_REAL = 1, IS_PROGRAM = 2, IS_THREADING = 4, IS_START_UP = 8, IS_SAMPLE_END = 16 };

typedef struct {
    uint32_t open_calls; /* on the path that is being visited */
    uint32_t traits;
} method_state;

typedef struct {
    call_tree *tree;
    bool fold;
    method_state *methods;
    intmap children;
} builder;

static bool
is_marker(const mprof_method *method, const char *name)
{
    return method->flags & MPROF_METHOD_MARKER && strcmp(method->name, name) == 0;
}

static uint32_t
traits_of(const mprof_log *log, uint32_t id)
{
    const mprof_method *method = mprof_log_method(log, id);
    uint32_t traits = method->flags & (MPROF_METHOD_WRAPPER | MPROF_METHOD_MARKER) ? 0 : IS_REAL;
    if (!method_is_framework(log, id))
        traits |= IS_PROGRAM;
    if (g_str_has_prefix(method->type_name, "System.Threading."))
        traits |= IS_THREADING;
    if (method_starts_threads(method))
        traits |= IS_START_UP;
    if (is_marker(method, "[native]") || is_marker(method, "[waiting]"))
        traits |= IS_SAMPLE_END;
    return traits;
}

static call_node
new_node(const builder *b, uint32_t parent, uint32_t method)
{
    const call_node *above = &b->tree->nodes.items[parent];
    uint32_t index = (uint32_t)b->tree->nodes.count;
    uint32_t traits = b->methods[method].traits;
    return (call_node){
        .parent = parent,
        .method = method,
        .real_frame = traits & IS_REAL ? index : above->real_frame,
        .program_frame = traits & IS_PROGRAM ? index : above->program_frame,
        .waiting_frame =
            (traits & (IS_REAL | IS_THREADING)) == IS_REAL ? index : above->waiting_frame,
        .reentered = b->methods[method].open_calls > 0,
    };
}

static bool
place_path(builder *b, uint32_t id, const mprof_path *path)
{
    call_tree *tree = b->tree;
    uint32_t parent = tree->node_of_path[id] = tree->node_of_path[path->parent];
    uint32_t traits = b->methods[path->method].traits;
    if (parent ? traits & IS_SAMPLE_END : b->fold && traits & IS_START_UP)
        return true;
    if (b->fold && parent && tree->nodes.items[parent].method == path->method) {
        tree->nodes.items[parent].recursive = true;
        return true;
    }
    uint64_t key = intmap_pair(parent, path->method);
    uint32_t node = intmap_get(&b->children, key);
    if (!node) {
        node = (uint32_t)tree->nodes.count;
        call_node added = new_node(b, parent, path->method);
        if (!vector_push(tree->budget, &tree->nodes, added) ||
            !intmap_put(tree->budget, &b->children, key, node))
            return false;
    }
    tree->node_of_path[id] = node;
    return true;
}

static bool
place_paths(builder *b)
{
    const mprof_profile *profile = b->tree->profile;
    const mprof_path *open = mprof_log_path(profile->log, 0);
    for (size_t i = 0; i < profile->path_count; i++) {
        const mprof_path *path = mprof_log_path(profile->log, profile->paths[i]);
        for (; open->depth && open->depth >= path->depth;
             open = mprof_log_path(profile->log, open->parent))
            b->methods[open->method].open_calls--;
        open = path;
        if (!path->depth)
            continue;
        if (!place_path(b, profile->paths[i], path))
            return false;
        b->methods[path->method].open_calls++;
    }
    return true;
}

bool
call_tree_build(call_tree *tree, const mprof_profile *profile, budget *memory, bool fold)
{
    const mprof_summary *summary = mprof_log_summary(profile->log);
    *tree = (call_tree){
        .profile = profile,
        .budget = memory,
        .method_slots = (size_t)summary->methods + 1,
        .node_of_path = budget_alloc(memory, (size_t)summary->paths + 1, sizeof(uint32_t)),
    };
    builder b = {.tree = tree, .fold = fold};
    b.methods = budget_alloc(memory, tree->method_slots, sizeof *b.methods);
    bool ok = tree->node_of_path && b.methods && vector_extend(memory, &tree->nodes, 1);
    for (uint32_t id = 1; ok && id < tree->method_slots; id++)
        b.methods[id].traits = traits_of(profile->log, id);
    ok = ok && place_paths(&b);
    budget_free(memory, b.methods);
    intmap_clear(memory, &b.children);
    return ok;
}

void
call_tree_clear(call_tree *tree)
{
    budget_free(tree->budget, tree->node_of_path);
    vector_clear(tree->budget, &tree->nodes);
}

uint32_t
call_tree_site(const call_tree *tree, uint32_t node)
{
    const call_node *n = &tree->nodes.items[node];
    return n->program_frame ? n->program_frame : n->real_frame;
}

static uint64_t
own_cost(const mprof_profile *profile, mprof_metric metric, uint32_t path)
{
    const mprof_costs *costs = mprof_profile_costs(profile, metric);
    return costs ? costs->self[path] : 0;
}

static uint64_t
own_figure(const mprof_profile *profile, figure f, uint32_t path)
{
    uint64_t all = own_cost(profile, f.metric, path);
    if (f.part == PART_ALL || !all)
        return all;
    const mprof_path *place = mprof_log_path(profile->log, path);
    const mprof_method *method = mprof_log_method(profile->log, place->method);
    /* Without a managed frame, nothing tells an idle thread from a busy one. */
    if (place->depth == 1 && is_marker(method, "[native]"))
        return 0;
    uint64_t waiting = 0;
    if (f.metric == MPROF_METRIC_TIME)
        waiting = MIN(all, own_cost(profile, MPROF_METRIC_WAIT_TIME, path));
    else if (is_marker(method, "[waiting]"))
        waiting = all;
    return f.part == PART_WAITING ? waiting : all - waiting;
}

uint64_t
figure_sum(const mprof_profile *profile, figure f)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < profile->path_count; i++)
        accumulate(&sum, own_figure(profile, f, profile->paths[i]));
    return sum;
}

uint64_t *
figure_by_node(const call_tree *tree, figure f)
{
    uint64_t *values = budget_alloc(tree->budget, tree->nodes.count, sizeof *values);
    if (!values)
        return NULL;
    for (size_t i = 0; i < tree->profile->path_count; i++) {
        uint32_t path = tree->profile->paths[i];
        accumulate(&values[tree->node_of_path[path]], own_figure(tree->profile, f, path));
    }
    /* The root keeps only what is its own: it is shown as a method. */
    for (size_t node = tree->nodes.count; f.inclusive && --node;)
        if (tree->nodes.items[node].parent)
            accumulate(&values[tree->nodes.items[node].parent], values[node]);
    return values;
}

/* Adds the nodes up by their own method, or those of one callee by their caller's. */
static uint64_t *
add_up(const call_tree *tree, figure f, uint32_t callee)
{
    const call_node *nodes = tree->nodes.items;
    uint64_t *by_node = figure_by_node(tree, f);
    uint64_t *sums = by_node ? budget_alloc(tree->budget, tree->method_slots, sizeof *sums) : NULL;
    for (size_t i = 0; sums && i < tree->nodes.count; i++) {
        if (f.inclusive && nodes[i].reentered)
            continue;
        if (!callee)
            accumulate(&sums[nodes[i].method], by_node[i]);
        else if (nodes[i].method == callee)
            accumulate(&sums[nodes[nodes[nodes[i].parent].real_frame].method], by_node[i]);
    }
    budget_free(tree->budget, by_node);
    return sums;
}

uint64_t *
figure_by_method(const call_tree *tree, figure f)
{
    return add_up(tree, f, 0);
}

uint64_t *
figure_by_caller(const call_tree *tree, figure f, uint32_t callee)
{
    return add_up(tree, f, callee);
}
