/* What the gc analysis gathers: each pause, with who asked for it. */
#ifndef ANALYSIS_GC_COLLECTIONS_H
#define ANALYSIS_GC_COLLECTIONS_H

#include "lib/analysis/gathering.h"
#include "lib/analysis/gc/triggers.h"
#include "lib/analysis/sites.h"

/* Of the program: the first two. */
typedef enum { PAUSE_MINOR, PAUSE_MAJOR, PAUSE_FOR_SHOT, PAUSE_AT_EXIT } pause_kind;

typedef struct {
    int64_t start, end;
    uint64_t duration; /* less the profiler's work in it */
    uint32_t stopping; /* the part of it until the world stood still */
    uint32_t path;     /* of the thread that stopped the world; once finished, of the call of GC */
    uint8_t kind;      /* pause_kind */
    uint8_t cause;     /* pause_cause */
    bool has_shot;
    bool ends_major; /* it is the second pause of a concurrent collection */
    run_up before;
} gc_pause;

/* Of the pauses that begin in the window. */
typedef struct {
    VECTOR(gc_pause) pauses;    /* in time order */
    uint64_t run_time;          /* up to the shutdown, less the profiler's work in pauses */
    site_list survivors, large; /* one for each type and place */
    heap_intake unfiltered;     /* of the window, in all threads and methods */
} collections;

/* Its state is a collections. */
extern const gatherer collection_gatherer;

/* Fails with what to record, if the log cannot show collections. The subject is such as "the log".
 */
mprof_status collections_of(const mprof_profile *profile, const char *subject,
                            const collections **found, mprof_error *error);

static inline bool
pause_is_of_program(const gc_pause *pause)
{
    return pause->kind <= PAUSE_MAJOR;
}

static inline void
add_pause(site *sum, uint64_t duration)
{
    site_add(sum, &(site){.count = 1, .amount = duration, .longest = duration});
}

#endif
