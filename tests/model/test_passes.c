/* What must hold however many passes a log takes. */
#include "tests/model/story.h"
#include "tests/support/check.h"
#include "tests/support/real_logs.h"

enum { FIRST = 0x7000, SECOND = 0x8000, CLASS = 0x9000, VTABLE = 0xa000, CODE = 0xc000 };

static void
assert_no_name_is_added_in_time_order(log_writer *w)
{
    g_autoptr(test_run) run = open_log(log_finish(w), OPTIONS("order=time", "stacks"));
    mprof_batch batch;
    assert_int_equal(mprof_reader_next(run->reader, &batch, NULL), MPROF_OK);
    const mprof_summary *summary = mprof_log_summary(mprof_reader_log(run->reader));
    uint32_t methods = summary->methods, types = summary->types;
    pull_events(run, NULL);
    assert_int_equal(run->status, MPROF_END);
    assert_int_equal(summary->methods, methods);
    assert_int_equal(summary->types, types);
}

/* A buffer of its own makes the first batch. */
static log_writer *
start_log(void)
{
    log_writer *w = log_writer_new(17, 8);
    log_call(w, "A", 10);
    log_flush(w);
    log_wait(w, 10);
    return w;
}

static void
complete_log_has_the_markers_of_samples(void **state G_GNUC_UNUSED)
{
    g_autoptr(log_writer) w = start_log();
    log_sample(w, FIRST, CODE);
    log_backtrace(w, "(wrapper managed-to-native) System.Threading.Thread:Sleep (int)", NULL);
    log_sample(w, FIRST, CODE);
    assert_no_name_is_added_in_time_order(w);
}

static void
complete_log_has_the_marker_of_a_gap(void **state G_GNUC_UNUSED)
{
    g_autoptr(log_writer) w = start_log();
    log_junk(w, "junk", 4);
    log_call(w, "A", 10);
    assert_no_name_is_added_in_time_order(w);
}

static void
complete_log_gains_no_type_from_a_reused_vtable(void **state G_GNUC_UNUSED)
{
    g_autoptr(log_writer) w = start_log();
    log_class_event(w, LOG_LOAD, CLASS, 0, "Old");
    log_vtable(w, VTABLE, 1, CLASS);
    log_at(w, 200);
    log_alloc(w, VTABLE, 0x1000, 16);
    log_flush(w);
    log_thread(w, SECOND);
    log_at(w, 100);
    log_vtable(w, VTABLE, 1, CLASS + 8); /* whose class never comes */
    assert_no_name_is_added_in_time_order(w);
}

static void
allocate_in_a_row(log_writer *w, uint64_t first_address)
{
    log_alloc(w, log_type(w, "Other"), first_address - 16,
              16); /* a series' first is in no coalesced run */
    log_alloc(w, log_type(w, "Other"), first_address - 32, 16);
    for (uint64_t i = 0; i < 30; i++)
        log_alloc(w, VTABLE, first_address + 16 * i, 16);
}

static void
nameless_class_of_a_reused_vtable_is_found_among_like_allocations(void **state G_GNUC_UNUSED)
{
    for (int by_other_thread = 0; by_other_thread < 2; by_other_thread++) {
        g_autoptr(log_writer) w = start_log();
        w->tick = 10;
        log_class_event(w, LOG_LOAD, CLASS, 0, "Old");
        log_vtable(w, VTABLE, 1, CLASS);
        log_flush(w);
        /* Where a chunk must grow, the plain decoder takes an event. So let it grow first. */
        for (uint64_t i = 0; i < 130; i++)
            log_new(w, "Other", 0x100000 * (i + 1), 32);
        allocate_in_a_row(w, 0x1000);
        log_thread(w, by_other_thread ? SECOND : FIRST);
        log_vtable(w, VTABLE, 1, CLASS + 8); /* whose class never comes */
        if (by_other_thread)
            log_flush(w);
        log_thread(w, FIRST);
        allocate_in_a_row(w, 0x9000);
        for (int i = 0; i < 30; i++)
            log_call(w, "A", 10); /* the tuned loops leave a buffer's end alone */
        g_autoptr(test_run) run = RUN(log_finish(w), .needs = 0);
        assert_non_null(find_damage(run->summary, "missing_names"));
    }
}

static void
sample_in_reused_code_is_the_same_in_one_pass_or_two(void **state G_GNUC_UNUSED)
{
    g_autoptr(log_writer) w = log_writer_new(17, 8);
    w->options = "sample";
    w->tick = 10;
    log_jit(w, 0x100, CODE, 64, "Freed");
    log_sample(w, FIRST, CODE + 8);
    log_jit(w, 0x200, CODE, 64, "Later");
    log_sample(w, FIRST, CODE + 8);
    g_autoptr(test_run) one = RUN(log_finish(w), .format = "folded");
    g_autoptr(test_run) two =
        RUN(log_finish(w), .format = "folded", .needs = MPROF_NEED_TIME_ORDER);
    assert_ran(one);
    assert_string_equal(one->text, two->text);
}

static void
thread_that_only_enters_begins_at_its_first_enter(void **state G_GNUC_UNUSED)
{
    g_autoptr(log_writer) w = log_writer_new(17, 8);
    w->tick = 10;
    log_thread_begin(w, FIRST, NULL);
    for (unsigned i = 0; i < 20; i++)
        log_call(w, "A", 0);
    log_thread_event(w, LOG_UNLOAD, FIRST, NULL);
    for (unsigned i = 0; i < 5; i++)
        log_leave(w, "A");
    int64_t start = w->now;
    for (unsigned i = 0; i < 20; i++)
        log_call(w, "A", 0);
    g_autoptr(test_run) run = RUN(log_finish(w), .needs = 0);
    assert_ran(run);
    assert_int_equal(run->summary->threads, 2);
    assert_int_equal(mprof_log_thread(run->log, 2)->first_time, start);
}

static void
note_progress(void *user, double done, uint64_t bytes_read G_GNUC_UNUSED)
{
    double *last = user;
    assert_true(done >= *last && done <= 1);
    *last = done;
}

static void
progress_rises_to_one_whatever_the_passes(void **state G_GNUC_UNUSED)
{
    static const char *const names[] = {"service-6.8", "domains-6.8", "calls-6.8"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(GBytes) log = real_log(names[i]);
        for (uint32_t need = MPROF_NEED_TIME_ORDER; need <= MPROF_NEED_LEAKS; need *= 2) {
            g_autoptr(test_run) run = open_log(log, NULL);
            double last = 0;
            mprof_reader_watch(run->reader, NULL, note_progress, &last);
            finish_run(run, &(run_request){.needs = need});
            assert_ran(run);
            assert_true(last == 1);
        }
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(complete_log_has_the_markers_of_samples),
        cmocka_unit_test(complete_log_has_the_marker_of_a_gap),
        cmocka_unit_test(complete_log_gains_no_type_from_a_reused_vtable),
        cmocka_unit_test(nameless_class_of_a_reused_vtable_is_found_among_like_allocations),
        cmocka_unit_test(sample_in_reused_code_is_the_same_in_one_pass_or_two),

        cmocka_unit_test(thread_that_only_enters_begins_at_its_first_enter),
        cmocka_unit_test(progress_rises_to_one_whatever_the_passes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
