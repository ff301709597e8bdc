/* Names for people: each as in the source, with the least detail that no other name shares. */
#ifndef FORMATS_COMMON_LABELS_H
#define FORMATS_COMMON_LABELS_H

#include "lib/support/intmap.h"

#include <glib.h>
#include <mprof/analysis.h>

/* Start with the budget, which may be NULL. A lack of memory shows there. */
typedef struct {
    budget *memory;
    intmap owners; /* by a spelling's hash: that of the one name which has it, or else 1 */
} labels;

/* Add all names of methods and types, as logged, before the first is spelled. */
void labels_add(labels *l, const char *logged);
void labels_add_table(labels *l, const mprof_table *table);
void labels_clear(labels *l);

/* Empty if the row has no such cell. */
const char *row_text(const mprof_table *table, const mprof_row *row, const char *key);
/* Calls the function for each logged name in a row's cells. */
void row_each_name(const mprof_table *table, const mprof_row *row,
                   void (*take)(void *user, const char *logged), void *user);

/* Release these with g_free(). */
char *label_of_name(const labels *l, const char *logged);
/* The row's "name", which may be a sentence, with a label for each name that its cells hold. */
char *label_of_row(const labels *l, const mprof_table *table, const mprof_row *row);

#endif
