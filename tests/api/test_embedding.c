/* The public API as a program that embeds the library uses it. */
#include "lib/support/os.h"
#include "tests/support/check.h"
#include "tests/support/real_logs.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <mprof/mprof.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <unistd.h>

typedef enum { BY_PATH, BY_DESCRIPTOR, BY_MEMORY, BY_CALLBACK, WAYS } way;

/* One conversion of a real log to folded stacks, weighed by calls. */
typedef struct {
    const char *log;
    way from, to;
    mprof_warning_function warning;
    mprof_progress_function progress;

    mprof_reader *reader;
    pthread_t caller;
    bool called_elsewhere;
    unsigned warnings, reports;
    double done;
    sem_t reported, cancelled;

    mprof_error error;
    char *text; /* what reached the sink's destination, or NULL */
} conversion;

static void
conversion_clear(conversion *c)
{
    g_free(c->text);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(conversion, conversion_clear)

static ptrdiff_t
read_a_little(void *fd, void *buffer, size_t size)
{
    return os_read(*(int *)fd, buffer, MIN(size, 1000), NULL);
}

static int
append(void *text, const void *bytes, size_t size)
{
    g_string_append_len(text, bytes, (gssize)size);
    return 0;
}

static void
run_pipeline(conversion *c, mprof_sink *sink)
{
    const char *options[] = {"metric=calls", NULL};
    mprof_registry *registry = mprof_registry_new();
    const mprof_emitter *folded = mprof_registry_find(registry, "folded");
    mprof_pipeline *pipeline = mprof_pipeline_new(NULL, NULL);
    if (mprof_pipeline_add(pipeline, folded, sink, options, &c->error) == MPROF_OK &&
        mprof_pipeline_run(pipeline, c->reader, &c->error) == MPROF_OK)
        mprof_sink_close(sink, &c->error);
    else
        mprof_sink_discard(sink);
    mprof_pipeline_free(pipeline);
    mprof_registry_free(registry);
}

static void
write_to_file(conversion *c)
{
    g_autofree char *folder = g_dir_make_tmp("mprof-test-XXXXXX", NULL);
    g_autofree char *path = g_build_filename(folder, "out", NULL);
    if (c->to == BY_PATH) {
        run_pipeline(c, mprof_sink_open(path, NULL, NULL));
    } else {
        int fd = g_open(path, O_WRONLY | O_CREAT, 0600);
        run_pipeline(c, mprof_sink_open_fd(fd, NULL, NULL));
        close(fd);
    }
    g_file_get_contents(path, &c->text, NULL, NULL);
    g_remove(path);
    g_rmdir(folder);
}

static void
write_output(conversion *c)
{
    if (c->to == BY_MEMORY) {
        size_t size;
        run_pipeline(c, mprof_sink_open_memory(&c->text, &size, NULL, NULL));
    } else if (c->to == BY_CALLBACK) {
        GString *text = g_string_new(NULL);
        run_pipeline(c, mprof_sink_open_callback(append, text, NULL, NULL));
        c->text = g_string_free(text, FALSE);
    } else {
        write_to_file(c);
    }
}

/* Asserts nothing, since cmocka's assertions work only on the main thread. */
static void *
convert(void *argument)
{
    conversion *c = argument;
    const char *options[] = {"all-frames", "jobs=3", NULL};
    g_autofree char *path = real_log_path(c->log);
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    int fd = g_open(path, O_RDONLY, 0);
    if (c->from == BY_PATH)
        c->reader = mprof_reader_open(path, options, &c->error);
    else if (c->from == BY_DESCRIPTOR)
        c->reader = mprof_reader_open_fd(fd, options, &c->error);
    else if (c->from == BY_MEMORY)
        c->reader = mprof_reader_open_memory(g_mapped_file_get_contents(file),
                                             g_mapped_file_get_length(file), options, &c->error);
    else
        c->reader = mprof_reader_open_callback(read_a_little, &fd, options, &c->error);
    if (c->reader) {
        c->caller = pthread_self();
        mprof_reader_watch(c->reader, c->warning, c->progress, c);
        write_output(c);
    }
    mprof_reader_free(c->reader);
    close(fd);
    return NULL;
}

/* The "calls" of the logs' .json files. */
enum { CALLS_IN_CALLS_LOG = 1615, CALLS_IN_SERVICE_LOG = 475746 };

static void
assert_calls(const conversion *c, uint64_t expected)
{
    assert_string_equal(c->error.message, "");
    g_auto(GStrv) lines = g_strsplit(c->text, "\n", -1);
    uint64_t calls = 0;
    for (char **line = lines; **line; line++)
        calls += g_ascii_strtoull(strrchr(*line, ' '), NULL, 10);
    assert_int_equal(calls, expected);
}

static void
every_source_converts_to_every_sink_alike(void **state G_GNUC_UNUSED)
{
    g_auto(conversion) first = {.log = "calls-6.8"};
    convert(&first);
    assert_calls(&first, CALLS_IN_CALLS_LOG);
    for (way from = 0; from < WAYS; from++)
        for (way to = 0; to < WAYS; to++) {
            g_auto(conversion) c = {.log = "calls-6.8", .from = from, .to = to};
            convert(&c);
            assert_string_equal(c.error.message, "");
            assert_string_equal(c.text, first.text);
        }
}

static void
separate_conversions_run_in_separate_threads(void **state G_GNUC_UNUSED)
{
    conversion all[WAYS];
    pthread_t threads[WAYS];
    for (way i = 0; i < WAYS; i++) {
        all[i] = (conversion){.log = "service-6.8", .from = i, .to = i};
        assert_int_equal(pthread_create(&threads[i], NULL, convert, &all[i]), 0);
    }
    for (way i = 0; i < WAYS; i++)
        pthread_join(threads[i], NULL);
    for (way i = 0; i < WAYS; i++) {
        assert_calls(&all[i], CALLS_IN_SERVICE_LOG);
        conversion_clear(&all[i]);
    }
}

static void
note_warning(void *user, const char *message)
{
    conversion *c = user;
    c->called_elsewhere |= !pthread_equal(c->caller, pthread_self());
    c->warnings += *message && !strchr(message, '\n');
}

static void
note_progress(void *user, double done, uint64_t bytes_read G_GNUC_UNUSED)
{
    conversion *c = user;
    c->called_elsewhere |= !pthread_equal(c->caller, pthread_self());
    c->reports++;
    c->done = done;
}

static void
only_a_damaged_log_warns_and_on_the_callers_thread(void **state G_GNUC_UNUSED)
{
    g_auto(conversion) whole = {.log = "calls-6.8", .warning = note_warning};
    g_auto(conversion) cut = {.log = "killed-zip-6.8", .warning = note_warning};
    convert(&whole);
    convert(&cut);
    assert_int_equal(whole.warnings, 0);
    assert_int_not_equal(cut.warnings, 0);
    assert_false(cut.called_elsewhere);
}

static void
progress_comes_in_steps_on_the_callers_thread(void **state G_GNUC_UNUSED)
{
    g_auto(conversion) c = {.log = "service-6.8", .progress = note_progress};
    convert(&c);
    assert_true(c.reports > 1);
    assert_true(c.done > 0.5 && c.done <= 1);
    assert_false(c.called_elsewhere);
}

static void
cancel_now(void *user, double done G_GNUC_UNUSED, uint64_t bytes_read G_GNUC_UNUSED)
{
    mprof_reader_cancel(((conversion *)user)->reader);
}

static void
run_cancelled_in_a_callback_leaves_no_file(void **state G_GNUC_UNUSED)
{
    g_auto(conversion) c = {.log = "service-6.8", .to = BY_PATH, .progress = cancel_now};
    convert(&c);
    assert_int_equal(c.error.status, MPROF_ERROR_CANCELLED);
    assert_null(c.text);
}

static void
wait_to_be_cancelled(void *user, double done G_GNUC_UNUSED, uint64_t bytes_read G_GNUC_UNUSED)
{
    conversion *c = user;
    if (c->reports++ == 0) {
        sem_post(&c->reported);
        sem_wait(&c->cancelled);
    }
}

static void
run_can_be_cancelled_from_another_thread(void **state G_GNUC_UNUSED)
{
    g_auto(conversion) c = {.log = "service-6.8", .progress = wait_to_be_cancelled};
    sem_init(&c.reported, 0, 0);
    sem_init(&c.cancelled, 0, 0);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, convert, &c), 0);
    sem_wait(&c.reported);
    mprof_reader_cancel(c.reader);
    sem_post(&c.cancelled);
    pthread_join(thread, NULL);
    assert_int_equal(c.error.status, MPROF_ERROR_CANCELLED);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_source_converts_to_every_sink_alike),
        cmocka_unit_test(separate_conversions_run_in_separate_threads),
        cmocka_unit_test(only_a_damaged_log_warns_and_on_the_callers_thread),
        cmocka_unit_test(progress_comes_in_steps_on_the_callers_thread),
        cmocka_unit_test(run_cancelled_in_a_callback_leaves_no_file),
        cmocka_unit_test(run_can_be_cancelled_from_another_thread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
