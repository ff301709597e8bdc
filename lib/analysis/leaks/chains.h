/* Chains of ownership: the shortest paths from the roots of heap shots, merged by type.
 *
 * One tree serves several shots, so that a link tells how much is held in that one way in each.
 * That sets a growing list of byte arrays apart from all the other byte arrays. */
#ifndef ANALYSIS_LEAKS_CHAINS_H
#define ANALYSIS_LEAKS_CHAINS_H

#include "lib/support/intmap.h"
#include "lib/support/vector.h"

#include <mprof/heap.h>
#include <mprof/log.h>

/* Holds what is in a shot, and so alive, though no logged root reaches it. */
enum { ROOT_NOT_LOGGED = 256 };
/* Bounds the search for a repeat. Deeper links become siblings. */
enum { CHAIN_MAX_DEPTH = 64 };

typedef struct {
    uint64_t objects, bytes;
} amount;

static inline void
amount_add(amount *sum, uint32_t object_size)
{
    sum->objects++;
    sum->bytes += object_size;
}

static inline void
amount_merge(amount *sum, amount more)
{
    sum->objects += more.objects;
    sum->bytes += more.bytes;
}

/* Link 0 is the top. Those of depth 1 are holders, and the rest stand for objects of one type. */
typedef struct {
    uint32_t parent; /* a lower index */
    uint32_t depth;
    uint32_t top;      /* its ancestor of depth 2 */
    uint32_t earliest; /* the first link with that top and this type */
    uint32_t type;     /* for a holder, the class of a static, or 0 */
    uint32_t kind;     /* of a holder: mprof_root_kind, or ROOT_NOT_LOGGED */
    uint32_t thread;   /* at depth 2: the thread whose roots hold all of these, or 0 */
    bool repeats;      /* paths come back to this link, as in a list or a tree */
    amount first, last;
    uint64_t bytes_before; /* in the shot before the one that is being placed */
    amount fresh;          /* the part of the last shot that was not in the first */
} chain_link;

/* By how much a link differs from the shot before. Shots count from 0, as they are placed. */
typedef struct {
    uint32_t shot, link;
    int64_t bytes;
} link_change;

typedef struct {
    VECTOR(chain_link) links;
    VECTOR(link_change) changes;
    VECTOR(uint32_t) occupied; /* the links that have objects in the latest shot */
    uint32_t shot_count;
    intmap holders, steps, earliest;
    bool approximate; /* there were too many, so some objects are on a chain like their own */
} chains;

/* Where one shot's objects lie on the chains. */
typedef struct {
    uint32_t *links;          /* by object */
    VECTOR(uint32_t) entries; /* the roots' objects, and the fewest others that reach the rest */
    amount unrooted;
} placement;

/* Sets each link's `last` to what this shot has there. False if there is no memory. Clear the
 * placement either way. */
bool chains_place(chains *c, budget *b, const mprof_log *log, const mprof_shot *shot, placement *p);
void placement_clear(placement *p, budget *b);
void chains_clear(chains *c, budget *b);

#endif
