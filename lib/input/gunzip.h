/* Inflates a source of one or more gzip members, and gives up all that a damaged one holds. */
#ifndef INPUT_GUNZIP_H
#define INPUT_GUNZIP_H

#include "lib/input/damage.h"
#include "lib/input/source.h"

typedef struct gunzip gunzip;

/* Takes the bytes that were read to recognise the stream. NULL if there is no memory. */
gunzip *gunzip_new(source *s, damage_record *damage, const uint8_t *first_bytes, size_t count);
void gunzip_free(gunzip *g);

/* Returns 0 at the end, and on failure. */
size_t gunzip_read(gunzip *g, void *buffer, size_t size, mprof_error *failure);
/* After the end: whether it came inside a member. */
bool gunzip_was_cut(const gunzip *g);

#endif
