/* Finds what survives the nursery, by type and path. Unlike the heap model it takes one pass, since
 * it remembers only what was allocated since the last collection. So it misses pinned objects. */
#ifndef ANALYSIS_GC_NURSERY_H
#define ANALYSIS_GC_NURSERY_H

#include "lib/analysis/gc/triggers.h"
#include "lib/heap/page_map.h"

#include <mprof/event.h>
#include <mprof/profile.h>

/* By path and type. */
typedef struct {
    intmap places; /* one more than the place */
    VECTOR(mprof_typed_cost) list;
} object_sums;

/* Start with the first four. */
typedef struct {
    budget *budget;
    int64_t from, to;   /* the sums are of this window */
    unsigned slot_bits; /* no two objects start in one slot */
    uint16_t round;     /* counts the collections */
    page_map objects;
    heap_intake so_far;
    address_span used;            /* since its owner last emptied this */
    object_sums survivors, large; /* the second are too large for it */
    uint64_t young_in_window;     /* bytes */
} nursery;

void nursery_allocate(nursery *n, const mprof_event *allocation);
/* Comes once in a pause that collects, before its moves. */
void nursery_begin_collection(nursery *n);
void nursery_move(nursery *n, const mprof_event *moves);
void nursery_clear(nursery *n);

#endif
