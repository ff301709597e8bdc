/* What an analysis is. Each is one file or folder, and one entry in analyses[]. */
#ifndef ANALYSIS_ANALYSES_H
#define ANALYSIS_ANALYSES_H

#include "lib/analysis/gathering.h"
#include "lib/analysis/ranking.h"
#include "lib/analysis/table.h"

/* The options, checked. */
typedef struct {
    const ranking *by;   /* or NULL */
    bool by_pauses;      /* diff's "gc", which needs no calls or samples */
    const char *callers; /* or NULL */
    const char *type;    /* or NULL */
    const char *method;  /* or NULL */
    bool tree;
    bool has_limit;
    size_t limit;
    const char *fail_over; /* as typed, or NULL */
    uint64_t threshold;    /* bytes for leaks, millionths for diff */
    uint32_t needs;        /* beyond a profile */
} request;

typedef struct analysis {
    const char *name;
    const char *keys[5];
    /* Finds by, limit and fail_over read. Reads the other options, and sets the needs. */
    mprof_status (*configure)(request *asked, const char *const *options, mprof_error *error);
    const gatherer *gatherer; /* or NULL */
    /* One of the two fills in the table. A lack of memory shows there, not in the status. */
    mprof_status (*answer)(table *t, const mprof_profile *profile, const request *asked,
                           mprof_error *error);
    mprof_status (*compare)(table *t, const mprof_profile *before, const mprof_profile *after,
                            const request *asked, mprof_error *error);
} analysis;

extern const analysis top_analysis, leaks_analysis, gc_analysis, slowest_analysis, diff_analysis;
/* Ends with NULL. */
extern const analysis *const analyses[];

/* Fails with what an option should be. */
mprof_status refuse_option(const char *const *options, const char *key, const char *wanted,
                           mprof_error *error);

static inline size_t
request_limit(const request *asked, size_t one_screen)
{
    return asked->has_limit ? asked->limit : one_screen;
}

#endif
