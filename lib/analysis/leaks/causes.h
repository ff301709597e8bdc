/* What lies behind a root: the code that made a GC handle, or the keys of a weak table. */
#ifndef ANALYSIS_LEAKS_CAUSES_H
#define ANALYSIS_LEAKS_CAUSES_H

#include "lib/analysis/leaks/findings.h"
#include "lib/analysis/table.h"

typedef struct {
    uint32_t link, method;
    uint64_t handles;
} handle_site;

typedef struct {
    const growth *growth;
    table *table;
    VECTOR(handle_site) sites; /* by link, then the most handles first */
    intmap first_site;         /* by link, from 1 */
    intmap keys;               /* from a value's type to the link with most of its keys' type */
} causes;

/* False if there is no memory. Clear it either way. */
bool causes_collect(causes *c, const growth *g, table *t);
void causes_clear(causes *c);
/* These take a link of depth 2. */
void causes_add_handle_sites(const causes *c, uint32_t link, size_t most);
/* 0 if it holds no values of a ConditionalWeakTable, or their keys cannot be told. */
uint32_t causes_link_of_keys(const causes *c, uint32_t link);

#endif
