/* The look ahead. A nursery object that a pause did not move is dead or pinned, and only later
 * events tell which: it is a root, in a heap shot, moved, finalized, thrown or locked.
 *
 * That takes the nursery's bounds and time order, and so a pass of its own. But most logs give the
 * same result in the first pass, so it is tried there, and dropped at any doubt. */
#ifndef HEAP_FORESIGHT_H
#define HEAP_FORESIGHT_H

#include "lib/heap/file_order.h"
#include "lib/heap/nursery_slots.h"
#include "lib/heap/territory.h"

enum { SIEVE_WORDS = 1 << 11 };

typedef struct {
    mprof_log *log;
    const territory *territory;
    intmap survivors; /* by address and birth: the last pause that it is known to outlive */
    uint64_t sieve[SIEVE_WORDS]; /* by address: spares the dead, who are nearly all, a look-up */
    bool is_complete;

    /* While looking ahead. */
    pause_recorder pauses;
    nursery_slots slots;
    intmap uses; /* since the last pause: an address, to the number of pauses before */
    bool in_first_pass;
    file_order order;
    bool is_too_large, has_compared_types, has_met_other_type;
} foresight;

/* The struct starts zeroed. */
void foresight_init(foresight *f, mprof_log *log, const territory *t);
void foresight_clear(foresight *f);

/* Each pass needs no calls. The first needs every object that can be young. */
void foresight_begin(foresight *f, bool in_first_pass);
void foresight_note(foresight *f, const mprof_event *events, size_t count);
/* The territory is settled by now. */
void foresight_end(foresight *f);

/* An object's birth is the number of pauses before it came to its address. */
bool foresight_survives(const foresight *f, uint64_t address, uint32_t birth, uint32_t pause);

static inline bool
foresight_may_know(const foresight *f, uint64_t address)
{
    return f->sieve[address / 8 / 64 % SIEVE_WORDS] >> address / 8 % 64 & 1;
}

#endif
