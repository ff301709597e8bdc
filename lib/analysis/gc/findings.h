/* What the gc analysis adds up for its table. */
#ifndef ANALYSIS_GC_FINDINGS_H
#define ANALYSIS_GC_FINDINGS_H

#include "lib/analysis/gc/collections.h"
#include "lib/analysis/table.h"

typedef struct {
    table *table;
    const mprof_log *log;
    const collections *gathered;
    size_t limit;
    site_list forcers, survivors, large, allocators;         /* each with its largest first */
    site pauses, by_cause[CAUSE_COUNT], survived, allocated; /* sums */
} gc_findings;

/* Fills all that follows the limit. */
void gc_find_causes(gc_findings *f, const mprof_profile *profile);
/* The rows that say what to change first. */
void gc_add_causes(const gc_findings *f);

void gc_site_row(const gc_findings *f, const char *kind, uint32_t depth, const char *lead,
                 const site *at);
void gc_set_time(const gc_findings *f, const site *sum, bool has_share);

#endif
