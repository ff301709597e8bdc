/* Where the heap lies, which the log does not say. The first pass finds it out. */
#ifndef HEAP_HEAP_LAYOUT_H
#define HEAP_HEAP_LAYOUT_H

#include "lib/heap/page_map.h"
#include "lib/model/summarizer.h"

#include <mprof/heap.h>

enum { LARGEST_SLOT = 8192 }; /* what a heap shot can give as the size of a small object */

typedef struct {
    uint64_t start, end;
} span;

/* The moves of one thread's pause. They are all out of the nursery if it is purely minor. */
typedef struct {
    span sources;
    bool minor, major;
} pause_sources;

typedef struct {
    budget *budget;
    page_map granules; /* those with small objects */
    VECTOR(span) large;
    size_t large_merged;
    VECTOR(pause_sources) pauses; /* by thread */
    bool has_moves;

    span nursery; /* empty if there is none, or if the log does not tell what leaves it */
    bool has_moves_into_nursery;
    VECTOR(mprof_region) regions;
} heap_layout;

void heap_layout_init(heap_layout *h, budget *b);
void heap_layout_clear(heap_layout *h);

/* Takes the first pass's events. */
void heap_layout_note(heap_layout *h, const mprof_event *events, size_t count);
void heap_layout_finalize(heap_layout *h);

/* An address this high is damage, and would overflow with a size added. */
static inline bool
is_heap_address(uint64_t address)
{
    return address && address < (uint64_t)1 << 62;
}

static inline bool
in_nursery(const heap_layout *h, uint64_t address)
{
    return address >= h->nursery.start && address < h->nursery.end;
}

static inline mprof_space
heap_space_of(const heap_layout *h, uint64_t address, uint32_t size, uint32_t largest_small)
{
    if (in_nursery(h, address) && size <= LARGEST_SLOT)
        return MPROF_SPACE_NURSERY;
    return size > largest_small ? MPROF_SPACE_LARGE : MPROF_SPACE_MAJOR;
}

#endif
