/* Hands out decoded chunks in the order that they were loaded, and decodes ahead on threads. */
#ifndef ORDER_FEED_H
#define ORDER_FEED_H

#include "lib/decode/buffer.h"

typedef struct feed feed;

/* Puts the next buffer's bytes in a chunk. False at the end. It is called on any of the threads,
 * but on one at a time. */
typedef bool (*feed_loader)(void *user, chunk *c);

/* With one job, the caller's thread does everything, and nothing ahead of time. */
feed *feed_new(feed_loader load, void *user, const layout *format, decode_mode mode, unsigned jobs,
               budget *b);
void feed_free(feed *f);

/* NULL at the end, and if there is no memory. */
chunk *feed_next(feed *f);
void feed_recycle(feed *f, chunk *c);

#endif
