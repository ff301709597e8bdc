#include "lib/view/call_tree.h"

#include "lib/support/trie.h"
#include "lib/view/names.h"

#include <string.h>

enum {
    IS_REAL = 1,
    IS_PROGRAM = 2,
    IS_THREADING = 4,
    IS_START_UP = 8,
    IS_SAMPLE_END = 16,
    IS_KNOWN = 32
};

typedef struct {
    uint32_t open_calls; /* on the path that is being visited */
    uint32_t traits;
} method_state;

typedef struct {
    call_tree *tree;
    call_tree_shape shape;
    method_state *methods;
    trie children;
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
    if (method_is_site(log, id))
        traits |= IS_PROGRAM;
    if (g_str_has_prefix(method->type_name, "System.Threading."))
        traits |= IS_THREADING;
    if (method_starts_threads(method))
        traits |= IS_START_UP;
    if (is_marker(method, "[native]") || is_marker(method, "[waiting]"))
        traits |= IS_SAMPLE_END;
    return traits | IS_KNOWN;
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
        .depth = above->depth + 1,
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
    uint32_t *traits = &b->methods[path->method].traits;
    if (!*traits)
        *traits = traits_of(tree->profile->log, path->method);
    bool fold = b->shape == CALL_TREE_FOLDED;
    if (parent ? b->shape != CALL_TREE_EVERY_FRAME && *traits & IS_SAMPLE_END
               : fold && *traits & IS_START_UP)
        return true;
    if (fold && parent && tree->nodes.items[parent].method == path->method) {
        tree->nodes.items[parent].recursive = true;
        return true;
    }
    uint32_t node = trie_child(&b->children, parent, path->method);
    if (!node) {
        node = (uint32_t)tree->nodes.count;
        call_node added = new_node(b, parent, path->method);
        if (!vector_push(tree->budget, &tree->nodes, added) ||
            !trie_add(tree->budget, &b->children, parent, path->method, node))
            return false;
    }
    tree->node_of_path[id] = node;
    return true;
}

static bool
place_paths(builder *b)
{
    const mprof_profile *profile = b->tree->profile;
    path_run run = b->tree->run;
    const mprof_path *open = mprof_log_path(profile->log, 0);
    for (size_t i = 0; i < run.count; i++) {
        const mprof_path *path = mprof_log_path(profile->log, run.paths[i]);
        for (; open->depth && open->depth >= path->depth;
             open = mprof_log_path(profile->log, open->parent))
            b->methods[open->method].open_calls--;
        open = path;
        if (!path->depth)
            continue;
        if (!place_path(b, run.paths[i], path))
            return false;
        b->methods[path->method].open_calls++;
    }
    return true;
}

bool
call_tree_build_run(call_tree *tree, const mprof_profile *profile, path_run run, budget *memory,
                    call_tree_shape shape)
{
    const mprof_summary *summary = mprof_log_summary(profile->log);
    *tree = (call_tree){
        .profile = profile,
        .run = run,
        .budget = memory,
        .method_slots = (size_t)summary->methods + 1,
        .node_of_path = budget_alloc(memory, (size_t)summary->paths + 1, sizeof(uint32_t)),
    };
    builder b = {.tree = tree, .shape = shape};
    b.methods = budget_alloc(memory, tree->method_slots, sizeof *b.methods);
    bool ok = tree->node_of_path && b.methods && vector_extend(memory, &tree->nodes, 1) &&
              place_paths(&b);
    budget_free(memory, b.methods);
    trie_clear(memory, &b.children);
    return ok;
}

bool
call_tree_build(call_tree *tree, const mprof_profile *profile, budget *b, call_tree_shape shape)
{
    return call_tree_build_run(tree, profile, (path_run){profile->paths, profile->path_count}, b,
                               shape);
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

bool
path_is_filtered_out(const mprof_log *log, uint32_t id)
{
    if (!mprof_log_summary(log)->keeps_few_frames)
        return false;
    const mprof_path *path = mprof_log_path(log, id);
    while (path->depth && mprof_log_method(log, path->method)->flags & MPROF_METHOD_MARKER)
        path = mprof_log_path(log, path->parent);
    return !path->depth;
}

uint64_t
metric_sum_run(const mprof_profile *profile, path_run run, mprof_metric metric)
{
    const mprof_costs *costs = mprof_profile_costs(profile, metric);
    if (costs && run.count == profile->path_count &&
        !mprof_log_summary(profile->log)->keeps_few_frames)
        return costs->sum;
    uint64_t sum = 0;
    for (size_t i = 0; costs && i < run.count; i++)
        if (!path_is_filtered_out(profile->log, run.paths[i]))
            accumulate(&sum, costs->self[run.paths[i]]);
    return sum;
}

uint64_t
metric_sum(const mprof_profile *profile, mprof_metric metric)
{
    return metric_sum_run(profile, (path_run){profile->paths, profile->path_count}, metric);
}

uint64_t *
figure_by_node(const call_tree *tree, figure f)
{
    uint64_t *values = budget_alloc(tree->budget, tree->nodes.count, sizeof *values);
    if (!values)
        return NULL;
    const mprof_costs *costs = mprof_profile_costs(tree->profile, f.metric);
    bool is_filtered = mprof_log_summary(tree->profile->log)->keeps_few_frames;
    for (size_t i = 0; costs && i < tree->run.count; i++) {
        uint32_t path = tree->run.paths[i];
        if (!costs->self[path] || (is_filtered && path_is_filtered_out(tree->profile->log, path)))
            continue;
        uint32_t node = tree->node_of_path[path];
        if (f.scope != COST_AT_SITE || (node = tree->nodes.items[node].program_frame))
            accumulate(&values[node], costs->self[path]);
    }
    /* The root keeps only what is its own: it is shown as a method. */
    for (size_t node = tree->nodes.count; costs && f.scope == COST_TOTAL && --node;)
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
        if (f.scope == COST_TOTAL && nodes[i].reentered)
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
