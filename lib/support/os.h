/* Every call to the operating system that GLib does not make for us. Failures leave errno set.
 * Paths are UTF-8 on Windows, and descriptors pass bytes as they are in any mode. */
#ifndef SUPPORT_OS_H
#define SUPPORT_OS_H

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { OS_MISSING, OS_FILE, OS_FOLDER, OS_STREAM } os_kind;

typedef struct {
    os_kind kind;
    uint64_t size;
    int permissions;         /* POSIX's */
    uint64_t volume, number; /* tell files apart; the number is 0 for a device or socket */
} os_status;

os_status os_stat(const char *path); /* follows links */
os_status os_fstat(int fd);
uint64_t os_position(int fd);
/* Where a chain of links ends, though nothing need be there. For g_free(). */
char *os_follow_links(const char *path);
/* Whether looking at the path reaches no other machine, but for one that the user has mounted. */
bool os_is_local_path(const char *path);

int os_open_to_read(const char *path);
/* For a path that is not trusted: refuses anything else, and never waits for a FIFO or device. */
int os_open_regular_file(const char *path);
/* A file in the temporary folder that has no name. */
int os_create_scratch(void);
/* The environment variable that names that folder. */
extern const char os_temporary_variable[];
bool os_close(int fd);

/* A file that takes its name only when committed. A device or FIFO is written in place. */
typedef struct {
    int fd;          /* the caller's to close, before or after the commit */
    char *target;    /* where links lead; may be changed to another name in its folder */
    char *temporary; /* NULL once it is in place */
    void *handle;    /* on Windows, removes the temporary file however the process ends */
} os_output;

/* These two give ETXTBSY for a file that another program holds. */
bool os_output_open(os_output *out, const char *path);
/* Without replace, a name that is taken gives EEXIST. After a failure it can be tried again. */
bool os_output_commit(os_output *out, bool replace);
/* Removes a file that was not committed. Call it after a failed open too. */
void os_output_clear(os_output *out);

/* The flag may be NULL. */
static inline bool
os_is_cancelled(const atomic_bool *cancelled)
{
    if (!cancelled || !*cancelled)
        return false;
    errno = ECANCELED;
    return true;
}

/* These go on after a signal unless *cancelled is set by then. */
ptrdiff_t os_read(int fd, void *buffer, size_t size, const atomic_bool *cancelled);
bool os_write_all(int fd, const void *bytes, size_t size, const atomic_bool *cancelled);
/* Returns fewer bytes only at the end of the file. Windows moves the position. */
ptrdiff_t os_read_at(int fd, void *buffer, size_t size, uint64_t offset);

/* Asks for large pages, where there are any. They spare the system a fault for every 4 KiB. */
void os_advise_large_pages(void *bytes, size_t size);

/* POSIX threads, not GLib's, whose locks ThreadSanitizer cannot see. */
typedef pthread_t os_thread;
typedef struct {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
} os_monitor;

/* The thread takes no signals: those are for the caller's threads. */
bool os_thread_start(os_thread *thread, void *(*run)(void *), void *argument);
void os_thread_join(os_thread thread);
void os_monitor_init(os_monitor *monitor);
void os_monitor_destroy(os_monitor *monitor);
void os_lock(os_monitor *monitor);
void os_unlock(os_monitor *monitor);
void os_wait(os_monitor *monitor);
void os_wake_all(os_monitor *monitor);

#endif
