/* What the "by" option can name. */
#ifndef ANALYSIS_RANKING_H
#define ANALYSIS_RANKING_H

#include "lib/analysis/columns.h"
#include "lib/view/call_tree.h"
#include "lib/view/metrics.h"

enum { MAX_FIGURES = 6 };

typedef struct {
    column_id column;
    figure figure;
    uint32_t flags; /* for the column */
} figure_column;

/* The events behind one or more rankings. */
typedef struct {
    mprof_metric metric;
    const char *advice; /* all the options to record with */
    bool by_type;       /* the profile has typed costs for it */
    uint32_t needs;     /* for those */
    size_t figure_count;
    figure_column figures[MAX_FIGURES]; /* the columns of a method */
} source;

typedef struct {
    const char *key;
    const char *title; /* "self time" */
    const source *source;
    size_t figure_index;
} ranking;

/* NULL if there is none. */
const ranking *ranking_find(const char *key);
/* To show its types; NULL is the default ranking. */
uint32_t ranking_needs(const ranking *by);
/* The ranking itself, or its counterpart for a log that has samples and no calls. */
const ranking *ranking_for(const ranking *by, const mprof_profile *profile);
figure ranking_figure(const ranking *by);
/* The best that both profiles hold, which may be the same one. NULL after a failure. */
const ranking *ranking_default(const mprof_profile *one, const mprof_profile *other,
                               mprof_error *error);

bool source_is_held(const source *s, const mprof_profile *profile);
/* Whether holding none means that none happened, or that the filters left none. */
bool source_was_recorded(const source *s, const mprof_profile *profile);
/* Fails with the reason why the profile holds none. The subject is such as "the log". */
mprof_status source_fail(const source *s, const mprof_profile *profile, const char *subject,
                         mprof_error *error);

#endif
