/* What the command does in another way on each system. Files are in lib/support/os.h. */
#ifndef TOOLS_SYSTEM_H
#define TOOLS_SYSTEM_H

#include "lib/support/text.h"

#include <mprof/reader.h>
#include <stdatomic.h>
#include <stdbool.h>

/* Call it first. The arguments are then in the encoding of paths. */
void system_start(int *argc, char ***argv);

/* Ends the command on any signal that would end it, without leaving half an output. Also turns a
 * closed pipe and a file size limit from signals into failed writes. */
void watch_for_interrupts(void);
/* While a reader is set, an interrupt cancels it, and the command unwinds. With NULL there must
 * be nothing to tidy up: an interrupt then ends the process at once. */
void cancel_on_interrupt(mprof_reader *reader);
extern atomic_bool interrupted;
void end_if_interrupted(void);

typedef enum { STYLE_PLAIN, STYLE_BOLD, STYLE_FAINT, STYLE_RED } style;

bool is_terminal(int fd);
/* The columns that a line may fill. */
size_t terminal_width(int fd);
bool is_background_job(void);
/* For what follows on standard output, which is a terminal and has that buffer. */
void set_style(text *output, style look);
/* Replaces the line that standard error's terminal is on. */
void rewrite_error_line(const char *line);

/* A word as a shell needs it typed. Release it with g_free(). */
char *shell_word(const char *word);
/* Equal for the spellings of one name in a folder. Release it with g_free(). */
char *fold_file_name(const char *name);

/* These two are POSIX's alone, for running a program. */

/* So that a shell sees what ended us. Safe in a signal handler. */
void end_by_signal(int number);
/* Whether we were started with the signal ignored, as under nohup. */
bool is_ignored(int number);

#endif
