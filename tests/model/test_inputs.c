/* Where a log comes from, how it is packed, and what is not a log at all. */
#include "tests/model/corrupt.h"
#include "tests/model/feed.h"
#include "tests/model/story.h"
#include "tests/support/check.h"
#include "tests/support/crafted_logs.h"
#include "tests/support/real_logs.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

/* MinGW's own crashes where a file grows. */
#ifdef G_OS_WIN32
#undef ftruncate
#define ftruncate _chsize_s
#endif

static const run_request tell_story = {.emitter = &story_emitter};

/* Takes the run over. */
static void
assert_reads_as(test_run *opened, GBytes *plain)
{
    g_autoptr(test_run) expected = run_log(plain, &tell_story);
    g_autoptr(test_run) run = finish_run(opened, &tell_story);
    assert_ran(run);
    assert_true(run->summary->complete);
    assert_string_not_equal(expected->text, "");
    assert_true(g_str_equal(run->text, expected->text));
}

static test_run *
open_path(const char *path, const char *const *options)
{
    mprof_error error = {0};
    return adopt_reader(mprof_reader_open(path, options, &error), &error);
}

static char *
save(GBytes *log)
{
    char *path = NULL;
    close(g_file_open_tmp("größe 計算 XXXXXX.txt", &path, NULL));
    assert_true(g_file_set_contents_full(path, g_bytes_get_data(log, NULL),
                                         (gssize)g_bytes_get_size(log), 0, 0600, NULL));
    return path;
}

static void
file_is_plain_or_gzip_whatever_its_name(void **state G_GNUC_UNUSED)
{
    g_autoptr(GBytes) plain = real_log("calls-6.8");
    g_autoptr(GBytes) packed = gzip_bytes(plain);
    for (unsigned compressed = 0; compressed <= 1; compressed++) {
        g_autofree char *path = save(compressed ? packed : plain);
        test_run *run = open_path(path, NULL);
        g_unlink(path);
        assert_int_equal(run->summary->compressed, compressed);
        assert_reads_as(run, plain);
    }
}

static void
descriptor_is_read_from_its_position_and_left_open(void **state G_GNUC_UNUSED)
{
    g_autoptr(GBytes) plain = real_log("calls-6.8");
    g_autoptr(GBytes) prefixed = replace_bytes(plain, 0, 0, "prefix", 6);
    g_autofree char *path = save(prefixed);
    int fd = g_open(path, O_RDONLY, 0);
    assert_int_equal(lseek(fd, 6, SEEK_SET), 6);
    mprof_error error = {0};
    assert_reads_as(adopt_reader(mprof_reader_open_fd(fd, NULL, &error), &error), plain);
    assert_int_equal(close(fd), 0);
    g_unlink(path);
}

static void
pipe_may_deliver_its_bytes_in_any_pieces(void **state G_GNUC_UNUSED)
{
    static const size_t pieces[] = {1, 47, 4096, 0};
    g_autoptr(GBytes) plain = real_log("calls-6.8");
    g_autoptr(GBytes) packed = gzip_bytes(plain);
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(pieces); i++) {
        feed source = {.head = i % 2 ? packed : plain, .piece = pieces[i / 2]};
        assert_reads_as(open_feed(&source, NULL), plain);
    }
}

static void
gzip_members_may_end_anywhere(void **state G_GNUC_UNUSED)
{
    g_autoptr(GBytes) plain = real_log("calls-6.8");
    const size_t ends[] = {2, 2, 30, 5000, 5001, g_bytes_get_size(plain)};
    GByteArray *members = g_byte_array_new();
    for (size_t i = 0, start = 0; i < G_N_ELEMENTS(ends); start = ends[i++]) {
        g_autoptr(GBytes) part = g_bytes_new_from_bytes(plain, start, ends[i] - start);
        g_autoptr(GBytes) member = gzip_bytes(part);
        g_byte_array_append(members, g_bytes_get_data(member, NULL),
                            (guint)g_bytes_get_size(member));
    }
    g_autoptr(GBytes) packed = g_byte_array_free_to_bytes(members);
    assert_reads_as(open_log(packed, NULL), plain);
    assert_reads_as(open_feed(&(feed){.head = packed, .piece = 1}, NULL), plain);
}

