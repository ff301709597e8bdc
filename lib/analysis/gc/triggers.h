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

/* For a collection that is not known to be forced, from what came since the last. For a major one,
 * the large and surviving bytes count from the last major one. */
pause_cause cause_of_pause(const mprof_summary *s, bool is_major, heap_intake before,
                           address_span used);

#endif
