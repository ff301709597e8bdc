/* The file that one process's recording goes to.
 *
 * Mono gets a descriptor, never a name, so no name can pass for a command or for options. The
 * file takes its name only once the program has started: a run that records nothing replaces
 * nothing, and a log can be read while its program runs. The descriptor holds a lock, by which
 * another recording knows that the log is still being written. */
#ifndef TOOLS_RECORD_LOG_FILE_H
#define TOOLS_RECORD_LOG_FILE_H

#include "lib/support/os.h"

#include <stdbool.h>
#include <sys/types.h>

typedef struct {
    os_output file; /* Mono inherits its descriptor */
    char *path;     /* a pattern until the process is known */
    bool in_place;  /* a device or FIFO, which never has a temporary name */
    bool named;     /* by the user */
} log_file;

/* Prints why if it fails. Clear the log either way. */
bool log_file_create(log_file *log, const char *pattern, bool named);
void log_file_set_process(log_file *log, pid_t process);
bool log_file_is_empty(const log_file *log);
/* Gives the file its name, or that with a number if it is taken. With replace, a name of the
 * user's is taken over from an old log. */
void log_file_keep(log_file *log, bool replace);
/* Removes a log that was not kept. */
void log_file_clear(log_file *log);

#endif
