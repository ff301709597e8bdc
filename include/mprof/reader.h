/* Opens a log, plain or gzip, and pulls its events. */
#ifndef MPROF_READER_H
#define MPROF_READER_H

#include <mprof/event.h>
#include <mprof/log.h>
#include <mprof/status.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct mprof_reader mprof_reader;

/* Borrowed until the next call on the reader, or the callback's return. */
typedef struct mprof_batch {
    const mprof_event *events;
    size_t count;
} mprof_batch;

/* Returns the bytes read, 0 at the end, or -1 with errno set. Called only from
 * the thread that calls the reader. */
typedef ptrdiff_t (*mprof_read_function)(void *user, void *buffer, size_t size);

/* Each reads the log's header, and returns NULL on failure. The options:
 *
 *   order=file|time  In file order (the default) only each thread's own events
 *                    are in order. Time order reads the log twice, so all
 *                    names are final from the first batch on. Samples, jit
 *                    events, counters and MPROF_EVENT_STILL_OPEN leaves can
 *                    come late in both.
 *   stacks           Give events their paths, and balance enters and leaves.
 *   all-frames       Keep MPROF_METHOD_HIDDEN methods in paths.
 *   strict           Fail at any damage, instead of reading around it.
 *   force            Try the newest layout on a newer data version.
 *   jobs=N           Threads to use. The default is up to 4. Results are the same.
 *                    A pipe or callback is read on the caller's thread alone.
 *   max-memory=SIZE  Bounds the memory of the reader, its pipeline and an analysis
 *                    together (see budget.h) and, separately, the spool on disk.
 *                    "512M"; default 8G.
 *   assemblies=DIR   Seek assemblies and their PDBs here too (see source.h), after
 *                    the logged path and before the log's own folder. May repeat.
 *   no-assemblies    Open no file that the log names.
 *
 * A pipeline sets order and stacks for itself. A descriptor is read from its
 * position and left open. Memory must outlive the reader. */
mprof_reader *mprof_reader_open(const char *path, const char *const *options, mprof_error *error);
mprof_reader *mprof_reader_open_fd(int fd, const char *const *options, mprof_error *error);
mprof_reader *mprof_reader_open_memory(const void *data, size_t size, const char *const *options,
                                       mprof_error *error);
mprof_reader *mprof_reader_open_callback(mprof_read_function read, void *user,
                                         const char *const *options, mprof_error *error);
void mprof_reader_free(mprof_reader *reader);

/* MPROF_OK with at least one event, MPROF_END, or a failure, which is final.
 * Damage is no failure: see the summary after MPROF_END. */
mprof_status mprof_reader_next(mprof_reader *reader, mprof_batch *batch, mprof_error *error);

const mprof_log *mprof_reader_log(const mprof_reader *reader);

/* A warning is one line, like an error's message. Each kind of damage gives one. */
typedef void (*mprof_warning_function)(void *user, const char *message);
/* The share of the work that is done, rising from 0 to 1, or -1 while the length is unknown. */
typedef void (*mprof_progress_function)(void *user, double done, uint64_t bytes_read);

/* Either function may be NULL. Both are called on the caller's thread. */
void mprof_reader_watch(mprof_reader *reader, mprof_warning_function warning,
                        mprof_progress_function progress, void *user);

/* Makes the reader, or the pipeline that runs it, fail soon with
 * MPROF_ERROR_CANCELLED. Safe in a callback, another thread or a signal handler.
 * A read or write that is blocked goes on until it returns or a signal interrupts it. */
void mprof_reader_cancel(mprof_reader *reader);

#ifdef __cplusplus
}
#endif

#endif
