#include "tools/record/log_file.h"

#include "tools/record/log_name.h"
#include "tools/terminal/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <mprof/reader.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Why the file must stay, or NULL. Then no other recording takes it until *lock is closed. */
static const char *
reason_to_keep(const char *path, int *lock)
{
    struct stat opened, named;
    *lock = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (*lock < 0)
        return g_strerror(errno);
    if ((flock(*lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) ||
        fstat(*lock, &opened) != 0 || stat(path, &named) != 0 || opened.st_ino != named.st_ino)
        return "another recording is writing it";
    if (!S_ISREG(opened.st_mode))
        return "it is not a file";
    mprof_error error;
    mprof_reader *reader = mprof_reader_open_fd(*lock, NULL, &error);
    bool is_log = reader != NULL;
    mprof_reader_free(reader);
    return is_log || opened.st_size == 0 ? NULL : "it is not a Mono log";
}

static bool
may_replace(const char *path)
{
    int lock;
    const char *reason = reason_to_keep(path, &lock);
    if (lock >= 0)
        close(lock);
    if (reason)
        complain(STATUS_FAILED, "will not replace %s: %s. Choose another name.", path, reason);
    return !reason;
}

bool
log_file_create(log_file *log, const char *pattern, bool named)
{
    *log = (log_file){.file.fd = -1, .path = name_with_time(pattern), .named = named};
    g_autofree char *foreseen = name_with_process(log->path, "%p");
    if (named && os_stat(foreseen).kind == OS_FILE && !may_replace(foreseen))
        return false;
    /* Whatever has the default name already is no concern of ours. */
    g_autofree char *unused = g_uuid_string_random();
    if (!os_output_open(&log->file, named ? foreseen : unused)) {
        complain(STATUS_FAILED, "cannot write %s: %s", foreseen, g_strerror(errno));
        return false;
    }
    log->in_place = !log->file.temporary;
    if (!log->in_place)
        flock(log->file.fd, LOCK_EX);
    fcntl(log->file.fd, F_SETFD, 0);
    return true;
}

void
log_file_set_process(log_file *log, pid_t process)
{
    g_autofree char *number = g_strdup_printf("%jd", (intmax_t)process);
    g_autofree char *pattern = log->path;
    log->path = name_with_process(pattern, number);
    /* The reader of a FIFO must see its end when Mono ends. */
    if (log->in_place) {
        close(log->file.fd);
        log->file.fd = -1;
    }
}

bool
log_file_is_empty(const log_file *log)
{
    struct stat status;
    return !log->in_place && (fstat(log->file.fd, &status) != 0 || status.st_size == 0);
}

static bool
move_to(log_file *log, const char *path, bool replace)
{
    g_free(log->file.target);
    log->file.target = g_strdup(path);
    return os_output_commit(&log->file, replace);
}

/* On failure, errno is EEXIST if another name may do. */
static bool
take_name(log_file *log, bool replace)
{
    g_autofree char *target = log->named ? os_follow_links(log->path) : g_strdup(log->path);
    if (move_to(log, target, false))
        return true;
    if (errno != EEXIST || !replace || !log->named)
        return false;
    int lock;
    bool replaced = !reason_to_keep(target, &lock) && move_to(log, target, true);
    if (lock >= 0)
        close(lock);
    errno = EEXIST;
    return replaced;
}

void
log_file_keep(log_file *log, bool replace)
{
    if (log->in_place || take_name(log, replace))
        return;
    g_autofree char *wanted = g_steal_pointer(&log->path);
    for (unsigned number = 2; errno == EEXIST; number++) {
        g_autofree char *suffix = g_strdup_printf("%u", number);
        g_autofree char *path = name_with_suffix(wanted, suffix);
        if (move_to(log, path, false)) {
            log->path = g_steal_pointer(&path);
            if (log->named)
                complain(STATUS_FAILED, "%s stays as it is: this log is %s.", wanted, log->path);
            return;
        }
    }
    log->path = g_steal_pointer(&log->file.temporary);
    complain(STATUS_FAILED, "cannot name the log %s: %s. It stays in %s.", wanted,
             g_strerror(errno), log->path);
}

void
log_file_clear(log_file *log)
{
    if (log->file.fd >= 0)
        close(log->file.fd);
    os_output_clear(&log->file);
    g_clear_pointer(&log->path, g_free);
}
