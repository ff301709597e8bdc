/* The trie of call paths. Each thread has a root of its own, so that a path names its thread and
 * a cost needs no other key. */
#ifndef MODEL_PATHS_H
#define MODEL_PATHS_H

#include "lib/input/failure.h"
#include "lib/support/trie.h"

#include <mprof/log.h>

typedef struct {
    budget *budget;
    mprof_error *failure;
    VECTOR(mprof_path) nodes;
    trie children; /* by method */
} paths;

void paths_init(paths *p, budget *b, mprof_error *failure);
void paths_clear(paths *p);

/* After a failure these give 0, which is a path too. */
uint32_t paths_add_root(paths *p, uint32_t thread);
uint32_t paths_child(paths *p, uint32_t parent, uint32_t method);

#endif
