/* The look ahead. A nursery object that a pause did not move is dead or pinned, and only later
 * events tell which: it is a root, in a heap shot, moved, finalized, thrown or locked. */
#ifndef MODEL_HEAP_FORESIGHT_H
#define MODEL_HEAP_FORESIGHT_H

#include "lib/model/heap/pauses.h"
#include "lib/model/heap/territory.h"

enum { SIEVE_SIZE = 1 << 14 };

typedef struct nursery_page nursery_page;

typedef struct {
    const territory *territory;
    intmap survivors; /* by address and birth: the last pause that it is known to outlive */

    bool sieve[SIEVE_SIZE]; /* by address: spares the dead, who are nearly all, a look-up */

    /* While looking ahead: what was last put at each address of the nursery. */
    pause_recorder pauses;
    VECTOR(nursery_page *) pages;
} foresight;

void foresight_init(foresight *f, mprof_log *log, const territory *t);
void foresight_clear(foresight *f);

/* Takes a whole pass in time order. It needs no calls. */
void foresight_note(foresight *f, const mprof_event *events, size_t count);
void foresight_settle(foresight *f);

/* An object's birth is the number of pauses before it came to its address. */
bool foresight_survives(const foresight *f, uint64_t address, uint32_t birth, uint32_t pause);

static inline bool
foresight_may_know(const foresight *f, uint64_t address)
{
    return f->sieve[address / 8 % SIEVE_SIZE];
}

#endif
