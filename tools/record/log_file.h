/* The file that a recording goes to.
 *
 * Mono gets a descriptor, never a name, so no name can pass for a command or for options. The
 * file takes its name only once Mono has written to it: a run that records nothing replaces
 * nothing, and a log can be read while its program runs. */
#ifndef TOOLS_RECORD_LOG_FILE_H
#define TOOLS_RECORD_LOG_FILE_H

#include <stdbool.h>
#include <sys/types.h>

/* Start with all zeros. */
typedef struct {
    int fd;          /* for Mono to inherit */
    char *path;      /* with %p until the process is known */
    char *temporary; /* NULL once it has its name */
    bool in_place;   /* a device or FIFO, which never has a temporary name */
} log_file;

/* In the name, %t is the time in UTC, %p the process id and %% a percent sign. Prints why if it
 * fails. */
bool log_file_create(log_file *log, const char *name);
void log_file_set_process(log_file *log, pid_t process);
/* Whether Mono has begun to write. If so, the file has its name. */
bool log_file_has_begun(log_file *log);
/* Removes a log that has not begun. */
void log_file_clear(log_file *log);

#endif
