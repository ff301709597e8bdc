/* Turns a pause's heap shot into a graph, and makes the live objects agree with it. */
#ifndef HEAP_SHOT_H
#define HEAP_SHOT_H

#include "lib/heap/heap.h"

/* The pause's moves have been applied. NULL if there is no memory. */
const mprof_shot *shot_build(mprof_heap *heap);

#endif
