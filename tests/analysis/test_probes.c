/* The estimate of the probes' cost. */
#include "tests/analysis/timed_logs.h"

enum { CALLS = 5000 };

static void
loop(log_writer *w, const char *caller, int64_t probe, const char *callee, int64_t work)
{
    w->tick = probe;
    log_enter(w, caller);
    for (int i = 0; i < CALLS; i++)
        log_call(w, callee, work);
    w->tick = 0;
    log_leave(w, caller);
}

static void
probes_are_taken_out_as_their_cost_drifts(G_GNUC_UNUSED void **state)
{
    g_autoptr(log_writer) w = begin_main();
    loop(w, "App:Loop ()", 200, "App:Tiny ()", 0);
    loop(w, "App:Later ()", 260, "App:Work ()", 170);
    GBytes *log = end_main(w);
    g_autoptr(answer) a = ask(log, "top", NULL);
    assert_string_equal(text_in(a, a->table->rows, "method"), "App:Work ()");
    assert_int_equal(figure_of(a, "App:Work", "self_ns"), CALLS * 170);
    assert_false(figure_of(a, "App:Work", "too_short"));
    assert_in_range(figure_of(a, "App:Loop", "total_ns"), 1, CALLS * 2);
    assert_true(figure_of(a, "App:Tiny () (too short to time)", "too_short"));
    assert_note(a, "--for cpu");

    g_autoptr(test_run) raw = RUN(log, .needs = MPROF_NEED_PROFILE, .filters = OPTIONS("raw-time"));
    g_autoptr(test_run) run = RUN(log, .needs = MPROF_NEED_PROFILE);
    uint64_t logged = CALLS * (2 * 200 + 2 * 260 + 170) + 200 + 260;
    assert_int_equal(sum_of(raw, MPROF_METRIC_RUNNING_TIME), logged);
    assert_int_equal(sum_of(run, MPROF_METRIC_TIME) + sum_of(run, MPROF_METRIC_PROFILER_TIME),
                     logged);
}

static void
work_in_every_step_is_not_taken_for_probes(G_GNUC_UNUSED void **state)
{
    g_autoptr(log_writer) w = begin_main();
    loop(w, "App:Loop ()", 200, "App:Tiny ()", 0);
    loop(w, "App:Later ()", 200 + 600, "App:Work ()", 0);
    g_autoptr(answer) a = ask(end_main(w), "top", NULL);
    assert_int_equal(figure_of(a, "App:Work", "self_ns"), CALLS * 600);
}

/* A loop's steps take 500 ns, in a log whose probes cost 200. Gives the callee's time a call. */
static int64_t
work_in_slow_loop(uint64_t thread, int64_t shortest, int64_t measured)
{
    g_autoptr(log_writer) w = begin_main();
    loop(w, "App:Loop ()", 200, "App:Tiny ()", 0);
    log_thread(w, thread);
    loop(w, "App:Later ()", 500, "App:Work ()", 0);
    log_enter(w, "App:Later ()");
    log_call(w, "App:Work ()", shortest);
    log_leave(w, "App:Later ()");
    log_thread(w, LOG_MAIN_THREAD);
    log_counters(w, "Slowest probe in ns", measured, 0);
    g_autoptr(answer) a = ask(end_main(w), "top", NULL);
    return figure_of(a, "App:Work", "self_ns") / CALLS;
}

static void
other_threads_slow_most_probes_but_not_all(G_GNUC_UNUSED void **state)
{
    assert_int_equal(work_in_slow_loop(WORKER, 200, 0), 0);
    assert_int_equal(work_in_slow_loop(WORKER, 500, 0), 300);
    assert_int_equal(work_in_slow_loop(LOG_MAIN_THREAD, 200, 0), 300);
}

static void
a_probe_costs_no_more_than_record_measured(G_GNUC_UNUSED void **state)
{
    assert_int_equal(work_in_slow_loop(WORKER, 200, 220), 300);
    assert_int_equal(work_in_slow_loop(LOG_MAIN_THREAD, 500, 500), 0);
}

