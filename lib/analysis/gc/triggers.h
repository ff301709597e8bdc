/* Why a pause came, or took as long as it did. The log gives no reason, so this goes by what was
 * allocated and moved before it. */
#ifndef ANALYSIS_GC_TRIGGERS_H
#define ANALYSIS_GC_TRIGGERS_H

#include <mprof/log.h>

typedef enum {
    CAUSE_UNKNOWN,
    CAUSE_FORCED,        /* by a call of System.GC that the log shows */
    CAUSE_LIKELY_FORCED, /* nothing that was allocated called for it */
    CAUSE_SURVIVORS,
    CAUSE_LARGE_OBJECTS,
    CAUSE_ALLOCATION,
    CAUSE_COUNT
} pause_cause;

/* The bytes of small objects, of large ones, and of those that left the nursery. */
typedef struct {
    uint64_t young, large, survived;
} heap_intake;

/* Where small objects were allocated. Both are 0 if none was. */
typedef struct {
    uint64_t start, end;
} address_span;

/* What came since the last collection. Before a major one, the large and surviving bytes count
 * from the last major one. */
typedef struct {
    heap_intake bytes;
    address_span used;
    uint64_t last_minor; /* the young bytes before the last minor collection, or 0 */
} run_up;

/* For a collection that is not known to be forced. */
pause_cause cause_of_pause(const mprof_summary *s, bool is_major, const run_up *before);

/* A log without moves may be Boehm's, which keeps all sizes in one heap. */
static inline bool
shows_nursery(const mprof_summary *s)
{
    return s->moves != 0;
}

#endif
