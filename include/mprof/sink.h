/* A buffered place to write to. */
#ifndef MPROF_SINK_H
#define MPROF_SINK_H

#include <mprof/status.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct mprof_sink mprof_sink;

/* Takes all the bytes and returns 0, or returns -1 with errno set. */
typedef int (*mprof_write_function)(void *user, const void *bytes, size_t size);

/* Each returns NULL on failure. The options:
 *
 *   gzip        Compress. The default for a path that ends in ".gz".
 *   replace=no  Fail if the path exists.
 *
 * A file appears at mprof_sink_close(), whole. It never replaces a Mono log, an
 * assembly or an ELF program, gzipped or not: that is MPROF_ERROR_IO. A symbolic
 * link is followed. A device or FIFO is written in place. A descriptor is left
 * open. Memory is handed over at mprof_sink_close(), with a NUL after its last
 * byte; release it with free().
 *
 * A pipe without a reader gives MPROF_ERROR_CLOSED if the program ignores SIGPIPE. */
mprof_sink *mprof_sink_open(const char *path, const char *const *options, mprof_error *error);
mprof_sink *mprof_sink_open_fd(int fd, const char *const *options, mprof_error *error);
mprof_sink *mprof_sink_open_memory(char **data, size_t *size, const char *const *options,
                                   mprof_error *error);
mprof_sink *mprof_sink_open_callback(mprof_write_function write, void *user,
                                     const char *const *options, mprof_error *error);

/* A sink remembers its first failure and drops what follows, so a writer need
 * not check: the pipeline and mprof_sink_close() report it. A NULL sink drops all. */
void mprof_sink_write(mprof_sink *sink, const void *bytes, size_t size);
void mprof_sink_printf(mprof_sink *sink, const char *format, ...) MPROF_PRINTF(2, 3);

/* Completes the output, and frees the sink even on failure. */
mprof_status mprof_sink_close(mprof_sink *sink, mprof_error *error);
/* Frees the sink and drops the output. A file that was at its path is untouched. */
void mprof_sink_discard(mprof_sink *sink);

#ifdef __cplusplus
}
#endif

#endif
