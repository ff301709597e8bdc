/* Puts each thread's buffers in order of time as they are read. WebAssembly has no writer thread,
 * and a flush there writes the newest buffer before the older ones that were queued. */
#ifndef ORDER_REORDER_H
#define ORDER_REORDER_H

#include "lib/decode/framer.h"

/* Start with the framer alone. */
typedef struct {
    framer *framer;
    chunk *first; /* read ahead */
    size_t count, bytes;
    bool has_reordered, has_negative_time;
} reorder_queue;

/* As framer_next(). */
chunk *reorder_next(reorder_queue *q);
void reorder_clear(reorder_queue *q);

#endif
