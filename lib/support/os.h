/* Every call to the operating system that GLib does not make for us. Failures leave errno set. */
#ifndef SUPPORT_OS_H
#define SUPPORT_OS_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { OS_MISSING, OS_FILE, OS_FOLDER, OS_STREAM } os_kind;

typedef struct {
    os_kind kind;
    uint64_t size;
    int permissions;
} os_status;

os_status os_stat(const char *path); /* follows links */
os_status os_fstat(int fd);
uint64_t os_position(int fd);
/* A path with its links resolved, for g_free(); or NULL. */
char *os_real_path(const char *path);

bool os_may_write(const char *path);
int os_open_to_read(const char *path);
int os_open_stream_to_write(const char *path);
/* Creates a file from a name that ends in XXXXXX. Permissions of -1 are the default ones. */
int os_create_unique(char *name_template, int permissions);
/* A file in the temporary folder that has no name. */
int os_create_scratch(void);
bool os_close(int fd);
bool os_rename(const char *from, const char *to, bool replace);

/* These go on after a signal unless *cancelled is set by then. It may be NULL. */
ptrdiff_t os_read(int fd, void *buffer, size_t size, const atomic_bool *cancelled);
bool os_write_all(int fd, const void *bytes, size_t size, const atomic_bool *cancelled);
/* Returns fewer bytes only at the end of the file. */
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