static void
what_may_be_work_in_every_step_is_stated_as_error(G_GNUC_UNUSED void **state)
{
    g_autoptr(log_writer) w = begin_main();
    loop(w, "App:Loop ()", 200, "App:Tiny ()", 0);
    loop(w, "App:Later ()", 350, "App:Work ()", 0);
    g_autoptr(answer) a = ask(end_main(w), "top", NULL);
    assert_int_equal(figure_of(a, "App:Work () (too short to time)", "error_ns") / CALLS, 150);
}

static int64_t
own_time_among_delays(int delays_of_caller, int delays_of_callee)
{
    g_autoptr(log_writer) w = begin_main();
    w->tick = 200;
    log_enter(w, "App:Loop ()");
    for (int i = 0; i < 20 * CALLS; i++) {
        log_wait(w, i < delays_of_caller ? 4 * MS : 0);
        log_call(w, "App:Tiny ()", i < delays_of_callee ? 4 * MS : 0);
    }
    log_leave(w, "App:Loop ()");
    g_autoptr(answer) a = ask(end_main(w), "top", NULL);
    return figure_of(a, "App:Loop", "self_ns");
}

static void
long_steps_are_delays_only_where_other_paths_have_some_too(G_GNUC_UNUSED void **state)
{
    assert_in_range(own_time_among_delays(7, 2), 0, MS);
    assert_in_range(own_time_among_delays(7, 0), 27 * MS, 29 * MS);
}

static void
allocations_and_clauses_have_probes_too(G_GNUC_UNUSED void **state)
{
    g_autoptr(log_writer) w = begin_main();
    w->tick = 200;
    for (uint64_t i = 0; i < CALLS; i++) {
        log_enter(w, ALLOCATOR);
        log_new(w, "App", OBJECT + 32 * i, 32);
        log_leave(w, ALLOCATOR);
        log_clause(w, MPROF_CLAUSE_FINALLY, 0, log_method(w, "App:Main ()"), 0);
    }
    log_wait(w, 3 * MS);
    g_autoptr(answer) a = ask(end_main(w), "top", OPTIONS("by=self"));
    assert_in_range(figure_of(a, "App:Main", "self_ns"), 2.8 * MS, 3.1 * MS);
}

/* The self time of a loop that works and allocates, after one whose probes cost 200 ns. */
static int64_t
work_between_allocations(int64_t probe, int64_t work)
{
    const char *raise =
        "(wrapper managed-to-native) object:__icall_wrapper_mono_profiler_raise_gc_allocation ()";
    g_autoptr(log_writer) w = begin_main();
    log_method(w, raise);
    loop(w, "App:Loop ()", 200, "App:Tiny ()", 0);
    log_enter(w, "App:Work ()");
    w->tick = probe;
    for (uint64_t i = 0; i < CALLS; i++) {
        log_wait(w, work);
        log_enter(w, ALLOCATOR);
        log_enter(w, raise);
        log_new(w, "App", OBJECT + 32 * i, 32);
        log_leave(w, raise);
        log_leave(w, ALLOCATOR);
    }
    log_leave(w, "App:Work ()");
    g_autoptr(answer) a = ask(end_main(w), "top", OPTIONS("by=self"));
    return figure_of(a, "App:Work", "self_ns");
}

static void
allocators_show_the_probes_of_a_loop_that_works_too(G_GNUC_UNUSED void **state)
{
    assert_in_range(work_between_allocations(100, 2000), CALLS * 1990, CALLS * 2010);
    assert_in_range(work_between_allocations(350, 2000), CALLS * 1990, CALLS * 2010);
    assert_in_range(work_between_allocations(200, 60), CALLS * 55, CALLS * 65);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(probes_are_taken_out_as_their_cost_drifts),
        cmocka_unit_test(work_in_every_step_is_not_taken_for_probes),
        cmocka_unit_test(other_threads_slow_most_probes_but_not_all),
        cmocka_unit_test(a_probe_costs_no_more_than_record_measured),
        cmocka_unit_test(what_may_be_work_in_every_step_is_stated_as_error),
        cmocka_unit_test(long_steps_are_delays_only_where_other_paths_have_some_too),
        cmocka_unit_test(allocations_and_clauses_have_probes_too),
        cmocka_unit_test(allocators_show_the_probes_of_a_loop_that_works_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