/* Mono's "zip" option does not add ".gz" to the name, so people compress the file again. */
static void
log_may_be_compressed_twice(void **state G_GNUC_UNUSED)
{
    g_autoptr(GBytes) plain = real_log("calls-6.8");
    g_autoptr(GBytes) once = gzip_bytes(plain);
    g_autoptr(GBytes) twice = gzip_bytes(once);
    assert_reads_as(open_log(twice, NULL), plain);
}

static void
file_of_another_kind_is_named_for_what_it_is(void **state G_GNUC_UNUSED)
{
    static const char *const files[][2] = {
        {"", "empty"},
        {"PK\003\004\024 and the rest of an archive, which is longer", "zip archive"},
        {"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 1\n", "Git LFS"},
        {"Nettrace\024   !FastSerialization.1 and the rest of a trace", "nettrace"},
        {"m 0 C:\\app.exe 0x400000 0\r\nf 1 Demo::Main void () 0x0 0 0 0\r\n", "CLRProfiler"},
        {"f 0 NATIVE FUNCTION ( UNKNOWN ARGUMENTS ) 0 0\r\nt 1 0 System.String\r\n", "CLRProfiler"},
        {"Dear reader, this is a letter of no particular kind or length.", "not a Mono"},
    };
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(files); i++) {
        g_autoptr(GBytes) plain = g_bytes_new_static(files[i / 2][0], strlen(files[i / 2][0]));
        g_autoptr(GBytes) file = i % 2 ? gzip_bytes(plain) : g_bytes_ref(plain);
        g_autoptr(test_run) run = open_log(file, NULL);
        assert_failed(run, MPROF_ERROR_NOT_A_LOG, files[i / 2][1]);
    }
}

static void
own_output_is_named_for_what_it_is(void **state G_GNUC_UNUSED)
{
    g_autoptr(GBytes) log = real_log("calls-6.8");
    g_autoptr(test_run) converted = RUN(log, .format = "clrprof");
    g_autoptr(GBytes) output = g_bytes_new_static(converted->text, converted->size);
    g_autoptr(test_run) run = open_log(output, NULL);
    assert_failed(run, MPROF_ERROR_NOT_A_LOG, "CLRProfiler");
}

static void
folder_or_missing_file_is_named_for_what_it_is(void **state G_GNUC_UNUSED)
{
    g_autoptr(test_run) folder = open_path(".", NULL);
    assert_null(folder->reader);
    assert_true(strstr(folder->error.message, "folder") || strstr(folder->error.message, "direct"));
    g_autoptr(test_run) missing = open_path("no such file", NULL);
    assert_failed(missing, MPROF_ERROR_IO, g_strerror(ENOENT));
}

static test_run *
read_version(unsigned version, const char *const *options)
{
    g_autoptr(log_writer) w = log_writer_new(version, 8);
    craft_everything(w);
    return read_through(log_finish(w), options);
}

static void
unknown_version_is_refused_by_name_unless_forced(void **state G_GNUC_UNUSED)
{
    g_autoptr(test_run) too_old = read_version(3, NULL);
    assert_failed(too_old, MPROF_ERROR_VERSION, "version 3");
    g_autoptr(test_run) too_new = read_version(18, NULL);
    assert_failed(too_new, MPROF_ERROR_VERSION, "version 18");
    assert_contains(too_new->error.message, "force");

    g_autoptr(test_run) newest = read_version(17, NULL);
    g_autoptr(test_run) forced = read_version(18, OPTIONS("force"));
    assert_int_equal(forced->status, MPROF_END);
    assert_int_equal(forced->summary->data_version, 18);
    assert_int_equal(forced->summary->events, newest->summary->events);
}

