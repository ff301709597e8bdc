/* The names of a log, kept for as long as the log. */
#ifndef MODEL_STRINGS_H
#define MODEL_STRINGS_H

#include "lib/support/budget.h"

#include <glib.h>
#include <stdint.h>

/* Gives each distinct name an id of its owner's choice. */
typedef struct {
    budget *budget;
    GStringChunk *bytes;
    GHashTable *ids;
} string_table;

void strings_init(string_table *table, budget *b);
void strings_clear(string_table *table);

/* Makes the name valid UTF-8 and returns its lasting copy. A new name gets *id, and a known one
 * sets it. The id may be NULL where only the copy matters. */
const char *strings_intern(string_table *table, const char *name, uint32_t *id);
/* A lasting copy of a part of a name. */
const char *strings_part(string_table *table, const char *start, const char *end);

#endif
