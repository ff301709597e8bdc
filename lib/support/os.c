#include "lib/support/os.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static os_status
describe(int result, const struct stat *status)
{
    if (result != 0)
        return (os_status){.kind = OS_MISSING};
    os_kind kind = S_ISDIR(status->st_mode) ? OS_FOLDER : OS_STREAM;
    return (os_status){S_ISREG(status->st_mode) ? OS_FILE : kind, (uint64_t)status->st_size,
                       (int)(status->st_mode & 0777)};
}

os_status
os_stat(const char *path)
{
    struct stat status;
    return describe(stat(path, &status), &status);
}

os_status
os_fstat(int fd)
{
    struct stat status;
    return describe(fstat(fd, &status), &status);
}

uint64_t
os_position(int fd)
{
    off_t position = lseek(fd, 0, SEEK_CUR);
    return position < 0 ? 0 : (uint64_t)position;
}

int
os_open_to_read(const char *path)
{
    return open(path, O_RDONLY | O_CLOEXEC);
}

int
os_open_regular_file(const char *path)
{
    /* Opening a device can be enough to start it. The second check is for a file swapped since. */
    if (os_stat(path).kind == OS_FILE) {
        int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
        if (fd < 0 || os_fstat(fd).kind == OS_FILE)
            return fd;
        os_close(fd);
    }
    errno = EINVAL;
    return -1;
}

int
os_create_scratch(void)
{
    g_autofree char *name = g_build_filename(g_get_tmp_dir(), "mprof-XXXXXX", NULL);
    int fd = g_mkstemp_full(name, O_RDWR | O_CLOEXEC, 0600);
    if (fd >= 0)
        (void)g_unlink(name);
    return fd;
}

bool
os_close(int fd)
{
    return close(fd) == 0;
}

char *
os_follow_links(const char *path)
{
    enum { MOST_LINKS = 40 };
    char *place = g_strdup(path);
    for (int links = 0; links < MOST_LINKS; links++) {
        g_autofree char *target = g_file_read_link(place, NULL);
        if (!target)
            break;
        g_autofree char *folder = g_path_get_dirname(place);
        g_free(place);
        place = g_build_filename(g_path_is_absolute(target) ? "/" : folder, target, NULL);
    }
    return place;
}

bool
os_output_open(os_output *out, const char *path)
{
    *out = (os_output){.fd = -1};
    os_status existing = os_stat(path);
    if (existing.kind == OS_MISSING && (errno != ENOENT || !*path))
        return false;
    if (existing.kind == OS_STREAM || existing.kind == OS_FOLDER)
        return (out->fd = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY)) >= 0;
    out->target = existing.kind == OS_FILE ? realpath(path, NULL) : os_follow_links(path);
    if (!out->target || (existing.kind == OS_FILE && access(path, W_OK) != 0))
        return false;
    /* Beside the file, since only there can it be renamed into place. */
    g_autofree char *folder = g_path_get_dirname(out->target);
    out->temporary = g_build_filename(folder, ".mprof-XXXXXX", NULL);
    out->fd = g_mkstemp_full(out->temporary, O_RDWR | O_CLOEXEC, 0666);
    if (out->fd < 0)
        g_clear_pointer(&out->temporary, g_free);
    else if (existing.kind == OS_FILE)
        (void)fchmod(out->fd, (mode_t)existing.permissions); /* some file systems have none */
    return out->fd >= 0;
}

/* Either step fails if the name is taken, and no other process can come between. */
static bool
move_to_free_name(const char *from, const char *to)
{
    if (link(from, to) == 0) {
        (void)g_unlink(from);
        return true;
    }
    /* FAT has no links, so there an empty file holds the name for a moment. */
    int fd = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    return fd >= 0 && os_close(fd) && g_rename(from, to) == 0;
}

bool
os_output_commit(os_output *out, bool replace)
{
    if (out->temporary && !(replace ? g_rename(out->temporary, out->target) == 0
                                    : move_to_free_name(out->temporary, out->target)))
        return false;
    g_clear_pointer(&out->temporary, g_free);
    return true;
}

void
os_output_clear(os_output *out)
{
    if (out->temporary)
        (void)g_unlink(out->temporary);
    g_clear_pointer(&out->temporary, g_free);
    g_clear_pointer(&out->target, g_free);
}

static bool
is_cancelled(const atomic_bool *cancelled)
{
    if (!cancelled || !*cancelled)
        return false;
    errno = ECANCELED;
    return true;
}

ptrdiff_t
os_read(int fd, void *buffer, size_t size, const atomic_bool *cancelled)
{
    while (!is_cancelled(cancelled)) {
        ssize_t count = read(fd, buffer, size);
        if (count >= 0 || errno != EINTR)
            return count;
    }
    return -1;
}

bool
os_write_all(int fd, const void *bytes, size_t size, const atomic_bool *cancelled)
{
    for (size_t done = 0; done < size;) {
        if (is_cancelled(cancelled))
            return false;
        ssize_t count = write(fd, (const char *)bytes + done, size - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            return false;
    }
    return true;
}

ptrdiff_t
os_read_at(int fd, void *buffer, size_t size, uint64_t offset)
{
    size_t done = 0;
    while (done < size) {
        ssize_t count = pread(fd, (char *)buffer + done, size - done, (off_t)(offset + done));
        if (count == 0)
            break;
        if (count > 0)
            done += (size_t)count;
        else if (errno != EINTR)
            return -1;
    }
    return (ptrdiff_t)done;
}

void
os_advise_large_pages(void *bytes, size_t size)
{
#ifdef MADV_HUGEPAGE
    size_t lead = (uintptr_t)bytes % (size_t)sysconf(_SC_PAGESIZE);
    (void)madvise((char *)bytes - lead, lead + size, MADV_HUGEPAGE);
#else
    (void)bytes;
    (void)size;
#endif
}

bool
os_thread_start(os_thread *thread, void *(*run)(void *), void *argument)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(thread, NULL, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

void
os_thread_join(os_thread thread)
{
    pthread_join(thread, NULL);
}

void
os_monitor_init(os_monitor *monitor)
{
    pthread_mutex_init(&monitor->mutex, NULL);
    pthread_cond_init(&monitor->changed, NULL);
}

void
os_monitor_destroy(os_monitor *monitor)
{
    pthread_cond_destroy(&monitor->changed);
    pthread_mutex_destroy(&monitor->mutex);
}

void
os_lock(os_monitor *monitor)
{
    pthread_mutex_lock(&monitor->mutex);
}

void
os_unlock(os_monitor *monitor)
{
    pthread_mutex_unlock(&monitor->mutex);
}

void
os_wait(os_monitor *monitor)
{
    pthread_cond_wait(&monitor->changed, &monitor->mutex);
}

void
os_wake_all(os_monitor *monitor)
{
    pthread_cond_broadcast(&monitor->changed);
}
