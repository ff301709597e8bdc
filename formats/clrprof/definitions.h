/* The "m", "t", "f" and "n" lines. Each thing is defined at its first use, and numbered densely. */
#ifndef FORMATS_CLRPROF_DEFINITIONS_H
#define FORMATS_CLRPROF_DEFINITIONS_H

#include "lib/support/text.h"
#include "lib/support/trie.h"

#include <mprof/emitter.h>

#define UNKNOWN_MODULE "m 0 unknown 0x0 0"

/* A stack's id, also as the end of a line. Copy the whole struct, and advance by the length. */
typedef struct {
    char line_end[11];
    uint8_t length; /* 0 until it is defined */
    uint32_t stack;
} defined_path;

defined_path ready_to_copy(uint32_t stack);

typedef struct {
    const mprof_log *log;
    text *out;
    budget *memory;                             /* the log's, in which a failure shows */
    VECTOR(uint32_t) modules, types, functions; /* the viewer's id by ours, or 0 */
    VECTOR(defined_path) paths;
    VECTOR(uint32_t) stack_depths; /* by the viewer's id */
    VECTOR(uint32_t) undefined;
    uint32_t module_count, type_count, function_count;
    trie call_stacks;         /* by function: the threads share them */
    intmap shapes;            /* a number for each type and size */
    intmap allocation_stacks; /* by call stack and shape */
} definitions;

void definitions_init(definitions *d, const mprof_log *log, text *out);
void definitions_clear(definitions *d);

/* Defines a class under the name that "s" lines use. PerfView would give an undefined one the id of
 * our next type. */
void define_holder(definitions *d, uint32_t type);

/* These return the viewer's ids. */
uint32_t define_type(definitions *d, uint32_t type);
uint32_t define_allocation_stack(definitions *d, uint32_t call_stack, uint32_t viewer_type,
                                 uint32_t size);
const defined_path *define_new_path(definitions *d, uint32_t path);

static inline const defined_path *
define_path(definitions *d, uint32_t path)
{
    return path < d->paths.count && d->paths.items[path].length ? &d->paths.items[path]
                                                                : define_new_path(d, path);
}

#endif
