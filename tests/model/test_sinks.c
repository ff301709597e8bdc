/* An output appears whole or not at all, and a failure to write is remembered. */
#include "tests/support/check.h"
#include "tests/support/real_logs.h"
#include "tests/support/run.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <pthread.h>
#include <unistd.h>

static int
enter_folder(void **state)
{
    *state = g_dir_make_tmp("mprof-test-XXXXXX", NULL);
    return g_chdir(*state);
}

/* Fails if a temporary file was left. */
static int
leave_folder(void **state)
{
    g_autofree char *folder = *state;
    g_unlink("out");
    g_unlink("out.gz");
    return g_chdir("/") || g_rmdir(folder);
}

static char *
contents(const char *path)
{
    g_autoptr(GBytes) bytes = read_log_file(path);
    return g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

static mprof_sink *
open_and_write(const char *path, const char *text)
{
    mprof_sink *sink = mprof_sink_open(path, NULL, NULL);
    assert_non_null(sink);
    mprof_sink_printf(sink, "%s", text);
    return sink;
}

static void
file_changes_only_when_its_sink_is_closed(void **state G_GNUC_UNUSED)
{
    mprof_sink *sink = open_and_write("out", "first");
    assert_false(g_file_test("out", G_FILE_TEST_EXISTS));
    assert_int_equal(mprof_sink_close(sink, NULL), MPROF_OK);
    mprof_sink_discard(open_and_write("out", "dropped"));
    sink = open_and_write("out", "second");
    assert_new_string_equal(contents("out"), "first");
    assert_int_equal(mprof_sink_close(sink, NULL), MPROF_OK);
    assert_new_string_equal(contents("out"), "second");
}

static void
file_is_not_replaced_if_so_asked_even_by_a_race(void **state G_GNUC_UNUSED)
{
    mprof_error error;
    mprof_sink *slower = mprof_sink_open("out", OPTIONS("replace=no"), NULL);
    assert_int_equal(mprof_sink_close(open_and_write("out", "kept"), NULL), MPROF_OK);
    assert_int_equal(mprof_sink_close(slower, NULL), MPROF_ERROR_IO);
    assert_null(mprof_sink_open("out", OPTIONS("replace=no"), &error));
    assert_contains(error.message, "out");
    assert_new_string_equal(contents("out"), "kept");
}

static gpointer
close_sink(gpointer sink)
{
    return GINT_TO_POINTER(mprof_sink_close(sink, NULL) == MPROF_OK);
}

static void
of_sinks_that_close_together_one_gets_the_name(void **state G_GNUC_UNUSED)
{
    for (int round = 0; round < 200; round++) {
        mprof_sink *sinks[] = {mprof_sink_open("out", OPTIONS("replace=no"), NULL),
                               mprof_sink_open("out", OPTIONS("replace=no"), NULL)};
        pthread_t other;
        void *other_won;
        assert_int_equal(pthread_create(&other, NULL, close_sink, sinks[0]), 0);
        void *won = close_sink(sinks[1]);
        assert_int_equal(pthread_join(other, &other_won), 0);
        assert_ptr_not_equal(won, other_won);
        g_unlink("out");
    }
}

static void
log_is_not_replaced_even_if_it_comes_while_the_sink_is_open(void **state G_GNUC_UNUSED)
{
    mprof_error error;
    mprof_sink *sink = open_and_write("out", "text");
    assert_true(g_file_set_contents("out", "\x01ZPM", -1, NULL));
    assert_int_equal(mprof_sink_close(sink, &error), MPROF_ERROR_IO);
    assert_contains(error.message, "out is a Mono log");
    assert_null(mprof_sink_open("out", NULL, NULL));
    assert_new_string_equal(contents("out"), "\x01ZPM");
}

static void
name_that_ends_in_gz_is_compressed(void **state G_GNUC_UNUSED)
{
    g_autofree char *text = g_strnfill(3000000, 'x');
    assert_int_equal(mprof_sink_close(open_and_write("out.gz", text), NULL), MPROF_OK);
    GStatBuf file;
    assert_int_equal(g_stat("out.gz", &file), 0);
    assert_in_range(file.st_size, 1, 30000);
    assert_new_string_equal(contents("out.gz"), text);
}

static void
path_that_cannot_be_written_is_named(void **state G_GNUC_UNUSED)
{
    mprof_error error;
    assert_null(mprof_sink_open("absent/out", NULL, &error));
    assert_contains(error.message, "absent/out");
    assert_null(mprof_sink_open(".", NULL, NULL));
    assert_null(mprof_sink_open("out", OPTIONS("colour"), &error));
    assert_int_equal(error.status, MPROF_ERROR_OPTION);
}

static int
fail_to_write(void *user, const void *bytes G_GNUC_UNUSED, size_t size G_GNUC_UNUSED)
{
    ++*(unsigned *)user;
    errno = ENOSPC;
    return -1;
}

static void
first_failure_is_remembered_and_nothing_more_is_written(void **state G_GNUC_UNUSED)
{
    unsigned writes = 0;
    mprof_error error;
    g_autofree char *block = g_strnfill(1 << 20, 'x');
    mprof_sink *sink = mprof_sink_open_callback(fail_to_write, &writes, NULL, NULL);
    for (unsigned i = 0; i < 8; i++)
        mprof_sink_write(sink, block, 1 << 20);
    assert_int_equal(mprof_sink_close(sink, &error), MPROF_ERROR_IO);
    assert_contains(error.message, g_strerror(ENOSPC));
    assert_int_equal(writes, 1);
}

static void
pipe_without_a_reader_is_closed_not_broken(void **state G_GNUC_UNUSED)
{
    int ends[2];
#ifdef G_OS_WIN32
    assert_int_equal(_pipe(ends, 4096, 0), 0);
#else
    assert_int_equal(pipe(ends), 0);
    signal(SIGPIPE, SIG_IGN);
#endif
    close(ends[0]);
    mprof_sink *sink = mprof_sink_open_fd(ends[1], NULL, NULL);
    mprof_sink_write(sink, "x", 1);
    assert_int_equal(mprof_sink_close(sink, NULL), MPROF_ERROR_CLOSED);
    assert_int_equal(close(ends[1]), 0);
}

#define in_folder(test) cmocka_unit_test_setup_teardown(test, enter_folder, leave_folder)

int
main(void)
{
    const struct CMUnitTest tests[] = {
        in_folder(file_changes_only_when_its_sink_is_closed),
        in_folder(file_is_not_replaced_if_so_asked_even_by_a_race),
        in_folder(of_sinks_that_close_together_one_gets_the_name),
        in_folder(log_is_not_replaced_even_if_it_comes_while_the_sink_is_open),
        in_folder(name_that_ends_in_gz_is_compressed),
        in_folder(path_that_cannot_be_written_is_named),
        cmocka_unit_test(first_failure_is_remembered_and_nothing_more_is_written),
        cmocka_unit_test(pipe_without_a_reader_is_closed_not_broken),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
