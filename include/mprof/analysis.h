/* Answers about a profile. Every answer is a table: a tree of rows with named,
 * typed columns. Find a column by its key: later releases may add others. */
#ifndef MPROF_ANALYSIS_H
#define MPROF_ANALYSIS_H

#include <mprof/profile.h>
#include <mprof/status.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum mprof_column_type {
    MPROF_COLUMN_TEXT,
    MPROF_COLUMN_COUNT,
    MPROF_COLUMN_BYTES,
    MPROF_COLUMN_TIME, /* ns */
    MPROF_COLUMN_SHARE /* millionths: 1000000 is 100 % */
} mprof_column_type;

enum {
    MPROF_COLUMN_CHANGE = 1, /* a difference: show its sign */
    MPROF_COLUMN_DETAIL = 2  /* for programs: a narrow view can leave it out */
};

typedef struct mprof_column {
    const char *key;   /* stable, such as "self_ns" */
    const char *title; /* for people */
    uint32_t type;     /* mprof_column_type */
    uint32_t flags;
} mprof_column;

typedef struct mprof_cell {
    const char *text; /* in a text column */
    int64_t number;   /* in any other */
    bool known;       /* false if the log does not say, or the column is not for this row */
} mprof_cell;

typedef struct mprof_row {
    const char *kind; /* stable, such as "method", "suspect" or "held_by" */
    const mprof_cell *cells;
    uint32_t depth; /* rows come in pre-order; the top level is 0 */
} mprof_row;

typedef struct mprof_table {
    const char *title;
    size_t column_count, row_count, note_count;
    const mprof_column *columns;
    const mprof_row *rows;
    const char *const *notes; /* sentences on what the figures mean or lack */
    size_t rows_left_out;     /* by the "limit" option */
    bool over_threshold;      /* the "fail-over" option's was passed */
} mprof_table;

/* Runs "top", "leaks", "gc" or "slowest". docs/analyses.md lists their options, rows and columns.
 * Returns NULL on failure. The table owns its text, and outlives the profile. */
mprof_table *mprof_analyse(const mprof_profile *profile, const char *analysis,
                           const char *const *options, mprof_error *error);

/* Compares two profiles by the names of methods or types. */
mprof_table *mprof_compare(const mprof_profile *before, const mprof_profile *after,
                           const char *const *options, mprof_error *error);

/* Checks the options of an analysis or of "diff" before any log is read, and
 * gives the MPROF_NEED_ flags that the pipeline must meet for them. */
mprof_status mprof_analysis_needs(const char *analysis, const char *const *options, uint32_t *needs,
                                  mprof_error *error);

void mprof_table_free(mprof_table *table);

#ifdef __cplusplus
}
#endif

#endif
