/* A log named on the command line: opening it, running it, and saying how that went.
 * Functions that return an int have printed any failure, and give the exit status. */
#ifndef TOOLS_INPUT_H
#define TOOLS_INPUT_H

#include "tools/command.h"

/* Start with all zeros, but for any of the last four. */
typedef struct {
    const arguments *args;
    const char *path; /* "-" is standard input */
    const char *name; /* for messages */
    mprof_reader *reader;
    mprof_pipeline *pipeline; /* with the command line's filters */

    bool hides_progress; /* data goes to the terminal during the run */
    bool hides_warnings;
    mprof_read_function read; /* in place of opening the path */
    void *read_user;
} input;

/* The reader gets the command line's options, and one more unless that is NULL. */
int input_open(input *in, const arguments *args, const char *path, const char *option);
/* Before it is read: --max-memory is for both, so this one has only what the other leaves. */
void input_count_memory_of(input *in, const input *other);
void input_clear(input *in);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(input, input_clear)

int input_run(input *in);
const mprof_summary *input_summary(const input *in);
int input_fail(const input *in, const mprof_error *error);

/* The last words on a log that was read: the repairs of its stacks, and any damage. The verb,
 * such as "Converted", and the ending, such as " to app.log", say what was done despite it. */
int input_conclude(const input *in, const char *verb, const char *ending);

bool is_standard_stream(const char *path);

#endif
