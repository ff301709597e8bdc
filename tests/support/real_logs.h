/* The real logs in $srcdir/tests/logs, and gzip. */
#ifndef TESTS_SUPPORT_REAL_LOGS_H
#define TESTS_SUPPORT_REAL_LOGS_H

#include <glib.h>

/* The path of a log such as "calls-6.8". Release it with g_free(). */
char *real_log_path(const char *name);
/* Its bytes, uncompressed. Each of these three is the caller's to unref. */
GBytes *real_log(const char *name);
/* The same for any file, plain or gzip. */
GBytes *read_log_file(const char *path);
GBytes *gzip_bytes(GBytes *plain);
/* How many bytes zlib gets out of a gzip member, which may be cut. */
size_t inflated_size(GBytes *packed);

/* To standard output. False on failure. */
gboolean print_bytes(GBytes *bytes);

#endif
