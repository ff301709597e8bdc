/* A profile's typed costs, added up by type and by the place in the code. */
#ifndef ANALYSIS_SITES_H
#define ANALYSIS_SITES_H

#include "lib/view/call_tree.h"

typedef struct {
    uint32_t type;
    uint32_t method;
    uint32_t thrower, catcher; /* of exceptions */
    uint64_t count, amount, longest;
} site;

typedef VECTOR(site) site_list;

/* One entry for each distinct site, in the order of the names. False if there is no memory. */
bool sites_collect(const call_tree *tree, mprof_metric metric, site_list *sites);
/* The same for a list that has been filled otherwise. */
void sites_merge(const mprof_log *log, site_list *sites);
/* As call_tree_site(), for a path that need not be in a profile. It gives the method. */
uint32_t site_of_path(const mprof_log *log, uint32_t path);
void site_add(site *sum, const site *more);
/* Sorts anything that starts with a site, the largest first. Equal ones keep their order. */
int sites_compare_amounts(const void *left, const void *right, void *user);

#endif
