/* Builds an mprof_table. A lack of memory is remembered, and reported by table_finish(). */
#ifndef ANALYSIS_TABLE_H
#define ANALYSIS_TABLE_H

#include "lib/analysis/columns.h"
#include "lib/support/budget.h"

typedef struct table table;

/* The table starts with COLUMN_NAME. It outlives the log's budget, and so has one of its own for
 * what that has left. */
table *table_new(const budget *of_log);
/* Before any column: COLUMN_METHOD then brings along the file and line of this log's method. */
void table_locate_methods(table *t, const mprof_log *log);
/* For the analysis's working memory too: a failure on it fails the table. */
budget *table_budget(table *t);
/* Takes the table. Returns NULL if the status is a failure, or memory ran out. */
mprof_table *table_finish(table *t, mprof_status status, mprof_error *error);

void table_title(table *t, const char *format, ...) MPROF_PRINTF(2, 3);
void table_note(table *t, const char *format, ...) MPROF_PRINTF(2, 3);
/* Adds a column before the first row, unless it is there. The flags add to the column's own. */
void table_column(table *t, column_id column, uint32_t flags);
/* The list ends with COLUMN_NONE. */
void table_columns(table *t, const column_id *columns);

void table_row(table *t, const char *kind, uint32_t depth, const char *name_format, ...)
    MPROF_PRINTF(4, 5);
/* These set a cell of the latest row, if the table has that column. NULL text stays unknown. */
void table_text(table *t, column_id column, const char *text);
void table_number(table *t, column_id column, uint64_t number);
void table_change(table *t, column_id column, uint64_t before, uint64_t after);
/* Stays unknown if the whole is 0. */
void table_share(table *t, column_id column, double part, uint64_t whole);

/* How many of these rows to show under a limit, where 0 is none. The rest count as left out. */
size_t table_limit(table *t, size_t count, size_t limit);
void table_leave_out(table *t, size_t count);
void table_pass_threshold(table *t);

#endif
