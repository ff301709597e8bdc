/* Standard output and standard error: data on the first, all else on the second. */
#ifndef TOOLS_TERMINAL_TERMINAL_H
#define TOOLS_TERMINAL_TERMINAL_H

#include "lib/support/text.h"
#include "tools/system.h"

#include <glib.h>
#include <stdbool.h>

#define PROGRAM "mlpd2clrprof"

enum { STATUS_DONE, STATUS_FAILED, STATUS_USAGE, STATUS_DAMAGED, STATUS_OVER_THRESHOLD };

text *output(void);
/* Whether a write has failed, so that a long listing can stop. */
bool output_failed(void);
/* Flushes, and gives the status to exit with. */
int output_finish(int status);

/* The terminal's columns, or 0 if the output goes elsewhere. */
size_t output_width(void);
/* The text must be escaped already. It is styled only where colour is welcome. */
void output_styled(style look, const char *escaped);
/* Escapes and prints a paragraph and a line end. The cursor is at the indent, to which further
 * lines return. A width of 0 never wraps. */
void output_wrapped(style look, const char *paragraph, size_t indent, size_t width);
/* The same, with the cursor at another column. */
void output_hanging(style look, const char *paragraph, size_t column, size_t indent, size_t width);

/* The columns that valid UTF-8 takes on a terminal. */
size_t display_width(const char *utf8);

/* Messages are escaped, so that their arguments can be anything. */
void set_quiet(bool on);
void note(const char *format, ...) G_GNUC_PRINTF(1, 2); /* not under --quiet */
/* A command to type next, on a line of its own; not under --quiet. */
void note_command(const char *words, const char *path);
/* Always printed. Returns the status. */
int complain(int status, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Draws a bar once a run has proved long. A message takes it away, as does the run's end. */
void show_progress(double done);
void end_progress(void);

/* "s" unless the count is 1. */
const char *plural(uint64_t count);

#endif
