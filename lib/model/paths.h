/* The trie of call paths. Each thread has a root of its own, so that a path names its thread and
 * a cost needs no other key. */
#ifndef MODEL_PATHS_H
#define MODEL_PATHS_H

#include "lib/input/failure.h"
#include "lib/support/intmap.h"
#include "lib/support/vector.h"

#include <mprof/log.h>

typedef struct {
    budget *budget;
    mprof_error *failure;
    VECTOR(mprof_path) nodes;
    VECTOR(uint32_t) last_child; /* the one found last, which is often the one wanted next */
    intmap children;             /* by parent and method */
} paths;

void paths_init(paths *p, budget *b, mprof_error *failure);
void paths_clear(paths *p);

/* After a failure these give 0, which is a path too. */
uint32_t paths_add_root(paths *p, uint32_t thread);
uint32_t paths_find_or_add(paths *p, uint32_t parent, uint32_t method);

static inline uint32_t
paths_child(paths *p, uint32_t parent, uint32_t method)
{
    uint32_t child = p->last_child.items[parent];
    return p->nodes.items[child].method == method ? child : paths_find_or_add(p, parent, method);
}

#endif
