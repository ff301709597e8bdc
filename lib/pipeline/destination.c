#include "lib/pipeline/destination.h"

#include <errno.h>
#include <glib.h>
#include <stdlib.h>

static bool
fail_to_write(const destination *d, mprof_error *failure)
{
    int cause = errno;
    const char *name = d->path ? d->path : "the output";
    if (cause == ECANCELED)
        return fail(failure, MPROF_ERROR_CANCELLED, "cancelled");
    if (cause == EEXIST)
        return fail(failure, MPROF_ERROR_IO, "%s already exists, and was left as it is", name);
    return fail(failure, cause == EPIPE ? MPROF_ERROR_CLOSED : MPROF_ERROR_IO,
                "cannot write %s: %s", name, g_strerror(cause));
}

bool
destination_open_path(destination *d, const char *path, bool replace, mprof_error *failure)
{
    *d = (destination){.file.fd = -1, .path = g_strdup(path), .replace = replace};
    if (!replace && os_stat(path).kind == OS_FILE)
        errno = EEXIST;
    else if (os_output_open(&d->file, path))
        return true;
    return fail_to_write(d, failure);
}

/* With malloc(), since the caller releases it with free(). */
static bool
append_to_memory(destination *d, const void *bytes, size_t size)
{
    if (d->memory_capacity - d->memory_size <= size) {
        size_t capacity = (d->memory_size + size) / 2 * 3 + 64;
        char *larger = realloc(d->memory, capacity);
        if (!larger)
            return false;
        d->memory = larger;
        d->memory_capacity = capacity;
    }
    memcpy(d->memory + d->memory_size, bytes, size);
    d->memory_size += size;
    d->memory[d->memory_size] = '\0';
    return true;
}

void
destination_write(destination *d, const void *bytes, size_t size, mprof_error *failure)
{
    bool written = false;
    if (failure->status != MPROF_OK)
        return;
    if (d->cancelled && *d->cancelled)
        errno = ECANCELED;
    else if (d->memory_result)
        written = append_to_memory(d, bytes, size);
    else if (d->write)
        written = !size || d->write(d->user, bytes, size) == 0;
    else
        written = os_write_all(d->file.fd, bytes, size, d->cancelled);
    if (!written)
        fail_to_write(d, failure);
}

void
destination_close(destination *d, mprof_error *failure)
{
    destination_write(d, "", 0, failure); /* even an empty output is memory with a NUL */
    if (d->path && d->file.fd >= 0 && !os_close(d->file.fd))
        fail_to_write(d, failure);
    if (failure->status == MPROF_OK && !os_output_commit(&d->file, d->replace))
        fail_to_write(d, failure);
    os_output_clear(&d->file);
    if (d->memory_result && failure->status == MPROF_OK) {
        *d->memory_result = g_steal_pointer(&d->memory);
        if (d->size_result)
            *d->size_result = d->memory_size;
    }
    free(d->memory);
    g_free(d->path);
}