static void
wrong_option_is_named(void **state G_GNUC_UNUSED)
{
    static const char *const options[][2] = {{"colour=red", "colour"},
                                             {"order=random", "order"},
                                             {"jobs=many", "jobs"},
                                             {"max-memory=-1", "max-memory"},
                                             {"strict=maybe", "strict"}};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        g_autoptr(test_run) run = read_version(17, OPTIONS(options[i][0]));
        assert_failed(run, MPROF_ERROR_OPTION, options[i][1]);
    }
}

static void
read_error_is_final(void **state G_GNUC_UNUSED)
{
    g_autoptr(GBytes) log = real_log("calls-6.8");
    feed source = {.head = log, .piece = 1000, .failure = EIO};
    g_autoptr(test_run) run = open_feed(&source, NULL);
    for (unsigned attempt = 0; attempt < 2; attempt++) {
        pull_events(run, NULL);
        assert_failed(run, MPROF_ERROR_IO, g_strerror(EIO));
    }
}

/* Changes the file's size after the reader has opened it. The log is far more than one read. */
static test_run *
read_while_resizing(const char *order, off_t change)
{
    g_autoptr(GBytes) log = real_log("service-6.8");
    g_autofree char *path = save(log);
    test_run *run = open_path(path, OPTIONS(order, "jobs=1"));
    int fd = g_open(path, O_WRONLY, 0);
    assert_int_equal(ftruncate(fd, (off_t)g_bytes_get_size(log) + change), 0);
    close(fd);
    g_unlink(path);
    pull_events(run, NULL);
    return run;
}

static void
file_that_shrinks_fails_and_one_that_grows_is_read_as_it_was(void **state G_GNUC_UNUSED)
{
    for (unsigned by_time = 0; by_time <= 1; by_time++) {
        const char *order = by_time ? "order=time" : "order=file";
        g_autoptr(test_run) shrunk = read_while_resizing(order, -1000);
        assert_failed(shrunk, MPROF_ERROR_IO, "shr");
        g_autoptr(test_run) grown = read_while_resizing(order, 1000);
        assert_int_equal(grown->status, MPROF_END);
        assert_true(grown->summary->complete);
        assert_contains(grown->warnings->str, "grew");
    }
}

static void
cancelled_reader_stops(void **state G_GNUC_UNUSED)
{
    g_autoptr(GBytes) log = real_log("calls-6.8");
    g_autoptr(test_run) run = open_log(log, NULL);
    mprof_reader_cancel(run->reader);
    pull_events(run, NULL);
    assert_int_equal(run->status, MPROF_ERROR_CANCELLED);
}

static void
note_progress(void *user, double done, uint64_t bytes_read G_GNUC_UNUSED)
{
    double *last = user;
    assert_true(done >= *last && done <= 1);
    *last = done;
}

static void
progress_only_rises_over_both_passes(void **state G_GNUC_UNUSED)
{
    g_autoptr(GBytes) log = real_log("service-6.8");
    g_autoptr(test_run) run = open_log(log, OPTIONS("order=time"));
    double last = 0;
    mprof_reader_watch(run->reader, NULL, note_progress, &last);
    pull_events(run, NULL);
    assert_true(last > 0.5);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(file_is_plain_or_gzip_whatever_its_name),
        cmocka_unit_test(descriptor_is_read_from_its_position_and_left_open),
        cmocka_unit_test(pipe_may_deliver_its_bytes_in_any_pieces),
        cmocka_unit_test(gzip_members_may_end_anywhere),
        cmocka_unit_test(log_may_be_compressed_twice),
        cmocka_unit_test(file_of_another_kind_is_named_for_what_it_is),
        cmocka_unit_test(own_output_is_named_for_what_it_is),
        cmocka_unit_test(folder_or_missing_file_is_named_for_what_it_is),
        cmocka_unit_test(unknown_version_is_refused_by_name_unless_forced),
        cmocka_unit_test(wrong_option_is_named),
        cmocka_unit_test(read_error_is_final),
        cmocka_unit_test(file_that_shrinks_fails_and_one_that_grows_is_read_as_it_was),
        cmocka_unit_test(cancelled_reader_stops),
        cmocka_unit_test(progress_only_rises_over_both_passes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
