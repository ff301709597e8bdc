/* Finds the buffers of a log, and the next real one after damage. */
#ifndef DECODE_FRAMER_H
#define DECODE_FRAMER_H

#include "lib/decode/chunk.h"
#include "lib/input/window.h"

typedef struct {
    window *window;
    const layout *layout;
    chunk_pool *pool;
    damage_record *damage;
    uint32_t gaps;
    /* The bytes lost since the last buffer, and the damage that they count for. */
    uint64_t lost;
    damage_kind lost_to;
} framer;

/* The earliest time of the buffers at the log's beginning, which is where the window stands. */
uint64_t framer_find_origin(window *w);

/* The next buffer's bytes and place. NULL at the end, and on failure. */
chunk *framer_next(framer *f);

#endif
