#include "lib/pipeline/destination.h"

#include <errno.h>
#include <glib.h>
#include <stdlib.h>
#include <zlib.h>

/* How much of a file is read to tell its kind. */
enum { HEAD_SIZE = 4096, MOST_GZIP_LAYERS = 4 };

static bool
fail_to_write(const destination *d, mprof_error *failure)
{
    int cause = errno;
    const char *name = d->path ? d->path : "the output";
    if (cause == ECANCELED)
        return fail(failure, MPROF_ERROR_CANCELLED, "cancelled");
    if (cause == EEXIST)
        return fail(failure, MPROF_ERROR_IO, "%s already exists, and was left as it is", name);
    if (cause == ETXTBSY)
        return fail(failure, MPROF_ERROR_IO, "cannot write %s: another program has it open", name);
    return fail(failure, cause == EPIPE ? MPROF_ERROR_CLOSED : MPROF_ERROR_IO,
                "cannot write %s: %s", name, g_strerror(cause));
}

/* Replaces gzipped bytes by as much as they give. Returns the new count. */
static size_t
inflate_head(uint8_t *head, size_t count)
{
    uint8_t plain[HEAD_SIZE];
    z_stream z = {
        .next_in = head, .avail_in = (uInt)count, .next_out = plain, .avail_out = sizeof plain};
    if (inflateInit2(&z, MAX_WBITS + 16) != Z_OK)
        return 0;
    (void)inflate(&z, Z_SYNC_FLUSH);
    inflateEnd(&z);
    memcpy(head, plain, z.total_out);
    return z.total_out;
}

static bool
has_at(const uint8_t *head, size_t count, size_t offset, const char *magic, size_t length)
{
    return offset + length <= count && memcmp(head + offset, magic, length) == 0;
}

/* By its first bytes alone: a log that is damaged, or too new to read, is still a log. */
static const char *
protected_kind(uint8_t *head, size_t count)
{
    for (int i = 0; i < MOST_GZIP_LAYERS && has_at(head, count, 0, "\x1f\x8b", 2); i++)
        count = inflate_head(head, count);
    if (has_at(head, count, 0, "\x01ZPM", 4) || has_at(head, count, 0, "\x01LPM", 4))
        return "a Mono log";
    /* "MZ" alone could be a namespace at the start of an earlier output. */
    if (has_at(head, count, 0, "MZ", 2) && count >= 64 &&
        has_at(head, count, head[60] | (size_t)head[61] << 8, "PE\0", 4))
        return "an assembly";
    return has_at(head, count, 0, "\177ELF", 4) ? "a program" : NULL;
}

/* A slip such as "-o *.mlpd" must not cost a recording, or what it was made from. */
static bool
may_replace(const destination *d, mprof_error *failure)
{
    if (!d->file.temporary || os_stat(d->file.target).kind != OS_FILE)
        return true;
    uint8_t head[HEAD_SIZE];
    int fd = os_open_to_read(d->file.target);
    ptrdiff_t count = fd < 0 ? -1 : os_read_at(fd, head, sizeof head, 0);
    if (count < 0)
        fail(failure, MPROF_ERROR_IO, "cannot tell whether %s may be replaced: %s", d->path,
             g_strerror(errno));
    if (fd >= 0)
        os_close(fd);
    const char *kind = count < 0 ? NULL : protected_kind(head, (size_t)count);
    if (kind)
        fail(failure, MPROF_ERROR_IO, "%s is %s, which no output replaces; choose another name",
             d->path, kind);
    return count >= 0 && !kind;
}

bool
destination_open_path(destination *d, const char *path, bool replace, mprof_error *failure)
{
    *d = (destination){.file.fd = -1, .path = g_strdup(path), .replace = replace};
    if (!replace && os_stat(path).kind == OS_FILE)
        errno = EEXIST;
    else if (os_output_open(&d->file, path))
        return may_replace(d, failure);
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
    /* Again, as a recording may have begun under that name since. */
    if (failure->status == MPROF_OK && may_replace(d, failure) &&
        !os_output_commit(&d->file, d->replace))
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
