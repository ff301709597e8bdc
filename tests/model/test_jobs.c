/* Any number of jobs gives the same results. This is the test to run under ThreadSanitizer. */
#include "tests/model/corrupt.h"
#include "tests/model/feed.h"
#include "tests/model/story.h"
#include "tests/support/check.h"
#include "tests/support/real_logs.h"

static const char *const several_jobs[] = {"jobs=2", "jobs=3", "jobs=8"};

static void
assert_same_run(const test_run *run, const test_run *expected)
{
    assert_int_equal(run->status, expected->status);
    assert_string_equal(run->warnings->str, expected->warnings->str);
    assert_int_equal(run->summary->events, expected->summary->events);
    assert_int_equal(run->size, expected->size);
    assert_memory_equal(run->text, expected->text, run->size);
}

static void
assert_same_events(GBytes *log, const char *order)
{
    g_autoptr(test_run) expected = read_story(log, OPTIONS(order, "stacks", "jobs=1"));
    assert_string_not_equal(expected->text, "");
    for (size_t i = 0; i < G_N_ELEMENTS(several_jobs); i++) {
        g_autoptr(test_run) run = read_story(log, OPTIONS(order, "stacks", several_jobs[i]));
        assert_same_run(run, expected);
        assert_true(g_str_equal(run->text, expected->text));
    }
}

static void
events_are_the_same_from_plain_gzip_and_damaged_logs(void **state G_GNUC_UNUSED)
{
    g_autoptr(GBytes) plain = real_log("churn-6.8");
    g_autoptr(GBytes) packed = gzip_bytes(plain);
    size_t middle = g_bytes_get_size(plain) / 2;
    g_autoptr(GBytes) damaged = replace_bytes(plain, middle, middle + 100, NULL, 0);
    GBytes *logs[] = {plain, packed, damaged};
    for (size_t i = 0; i < G_N_ELEMENTS(logs); i++) {
        assert_same_events(logs[i], "order=file");
        assert_same_events(logs[i], "order=time");
    }
}

static void
every_format_writes_the_same_bytes_from_memory_or_a_pipe(void **state G_GNUC_UNUSED)
{
    mprof_registry *registry = mprof_registry_new();
    for (size_t i = 0; mprof_registry_get(registry, i); i++) {
        bool is_coverage = g_str_equal(mprof_registry_get(registry, i)->name, "lcov");
        g_autoptr(GBytes) plain = real_log(is_coverage ? "cases/covered" : "full-6.8");
        g_autoptr(GBytes) packed = gzip_bytes(plain);
        run_request request = {.emitter = mprof_registry_get(registry, i),
                               .reader = OPTIONS("jobs=1")};
        g_autoptr(test_run) expected = run_log(plain, &request);
        assert_ran(expected);
        request.reader = OPTIONS(several_jobs[i % G_N_ELEMENTS(several_jobs)]);
        g_autoptr(test_run) from_memory = run_log(plain, &request);
        assert_same_run(from_memory, expected);
        feed source = {.head = packed};
        g_autoptr(test_run) from_pipe = finish_run(open_feed(&source, request.reader), &request);
        assert_same_run(from_pipe, expected);
    }
    mprof_registry_free(registry);
}

static void *
cancel(void *reader)
{
    mprof_reader_cancel(reader);
    return NULL;
}

static void
reader_can_be_freed_or_cancelled_while_its_jobs_work_ahead(void **state G_GNUC_UNUSED)
{
    g_autoptr(GBytes) log = real_log("full-6.8");
    for (unsigned round = 0; round < 12; round++) {
        g_autoptr(test_run) run =
            open_log(log, OPTIONS("jobs=4", "stacks", round % 2 ? "order=time" : "order=file"));
        mprof_batch batch;
        for (unsigned i = 0; i <= round / 4; i++)
            assert_int_equal(mprof_reader_next(run->reader, &batch, NULL), MPROF_OK);
        if (round & 2) {
            g_thread_join(g_thread_new("canceller", cancel, run->reader));
            pull_events(run, NULL);
            assert_int_equal(run->status, MPROF_ERROR_CANCELLED);
        }
    }
}

static void *
convert(void *log)
{
    return RUN(log, .format = "clrprof", .reader = OPTIONS("jobs=2"));
}

static void
separate_readers_share_nothing(void **state G_GNUC_UNUSED)
{
    g_autoptr(GBytes) log = real_log("full-6.8");
    GThread *other = g_thread_new("converter", convert, log);
    g_autoptr(test_run) here = convert(log);
    g_autoptr(test_run) there = g_thread_join(other);
    assert_ran(here);
    assert_same_run(there, here);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(events_are_the_same_from_plain_gzip_and_damaged_logs),
        cmocka_unit_test(every_format_writes_the_same_bytes_from_memory_or_a_pipe),
        cmocka_unit_test(reader_can_be_freed_or_cancelled_while_its_jobs_work_ahead),
        cmocka_unit_test(separate_readers_share_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
