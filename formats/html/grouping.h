/* A run of a profile's paths, put into groups that the page shows as one. */
#ifndef FORMATS_HTML_GROUPING_H
#define FORMATS_HTML_GROUPING_H

#include "lib/support/vector.h"

#include <mprof/profile.h>

/* All of a profile's paths, or one thread's. */
typedef struct {
    const uint32_t *paths;
    size_t count;
} path_run;

typedef struct {
    uint32_t parent, method, depth; /* only a group by stack has a parent and a depth */
} path_group;

typedef struct {
    uint32_t group;
    bool nested; /* below another path of its group, whose total has its cost already */
} membership;

/* All zeros is empty. Group 0 holds the roots, and a group's parent comes before it. */
typedef struct {
    path_run run;
    membership *members; /* one for each path of the run */
    VECTOR(path_group) groups;
} grouping;

/* Each returns false if there is no memory. Clear the grouping either way. */

/* Equal stacks of different threads become one group. */
bool group_by_stack(grouping *g, const mprof_log *log, path_run run, budget *memory);
/* Regroups a grouping by stack. */
bool group_by_method(grouping *g, const grouping *stacks, budget *memory);

void grouping_clear(grouping *g, budget *memory);

#endif
