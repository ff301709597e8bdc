#include "lib/input/source.h"

#include "lib/support/os.h"

#include <errno.h>
#include <glib.h>
#include <string.h>

static bool
fail_to_read(mprof_error *failure)
{
    if (errno == ECANCELED)
        return fail(failure, MPROF_ERROR_CANCELLED, "cancelled");
    return fail(failure, MPROF_ERROR_IO, "cannot read it: %s", g_strerror(errno));
}

bool
source_open_path(source *s, const char *path, mprof_error *failure)
{
    int fd = os_open_to_read(path);
    if (fd < 0) {
        *s = (source){.fd = -1};
        return fail(failure, MPROF_ERROR_IO, "cannot open it: %s", g_strerror(errno));
    }
    bool opened = source_open_fd(s, fd, failure);
    s->owns_fd = true;
    return opened;
}

bool
source_open_fd(source *s, int fd, mprof_error *failure)
{
    *s = (source){.fd = fd};
    os_status status = os_fstat(fd);
    if (status.kind == OS_MISSING)
        return fail_to_read(failure);
    if (status.kind == OS_FOLDER)
        return fail(failure, MPROF_ERROR_NOT_A_LOG, "this is a folder, not a log");
    if (status.kind == OS_FILE) {
        s->seekable = true;
        s->start = MIN(os_position(fd), status.size);
        s->size = status.size - s->start;
    }
    return true;
}

void
source_open_memory(source *s, const void *data, size_t size)
{
    *s = (source){.fd = -1, .memory = data, .seekable = true, .size = size};
}

void
source_open_callback(source *s, mprof_read_function read, void *user)
{
    *s = (source){.fd = -1, .read = read, .user = user};
}

void
source_close(source *s)
{
    if (s->owns_fd)
        os_close(s->fd);
}

bool
source_read_at(const source *s, void *buffer, size_t size, uint64_t offset, mprof_error *failure)
{
    if (s->memory) {
        memcpy(buffer, s->memory + offset, size);
        return true;
    }
    ptrdiff_t count = os_read_at(s->fd, buffer, size, s->start + offset);
    if (count < 0)
        return fail_to_read(failure);
    return (size_t)count == size ||
           fail(failure, MPROF_ERROR_IO,
                "the file shrank while it was read (is it being recorded again?)");
}

size_t
source_read(source *s, void *buffer, size_t size, mprof_error *failure)
{
    if (s->seekable) {
        size = (size_t)MIN(size, s->size - s->position);
        if (size && !source_read_at(s, buffer, size, s->position, failure))
            return 0;
    } else {
        ptrdiff_t count =
            s->read ? s->read(s->user, buffer, size) : os_read(s->fd, buffer, size, s->cancelled);
        if (count < 0) {
            fail_to_read(failure);
            return 0;
        }
        size = (size_t)count;
    }
    s->position += size;
    return size;
}

bool
source_has_grown(const source *s)
{
    return s->seekable && s->fd >= 0 && os_fstat(s->fd).size > s->start + s->size;
}
