/* A profile's paths with all threads merged, and its costs by node and by method. */
#ifndef VIEW_CALL_TREE_H
#define VIEW_CALL_TREE_H

#include "lib/support/vector.h"

#include <mprof/profile.h>

/* Node 0 is the root, with method 0. Indexes do not depend on how the log was read. */
typedef struct {
    uint32_t parent; /* a lower index */
    uint32_t method, depth;
    /* The innermost node, from this one up, that is: */
    uint32_t real_frame;    /* no wrapper or marker */
    uint32_t program_frame; /* outside the framework, or 0 */
    uint32_t waiting_frame; /* real, and outside System.Threading; or 0 */
    bool reentered;         /* its method is further up too */
    bool recursive;         /* direct recursion was folded into it */
} call_node;

typedef enum {
    CALL_TREE_EVERY_FRAME,
    CALL_TREE_MANAGED, /* "[native]" and "[waiting]" are part of their caller's node */
    CALL_TREE_FOLDED   /* so are thread start-up and direct recursion */
} call_tree_shape;

/* All of a profile's paths, or one thread's. */
typedef struct {
    const uint32_t *paths;
    size_t count;
} path_run;

typedef struct {
    const mprof_profile *profile;
    path_run run;
    budget *budget;
    size_t method_slots; /* the length of an array by method id */
    VECTOR(call_node) nodes;
    uint32_t *node_of_path;
} call_tree;

/* False if there is no memory; clear the tree either way. */
bool call_tree_build(call_tree *tree, const mprof_profile *profile, budget *b,
                     call_tree_shape shape);
bool call_tree_build_run(call_tree *tree, const mprof_profile *profile, path_run run, budget *b,
                         call_tree_shape shape);
void call_tree_clear(call_tree *tree);
/* The innermost node of the program's own code, or failing that the innermost real one. */
uint32_t call_tree_site(const call_tree *tree, uint32_t node);

typedef enum {
    COST_OWN,
    COST_TOTAL,  /* with the callees' */
    COST_AT_SITE /* given to the innermost frame of the program's, and dropped if there is none */
} cost_scope;

typedef struct {
    mprof_metric metric;
    cost_scope scope;
} figure;

/* Whether "include" or "mine" left the path no method. The sums and figures leave it out. */
bool path_is_filtered_out(const mprof_log *log, uint32_t path);

uint64_t metric_sum(const mprof_profile *profile, mprof_metric metric);
uint64_t metric_sum_run(const mprof_profile *profile, path_run run, mprof_metric metric);

/* Each returns an array on the tree's budget, or NULL. By method, recursion counts once. */
uint64_t *figure_by_node(const call_tree *tree, figure f);
uint64_t *figure_by_method(const call_tree *tree, figure f);
uint64_t *figure_by_caller(const call_tree *tree, figure f, uint32_t callee);

#endif
