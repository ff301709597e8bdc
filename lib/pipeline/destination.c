#include "lib/pipeline/destination.h"

#include "lib/support/os.h"

#include <errno.h>
#include <glib/gstdio.h>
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

/* Beside the file, since only there can it be renamed into place. A link stays a link. */
static int
create_temporary(destination *d, os_status existing)
{
    d->final_path = existing.kind == OS_FILE ? os_real_path(d->path) : g_strdup(d->path);
    if (!d->final_path)
        return -1;
    g_autofree char *folder = g_path_get_dirname(d->final_path);
    g_autofree char *name = g_build_filename(folder, ".mprof-XXXXXX", NULL);
    int fd = os_create_unique(name, existing.kind == OS_FILE ? existing.permissions : -1);
    if (fd >= 0)
        d->temporary = g_steal_pointer(&name);
    return fd;
}

bool
destination_open_path(destination *d, const char *path, bool replace, mprof_error *failure)
{
    *d = (destination){.fd = -1, .path = g_strdup(path), .replace = replace};
    os_status existing = os_stat(path);
    if (existing.kind == OS_MISSING && (errno != ENOENT || !*path))
        return fail_to_write(d, failure);
    if (existing.kind == OS_FOLDER)
        errno = EISDIR;
    else if (existing.kind == OS_FILE && !replace)
        errno = EEXIST;
    else if (existing.kind == OS_STREAM)
        d->fd = os_open_stream_to_write(path);
    else if (existing.kind == OS_MISSING || os_may_write(path))
        d->fd = create_temporary(d, existing);
    return d->fd >= 0 || fail_to_write(d, failure);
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
        written = os_write_all(d->fd, bytes, size, d->cancelled);
    if (!written)
        fail_to_write(d, failure);
}

void
destination_close(destination *d, mprof_error *failure)
{
    destination_write(d, "", 0, failure); /* even an empty output is memory with a NUL */
    if (d->path && d->fd >= 0 && !os_close(d->fd))
        fail_to_write(d, failure);
    if (d->temporary && failure->status == MPROF_OK &&
        !os_rename(d->temporary, d->final_path, d->replace))
        fail_to_write(d, failure);
    if (d->temporary && failure->status != MPROF_OK)
        (void)g_unlink(d->temporary);
    if (d->memory_result && failure->status == MPROF_OK) {
        *d->memory_result = g_steal_pointer(&d->memory);
        if (d->size_result)
            *d->size_result = d->memory_size;
    }
    free(d->memory);
    g_free(d->path);
    g_free(d->temporary);
    g_free(d->final_path);
}
