/* A log's uncompressed bytes, read front to back with any amount of look-ahead. */
#ifndef INPUT_WINDOW_H
#define INPUT_WINDOW_H

#include "lib/input/gunzip.h"
#include "lib/support/vector.h"

typedef struct {
    source *source;
    gunzip *gunzip; /* NULL for a plain log */
    /* Of a log that was compressed twice: what the outer layer gives is the inner one's source. */
    gunzip *outer_gunzip;
    source unwrapped;
    budget *budget;
    mprof_error *failure;
    VECTOR(uint8_t) bytes;
    size_t front;
    uint64_t offset; /* of the front */
    bool ended;
} window;

/* Recognises gzip by its first bytes. A failure, now or later, looks like the end. */
void window_open(window *w, source *s, budget *b, damage_record *damage, mprof_error *failure);
void window_close(window *w);

/* Returns how many bytes the front has: at least that many, unless the end comes first.
 * Memory grows with the bytes that arrive, not with the number asked for. */
size_t window_fill(window *w, size_t wanted);

/* A plain file's bytes can go straight to where they are wanted, which spares a copy. This is
 * whether that many from the front are there, and enough of them are yet to be read. */
bool window_can_be_bypassed(const window *w, size_t count);
/* Gives them, and does not move. False on failure. */
bool window_read_past(window *w, uint8_t *bytes, size_t count);
/* Skips the first of the bytes that were read past, and takes the few others as its own. */
void window_skip_past(window *w, const uint8_t *bytes, size_t skipped, size_t count);

/* Its bytes can be read again, at any place. */
static inline bool
window_is_plain_file(const window *w)
{
    return w->source->seekable && !w->gunzip;
}

static inline const uint8_t *
window_front(const window *w)
{
    return w->bytes.items + w->front;
}

static inline void
window_skip(window *w, size_t count)
{
    w->front += count;
    w->offset += count;
}

#endif
