/* The bytes of a file, a pipe, memory or a callback, as they are stored. */
#ifndef INPUT_SOURCE_H
#define INPUT_SOURCE_H

#include "lib/input/failure.h"

#include <mprof/reader.h>
#include <stdatomic.h>

typedef struct {
    /* One of these is the source. */
    int fd; /* or -1 */
    const uint8_t *memory;
    mprof_read_function read;
    void *user;

    bool owns_fd;
    /* A file or memory. It can be read at any offset, from any thread, and never blocks. */
    bool seekable;
    uint64_t start, size; /* if seekable. A file is read up to its size at opening. */
    uint64_t position;
    const atomic_bool *cancelled;
} source;

bool source_open_path(source *s, const char *path, mprof_error *failure);
bool source_open_fd(source *s, int fd, mprof_error *failure);
void source_open_memory(source *s, const void *data, size_t size);
void source_open_callback(source *s, mprof_read_function read, void *user);
void source_close(source *s);

/* Returns 0 at the end, and on failure. */
size_t source_read(source *s, void *buffer, size_t size, mprof_error *failure);
bool source_read_at(const source *s, void *buffer, size_t size, uint64_t offset,
                    mprof_error *failure);
bool source_has_grown(const source *s);

#endif
