/* Survivor analysis. A nursery object that a pause did not move is dead or pinned, and only later
 * events tell which: it is a root, in a heap shot, moved, finalized, thrown or locked.
 *
 * That takes the nursery's bounds and time order, and so a pass of its own. But most logs give the
 * same result in the first pass, so it is tried there, and dropped at any doubt. */
#ifndef HEAP_SURVIVORS_H
#define HEAP_SURVIVORS_H

#include "lib/heap/file_order.h"
#include "lib/heap/heap_layout.h"
#include "lib/heap/pause_recorder.h"

enum { BLOOM_WORDS = 1 << 11 };

typedef struct {
    mprof_log *log;
    const heap_layout *layout;
    intmap last_pause; /* by address and birth: the last that the object is known to outlive */
    uint64_t bloom[BLOOM_WORDS]; /* a Bloom filter of their addresses, since nearly all die */
    bool is_complete;

    /* While it runs. */
    pause_recorder pauses;
    page_map slots; /* what was last put at each address of the nursery */
    intmap uses;    /* since the last pause: an address, to the number of pauses before */
    bool in_first_pass;
    file_order order;
    bool is_too_large, has_compared_types, has_met_other_type;
} survivor_analysis;

/* The struct starts zeroed. */
void survivors_init(survivor_analysis *s, mprof_log *log, const heap_layout *layout);
void survivors_clear(survivor_analysis *s);

/* Each pass needs no calls. The first needs every object that can be young. */
void survivors_begin(survivor_analysis *s, bool in_first_pass);
void survivors_note(survivor_analysis *s, const mprof_event *events, size_t count);
/* The layout is final by now. */
void survivors_end(survivor_analysis *s);

/* An object's birth is the number of pauses before it came to its address. */
bool survivors_outlives(const survivor_analysis *s, uint64_t address, uint32_t birth,
                        uint32_t pause);

static inline bool
survivors_may_include(const survivor_analysis *s, uint64_t address)
{
    return s->bloom[address / 8 / 64 % BLOOM_WORDS] >> address / 8 % 64 & 1;
}

#endif
