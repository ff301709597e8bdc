#include "lib/input/spool.h"

#include "lib/support/os.h"

#include <errno.h>
#include <glib.h>

static bool
fail_to_spool(mprof_error *failure)
{
    return fail(failure, MPROF_ERROR_IO,
                "cannot keep a temporary copy in %s: %s (set %s to another folder, or give "
                "the log as a plain file)",
                g_get_tmp_dir(), g_strerror(errno), os_temporary_variable);
}

bool
spool_open(source *spool, mprof_error *failure)
{
    int fd = os_create_scratch();
    *spool = (source){.fd = fd, .owns_fd = fd >= 0, .seekable = true};
    return fd >= 0 || fail_to_spool(failure);
}

bool
spool_append(source *spool, const void *bytes, size_t size, uint64_t limit, mprof_error *failure)
{
    if (spool->size + size > limit)
        return fail_past_max_memory(failure, "the temporary copy of a gzip or piped log", limit);
    spool->size += size;
    return os_write_all(spool->fd, bytes, size, NULL) || fail_to_spool(failure);
}
