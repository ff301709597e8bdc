#include "tools/record/module/flushing.h"

#include "tools/record/module/clock.h"
#include "tools/record/module/imports.h"
#include "tools/record/module/mono_api.h"

#include <errno.h>
#include <fcntl.h>
#include <semaphore.h>
#include <stdbool.h>
#include <zlib.h>

enum { FLUSH_MS = 100, LONG_QUEUE = 64, GZIP_BUFFER = 1 << 17 };

/* Each batch of buffers becomes a gzip member of its own, so the file is whole between batches.
 * Only the profiler's writer thread writes, and it has ended when another closes the log. */
static int log_fd;
static gzFile member;
static _Thread_local bool is_writer;
static _Thread_local int queue_length;

static void
end_member(void)
{
    if (member)
        gzclose(member);
    member = NULL;
}

static int
write_member(gzFile unused, const void *data, unsigned size)
{
    (void)unused;
    is_writer = true;
    /* What waits in the queue is lost in a kill, so catching up comes before compressing. */
    if (!member) {
        int fd = fcntl(log_fd, F_DUPFD_CLOEXEC, 0);
        member = gzdopen(fd, queue_length > LONG_QUEUE ? "wb0" : "wb1");
        gzbuffer(member, GZIP_BUFFER);
    }
    return gzwrite(member, data, size);
}

static int
close_members(gzFile unused)
{
    (void)unused;
    end_member();
    return Z_OK;
}

static bool
flush_is_due(void)
{
    static _Thread_local int64_t last_flush;
    if (now_ms() - last_flush < FLUSH_MS)
        return false;
    last_flush = now_ms();
    return true;
}

#ifdef OLD_PROFILER_API
/* This Mono sends a buffer of samples only when it is full. So make it look full, by finding the
 * pointer to its end among the first words of the thread's current buffer. */
enum { HEADER_WORDS = 32 };
static _Thread_local char **buffer, *buffer_end;

static void *
allocate_buffer(void *address, unsigned long size, int flags, int account)
{
    buffer = mono_valloc(address, size, flags, account);
    buffer_end = (char *)buffer + size;
    return buffer;
}

static void
fill_buffer(void)
{
    for (int i = 0; buffer && i < HEADER_WORDS; i++)
        if (buffer[i] == buffer_end)
            buffer[i] = (char *)buffer;
}
#else
/* The thread that logs samples sends them when its wait times out, which it never does while
 * samples come. */
static int
wait_or_time_out(sem_t *queue, const struct timespec *deadline)
{
    if (!flush_is_due())
        return sem_timedwait(queue, deadline);
    errno = ETIMEDOUT;
    return -1;
}
#endif

static int
wait_for_work(sem_t *queue)
{
    if (is_writer) {
        end_member();
        sem_getvalue(queue, &queue_length);
    }
    int result = sem_wait(queue);
#ifdef OLD_PROFILER_API
    if (result == 0 && flush_is_due())
        fill_buffer();
#endif
    return result;
}

void
flush_regularly(const char *profiler_library, int zip_fd)
{
    redirect_import(profiler_library, "sem_wait", (any_function)wait_for_work);
#ifdef OLD_PROFILER_API
    redirect_import(profiler_library, "mono_valloc", (any_function)allocate_buffer);
#else
    redirect_import(profiler_library, "sem_timedwait", (any_function)wait_or_time_out);
#endif
    log_fd = zip_fd;
    if (zip_fd >= 0 && redirect_import(profiler_library, "gzwrite", (any_function)write_member))
        redirect_import(profiler_library, "gzclose", (any_function)close_members);
}
