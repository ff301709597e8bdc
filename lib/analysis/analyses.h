/* The analyses. Each fills in a table; a lack of memory shows there, not in the status. */
#ifndef ANALYSIS_ANALYSES_H
#define ANALYSIS_ANALYSES_H

#include "lib/analysis/gathering.h"
#include "lib/analysis/ranking.h"
#include "lib/analysis/table.h"

/* The options, checked. */
typedef struct {
    const ranking *by;   /* or NULL */
    const char *callers; /* or NULL */
    bool tree;
    bool has_limit;
    size_t limit;
    const char *fail_over; /* as typed, or NULL */
    uint64_t threshold;    /* bytes for leaks, millionths for diff */
} request;

typedef struct {
    const char *name;
    const char *keys[5];
    const gatherer *gatherer; /* or NULL */
} analysis;

extern const analysis analyses[];
extern const size_t analysis_count;

static inline size_t
request_limit(const request *asked, size_t one_screen)
{
    return asked->has_limit ? asked->limit : one_screen;
}

mprof_status analyse_top(table *t, const mprof_profile *profile, const request *asked,
                         mprof_error *error);
/* Its part for allocations, exceptions and locks. */
void top_types(table *t, const call_tree *tree, const ranking *by, const request *asked);

mprof_status analyse_leaks(table *t, const mprof_profile *profile, const request *asked,
                           mprof_error *error);
mprof_status analyse_diff(table *t, const mprof_profile *before, const mprof_profile *after,
                          const request *asked, mprof_error *error);

#endif
