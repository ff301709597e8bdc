/* The names that a page uses. Each is written once, and numbered in order of first use. */
#ifndef FORMATS_HTML_NAMES_H
#define FORMATS_HTML_NAMES_H

#include "formats/common/labels.h"
#include "lib/support/intmap.h"
#include "lib/support/json.h"
#include "lib/support/string_pool.h"
#include "lib/support/vector.h"

#include <mprof/source.h>

typedef struct {
    const char *text;
    uint32_t assembly;   /* of a method: its name's index, or 0 */
    uint32_t file, line; /* of a method: the index of its source file's name, or 0 */
    bool waits, is_own, has_label;
} page_name;

/* Index 0 is the empty name, which a lack of memory also gives: it shows in the budget. */
typedef struct {
    const mprof_log *log;
    budget *memory;
    intmap index_of;
    intmap files;           /* a number for the address of each name */
    VECTOR(page_name) list; /* from index 1 on */
    labels labels;
    string_pool of_tables;
} page_names;

uint32_t page_method_name(page_names *names, uint32_t method);
uint32_t page_type_name(page_names *names, uint32_t type);
uint32_t page_thread_name(page_names *names, uint32_t thread);
/* Gives the page the labels of the names in a table. */
void page_table_names(page_names *names, const mprof_table *table);

/* The "names", "sources", "own_methods" and "names_shortened" members. Call it when all names have
 * been used. */
void page_names_write(const page_names *names, json *j);
void page_names_clear(page_names *names);

#endif
