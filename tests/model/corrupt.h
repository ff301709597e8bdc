/* Damages a log at a place and in a way that a seed chooses. */
#ifndef TESTS_MODEL_CORRUPT_H
#define TESTS_MODEL_CORRUPT_H

#include <glib.h>

typedef enum { BYTES_CUT, BYTES_LOST, BYTES_ADDED, BYTES_CHANGED, BYTES_ZEROED } corruption_kind;

/* The original's bytes before start, and from end on, were spared. */
typedef struct corruption {
    corruption_kind kind;
    size_t start, end;
} corruption;

/* The offsets of a whole log's buffers, then its size, as size_t. */
GArray *find_buffers(GBytes *log);

/* Spares the file's header. Says what it did, unless done is NULL. */
GBytes *corrupt(GBytes *log, guint32 seed, corruption *done);

/* A copy in which other bytes stand for those from start to end. */
GBytes *replace_bytes(GBytes *log, size_t start, size_t end, const void *bytes, size_t size);

#endif
