#include "tools/record/log_file.h"

#include "tools/terminal/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Replaces one placeholder, and leaves the others, with %%, as they are. */
static char *
expand(const char *name, char letter, const char *value, const char *percent)
{
    GString *expanded = g_string_new(NULL);
    for (const char *at = name; *at; at++) {
        if (at[0] == '%' && (at[1] == letter || at[1] == '%'))
            g_string_append(expanded, *++at == letter ? value : percent);
        else
            g_string_append_c(expanded, *at);
    }
    return g_string_free(expanded, FALSE);
}

/* Where the log lands: a link is followed, not replaced. Release it with g_free(). */
static char *
destination(const char *path)
{
    char *resolved = realpath(path, NULL);
    return resolved ? resolved : g_strdup(path);
}

static int
open_log(log_file *log, const char *path)
{
    struct stat status;
    bool exists = stat(path, &status) == 0;
    log->in_place = exists && !S_ISREG(status.st_mode);
    if (log->in_place)
        return open(path, O_WRONLY);
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT)
        return -1;
    g_autofree char *target = destination(path);
    g_autofree char *folder = g_path_get_dirname(target);
    log->temporary = g_build_filename(folder, "." PROGRAM "-XXXXXX", NULL);
    return g_mkstemp_full(log->temporary, O_WRONLY, exists ? (int)(status.st_mode & 0777) : 0666);
}

bool
log_file_create(log_file *log, const char *name)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *stamp = g_date_time_format(now, "%Y%m%d%H%M%S");
    log->path = expand(name, 't', stamp, "%%");
    g_autofree char *foreseen = expand(log->path, 'p', "%p", "%");
    log->fd = open_log(log, foreseen);
    if (log->fd >= 0)
        return true;
    complain(STATUS_FAILED, "cannot write %s: %s", foreseen, g_strerror(errno));
    g_clear_pointer(&log->temporary, g_free);
    return false;
}

void
log_file_set_process(log_file *log, pid_t process)
{
    g_autofree char *number = g_strdup_printf("%jd", (intmax_t)process);
    g_autofree char *pattern = log->path;
    log->path = expand(pattern, 'p', number, "%");
    /* The reader of a FIFO must see its end when Mono ends. */
    if (log->in_place)
        close(log->fd);
}

bool
log_file_has_begun(log_file *log)
{
    struct stat status;
    if (!log->temporary)
        return true;
    if (fstat(log->fd, &status) != 0 || status.st_size == 0)
        return false;
    g_autofree char *target = destination(log->path);
    if (rename(log->temporary, target) != 0) {
        complain(STATUS_FAILED, "cannot name the log %s: %s. It stays in %s.", log->path,
                 g_strerror(errno), log->temporary);
        g_free(log->path);
        log->path = g_strdup(log->temporary);
    }
    g_clear_pointer(&log->temporary, g_free);
    return true;
}

void
log_file_clear(log_file *log)
{
    if (log->temporary)
        unlink(log->temporary);
    g_clear_pointer(&log->temporary, g_free);
    g_clear_pointer(&log->path, g_free);
}
