/* os.h for Linux, macOS and their kin. */
#include "lib/support/os.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

const char os_temporary_variable[] = "TMPDIR";

static os_status
describe(int result, const struct stat *status)
{
    if (result != 0)
        return (os_status){.kind = OS_MISSING};
    os_kind kind = S_ISDIR(status->st_mode) ? OS_FOLDER : OS_STREAM;
    bool is_device = S_ISCHR(status->st_mode) || S_ISSOCK(status->st_mode);
    return (os_status){.kind = S_ISREG(status->st_mode) ? OS_FILE : kind,
                       .size = (uint64_t)status->st_size,
                       .permissions = (int)(status->st_mode & 0777),
                       .volume = (uint64_t)status->st_dev,
                       .number = is_device ? 0 : (uint64_t)status->st_ino};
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

bool
os_is_local_path(const char *path G_GNUC_UNUSED)
{
    return true;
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

ptrdiff_t
os_read(int fd, void *buffer, size_t size, const atomic_bool *cancelled)
{
    while (!os_is_cancelled(cancelled)) {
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
        if (os_is_cancelled(cancelled))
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
