/* Decodes buffers. One needs no other, but the calls of a range share a partial tree. */
#ifndef DECODE_BUFFER_H
#define DECODE_BUFFER_H

#include "lib/decode/partial_tree.h"

typedef enum {
    CALLS_AS_RECORDS,
    /* Only enough records to show every method, and the times of each series' ends. */
    CALLS_FIRST_USES,
    /* In a partial tree, with records for none of the calls' events, or some. These combine by OR.
     */
    CALLS_ADDED_UP = 4,
    CALLS_WITH_ENTERS,
    CALLS_WITH_LEAVES, /* most as short calls, and without the totals or the tree's sums */
    CALLS_WITH_BOTH
} call_mode;

static inline bool
call_mode_includes(call_mode mode, call_mode part)
{
    return (mode & part) == part;
}

/* Coalescing leaves enough objects to show every type, and the times of each series' ends. */
typedef enum {
    OBJECTS_AS_RECORDS,
    OBJECTS_COALESCED_IF_OLD, /* no allocation, and none of generation 0 */
    OBJECTS_COALESCED
} object_mode;

typedef struct {
    call_mode calls;
    object_mode objects;
    enum { LOOPS_FASTEST, LOOPS_PORTABLE, LOOPS_NONE } loops; /* for tests to compare */
} decode_mode;

/* Turns each chunk's bytes into its records, up to the first event that is wrong. */
void range_decode(chunk *first, const layout *format, decode_mode mode, call_cache *cache);
/* One chunk alone, with a record for every event. */
void buffer_decode(chunk *c, const layout *format);

#endif
