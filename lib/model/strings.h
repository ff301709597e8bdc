/* The names of a log, kept for as long as the log. */
#ifndef MODEL_STRINGS_H
#define MODEL_STRINGS_H

#include "lib/support/intmap.h"
#include "lib/support/string_pool.h"

#include <glib.h>
#include <stdint.h>

typedef struct {
    const char *name;
    uint32_t id;
} string_entry;

/* Gives each distinct name an id of its owner's choice. GLib's hash of strings has no seed, so a
 * log could fill one chain of a GHashTable. */
typedef struct {
    budget *budget;
    string_pool bytes;
    uint64_t seed;
    intmap places; /* by hash; one more than the place */
    VECTOR(string_entry) entries;
} string_table;

void strings_init(string_table *table, budget *b);
void strings_clear(string_table *table);

/* Makes the name valid UTF-8 and returns its lasting copy. A new name gets *id, and a known one
 * sets it. The id may be NULL where only the copy matters. */
const char *strings_intern(string_table *table, const char *name, uint32_t *id);
/* 0 if the name is not known. */
uint32_t strings_find(const string_table *table, const char *name);
/* A lasting copy of a part of a name. */
const char *strings_part(string_table *table, const char *start, const char *end);

#endif
