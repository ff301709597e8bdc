#include "tools/commands/replay.h"

#include "lib/support/os.h"
#include "tools/input.h"

#include <errno.h>
#include <unistd.h>

bool
needs_replay(const char *path)
{
    return is_standard_stream(path) || os_stat(path).kind == OS_STREAM;
}

bool
replay_open(replay *r, const char *path, uint64_t limit)
{
    r->room = limit;
    r->fd = is_standard_stream(path) ? STDIN_FILENO : os_open_to_read(path);
    int copy = r->fd < 0 ? -1 : os_create_scratch();
    r->copy = copy < 0 ? NULL : fdopen(copy, "w+b");
    return r->copy != NULL;
}

void
replay_clear(replay *r)
{
    if (r->fd > STDIN_FILENO)
        os_close(r->fd);
    g_clear_pointer(&r->copy, fclose);
}

ptrdiff_t
replay_read_first(void *user, void *buffer, size_t size)
{
    replay *r = user;
    ptrdiff_t count = os_read(r->fd, buffer, size, NULL);
    if (count <= 0)
        return count;
    if ((size_t)count > r->room) {
        complain(STATUS_FAILED, "the copy of the piped log would pass --max-memory");
        errno = EFBIG;
        return -1;
    }
    r->room -= (size_t)count;
    return fwrite(buffer, 1, (size_t)count, r->copy) == (size_t)count ? count : -1;
}

bool
replay_rewind(replay *r)
{
    return fseek(r->copy, 0, SEEK_SET) == 0;
}

ptrdiff_t
replay_read_again(void *user, void *buffer, size_t size)
{
    const replay *r = user;
    size_t count = fread(buffer, 1, size, r->copy);
    return ferror(r->copy) ? -1 : (ptrdiff_t)count;
}
