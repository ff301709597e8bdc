#include "lib/analysis/sites.h"

#include "lib/view/names.h"

#include <string.h>

static site
site_of(const call_tree *tree, const mprof_typed_cost *cost)
{
    const call_node *nodes = tree->nodes.items;
    uint32_t node = tree->node_of_path[cost->path];
    site s = {
        .type = cost->type,
        .method = nodes[call_tree_site(tree, node)].method,
        .count = cost->count,
        .amount = cost->amount,
        .longest = cost->longest,
    };
    if (cost->metric == MPROF_METRIC_LOCK_TIME && nodes[node].waiting_frame)
        s.method = nodes[nodes[node].waiting_frame].method;
    if (cost->metric == MPROF_METRIC_EXCEPTIONS) {
        s.thrower = nodes[nodes[node].real_frame].method;
        s.catcher = cost->catcher;
    }
    return s;
}

static int
compare_methods(const mprof_log *log, uint32_t left, uint32_t right)
{
    return left == right ? 0
                         : g_strcmp0(known_method_name(log, left), known_method_name(log, right));
}

static int
compare_sites(const void *left, const void *right, void *log)
{
    const site *l = left;
    const site *r = right;
    int order = g_strcmp0(known_type_name(log, l->type), known_type_name(log, r->type));
    if (!order)
        order = compare_methods(log, l->method, r->method);
    if (!order)
        order = compare_methods(log, l->thrower, r->thrower);
    return order ? order : compare_methods(log, l->catcher, r->catcher);
}

int
sites_compare_amounts(const void *left, const void *right, G_GNUC_UNUSED void *user)
{
    return COMPARE(((const site *)right)->amount, ((const site *)left)->amount);
}

void
site_add(site *sum, const site *more)
{
    accumulate(&sum->count, more->count);
    accumulate(&sum->amount, more->amount);
    sum->longest = MAX(sum->longest, more->longest);
}

bool
sites_collect(const call_tree *tree, mprof_metric metric, site_list *sites)
{
    const mprof_profile *profile = tree->profile;
    for (size_t i = 0; i < profile->typed_count; i++)
        if (profile->typed[i].metric == metric &&
            !path_is_filtered_out(profile->log, profile->typed[i].path) &&
            !vector_push(tree->budget, sites, site_of(tree, &profile->typed[i])))
            return false;
    sites_merge(profile->log, sites);
    return true;
}

void
sites_merge(const mprof_log *log, site_list *sites)
{
    vector_sort(sites, compare_sites, (void *)log);
    size_t kept = 0;
    for (size_t i = 0; i < sites->count; i++) {
        if (kept && compare_sites(&sites->items[kept - 1], &sites->items[i], (void *)log) == 0)
            site_add(&sites->items[kept - 1], &sites->items[i]);
        else
            sites->items[kept++] = sites->items[i];
    }
    sites->count = kept;
}

uint32_t
site_of_path(const mprof_log *log, uint32_t path)
{
    uint32_t real = 0;
    for (const mprof_path *node; (node = mprof_log_path(log, path))->depth; path = node->parent) {
        uint32_t flags = mprof_log_method(log, node->method)->flags;
        if (method_is_site(log, node->method))
            return node->method;
        if (!real && !(flags & (MPROF_METHOD_WRAPPER | MPROF_METHOD_MARKER)))
            real = node->method;
    }
    return real;
}
