/* Runs a pipeline over a log in memory, and keeps all that came of it.
 *
 *     g_autoptr(test_run) run = RUN(log_finish(w), .format = "offview",
 *                                   .options = OPTIONS("time-unit=ns"));
 *     assert_string_equal(run->error.message, "");
 *     assert_non_null(strstr(run->text, "Demo:Main ()"));
 *
 *     g_autoptr(test_run) run = RUN(log, .needs = MPROF_NEED_PROFILE);
 *     mprof_table *top = mprof_analyse(run->profile, "top", NULL, NULL);
 */
#ifndef TESTS_SUPPORT_RUN_H
#define TESTS_SUPPORT_RUN_H

#include <glib.h>
#include <mprof/mprof.h>

#define OPTIONS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Every member is optional. */
typedef struct run_request {
    const char *format;           /* a built-in emitter's name */
    const mprof_emitter *emitter; /* or the test's own */
    const char *const *options;   /* the emitter's */
    const char *const *reader;    /* the reader's options */
    const char *const *filters;   /* the pipeline's */
    uint32_t needs;
} run_request;

typedef struct test_run {
    mprof_status status;
    mprof_error error; /* its message is empty after a good run */
    char *text;        /* the output, NUL-terminated; NULL after a failure */
    size_t size;
    GString *warnings; /* one to a line */
    /* NULL if the run did not come that far. */
    const mprof_log *log;
    const mprof_summary *summary;
    const mprof_profile *profile;

    GBytes *input;
    mprof_registry *registry;
    mprof_reader *reader;
    mprof_pipeline *pipeline;
} test_run;

/* The run keeps its own reference to the log. */
test_run *run_log(GBytes *log, const run_request *request);
#define RUN(log, ...) run_log(log, &(const run_request){__VA_ARGS__})
void test_run_free(test_run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(test_run, test_run_free)

/* The first steps of run_log(), for a test that pulls events itself. On failure the run has no
 * reader. */
test_run *open_log(GBytes *log, const char *const *options);
/* The same for any other reader, which may be NULL after an error. */
test_run *adopt_reader(mprof_reader *reader, const mprof_error *error);
/* The other steps. Returns the run. */
test_run *finish_run(test_run *run, const run_request *request);

/* A path's methods, outermost first, with ";" between them. Release it with g_free(). */
char *path_text(const mprof_log *log, uint32_t path);
/* NULL if the log has no damage of that kind. */
const mprof_damage *find_damage(const mprof_summary *summary, const char *kind);

#endif
