/* The rows that say where a suspect's objects were made, and how many of those survive. */
#ifndef ANALYSIS_LEAKS_ORIGINS_H
#define ANALYSIS_LEAKS_ORIGINS_H

#include "lib/analysis/leaks/findings.h"
#include "lib/analysis/table.h"
#include "lib/view/call_tree.h"

/* One stack; or one site, which is the method that its stacks end in. */
typedef struct {
    uint32_t suspect;
    uint32_t node;
    uint64_t allocated, survivors;
    size_t first_stack, stack_count; /* of a site */
} origin;

typedef VECTOR(origin) origin_list;

typedef struct {
    const growth *growth;
    table *table;
    call_tree tree;
    origin_list stacks, sites; /* by suspect, then the most survivors first */
    size_t *first_site;        /* by suspect */
} origins;

/* False if there is no memory. Clear it either way. */
bool origins_collect(origins *o, const mprof_profile *profile, const growth *g, table *t);
void origins_clear(origins *o);
void origins_add_rows(const origins *o, uint32_t suspect_number, size_t most_sites,
                      size_t most_stacks);

#endif
