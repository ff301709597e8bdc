/* Hands out decoded ranges in the order that they were loaded, and works ahead on threads. */
#ifndef ORDER_PREFETCH_H
#define ORDER_PREFETCH_H

#include "lib/decode/buffer.h"

typedef struct prefetch_queue prefetch_queue;

/* Gives the next range's bytes, or NULL at the end. It is called on any of the threads, but on one
 * at a time. */
typedef chunk *(*range_loader)(void *user);

/* With one job, the caller's thread does everything, and nothing ahead of time. NULL if there is
 * no memory. */
prefetch_queue *prefetch_new(range_loader load, void *user, const layout *format, decode_mode mode,
                             unsigned jobs, budget *b);
void prefetch_free(prefetch_queue *q);

/* NULL at the end. The chunks are the caller's to free. */
chunk *prefetch_next(prefetch_queue *q);
/* On the caller's thread. */
void prefetch_decode_again(prefetch_queue *q, chunk *range);

#endif
