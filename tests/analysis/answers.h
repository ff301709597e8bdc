/* Runs analyses as a user of the library would, and reads their tables. */
#ifndef TESTS_ANALYSIS_ANSWERS_H
#define TESTS_ANALYSIS_ANSWERS_H

#include "tests/support/check.h"
#include "tests/support/log_writer.h"
#include "tests/support/run.h"

/* Its log and profile are gone by the time that a test sees it. */
typedef struct {
    mprof_status status;
    mprof_error error;
    mprof_table *table; /* or NULL */
} answer;

answer *ask(GBytes *log, const char *analysis, const char *const *options);
answer *ask_filtered(GBytes *log, const char *const *filters, const char *analysis,
                     const char *const *options);
answer *ask_real(const char *log_name, const char *analysis, const char *const *options);
answer *ask_diff(GBytes *before, GBytes *after, const char *const *options);
void answer_free(answer *a);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(answer, answer_free)

/* These fail the test if there is no such row, column or value. */
const mprof_row *row_named(const answer *a, const char *name_start);
int64_t number_in(const answer *a, const mprof_row *row, const char *key);
const char *text_in(const answer *a, const mprof_row *row, const char *key);

/* A line for each row of that kind, or of any for NULL: its name, indented by depth, and its known
 * cells for the keys, which have blanks between them. Release it with g_free(). */
char *outline(const answer *a, const char *kind, const char *keys);
#define assert_outline(a, kind, keys, expected)                                                    \
    assert_new_string_equal(outline(a, kind, keys), expected)

void assert_note(const answer *a, const char *part);

/* In ns, and in this order. The profiler flushes the buffers and walks the heap. */
typedef struct {
    int64_t stopping, flushing, collecting, walking, restarting;
} pause_times;

/* A major collection by the current thread, as Mono 6 writes it; with a shot if it has a walk. */
void write_pause(log_writer *w, pause_times times);

/* The process's processor time so far, and one of record's counters. */
void log_counters(log_writer *w, const char *name, int64_t value, int64_t cpu_time);

#endif
