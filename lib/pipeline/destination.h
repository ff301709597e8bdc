/* Where a sink's bytes end up. */
#ifndef PIPELINE_DESTINATION_H
#define PIPELINE_DESTINATION_H

#include "lib/input/failure.h"
#include "lib/support/os.h"

#include <mprof/sink.h>

typedef struct {
    /* One of these takes the bytes. */
    os_output file; /* whose fd is else -1 */
    mprof_write_function write;
    char **memory_result;

    void *user;
    size_t *size_result;
    char *memory;
    size_t memory_size, memory_capacity;

    char *path; /* as given, or NULL */
    bool replace;
    const atomic_bool *cancelled; /* or NULL */
} destination;

bool destination_open_path(destination *d, const char *path, bool replace, mprof_error *failure);
void destination_write(destination *d, const void *bytes, size_t size, mprof_error *failure);
/* Puts the output in place if there was no failure, and else drops it. */
void destination_close(destination *d, mprof_error *failure);

#endif
