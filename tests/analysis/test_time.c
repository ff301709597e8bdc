/* The parts of a thread's time, on logs whose every duration is known. */
#include "tests/analysis/timed_logs.h"

enum { SLEEPER = 0x7200, SAMPLER = 0x7300, FINALIZER = 0x7400 };

static void
compiling_takes_only_a_plausible_part_of_the_time_before_a_first_call(G_GNUC_UNUSED void **state)
{
    g_autoptr(log_writer) w = begin_main();
    for (int round = 0; round < 2; round++) {
        log_enter(w, "App:Loop ()");
        log_wait(w, 90000);
        log_type(w, "Helper");
        log_wait(w, 60000);
        log_call(w, "Helper:First ()", 0);
        log_leave(w, "App:Loop ()");
    }
    log_enter(w, "App:Work ()");
    log_wait(w, 500 * MS);
    log_call(w, "Helper:Second ()", 0);
    log_leave(w, "App:Work ()");
    g_autoptr(answer) a = ask(end_main(w), "top", NULL);
    assert_int_equal(figure_of(a, "App:Loop", "compile_ns"), 150000);
    assert_int_equal(figure_of(a, "App:Loop", "self_ns"), 150000);
    assert_in_range(figure_of(a, "App:Work", "self_ns"), 498 * MS, 500 * MS - 1);
}

/* A worker's method takes 5 ms before a first call. Gives how much of that is compiling. */
static int64_t
compiling_in(const char *method, bool main_compiles)
{
    g_autoptr(log_writer) w = begin_main();
    log_method(w, method);
    log_wait(w, 100 * MS);
    log_thread_begin(w, WORKER, NULL);
    log_enter(w, method);
    log_wait(w, MS);
    log_thread(w, LOG_MAIN_THREAD);
    log_call(w, main_compiles ? "Helper:OfMain ()" : "App:Tiny ()", 0);
    log_wait(w, 4 * MS);
    log_thread(w, WORKER);
    log_call(w, "Helper:First ()", 0);
    log_leave(w, method);
    log_thread_end(w);
    log_thread(w, LOG_MAIN_THREAD);
    g_autoptr(answer) a = ask(end_main(w), "top", NULL);
    return figure_of(a, method, "compile_ns");
}

static void
only_the_class_library_stalls_beside_another_threads_compiling(G_GNUC_UNUSED void **state)
{
    assert_int_equal(compiling_in("System.Uri:Parse ()", true), 5 * MS);
    assert_in_range(compiling_in("System.Uri:Parse ()", false), MS, 2 * MS);
    assert_in_range(compiling_in("App:Work ()", true), MS, 2 * MS);
}

static void
a_thread_waits_for_the_method_that_another_is_compiling(G_GNUC_UNUSED void **state)
{
    g_autoptr(log_writer) w = begin_main();
    log_wait(w, 100000);
    log_method(w, "Helper:Shared ()");
    log_wait(w, 5 * MS);
    log_call(w, "Helper:Shared ()", 0);
    g_autoptr(answer) a = ask(end_main(w), "top", NULL);
    assert_int_equal(figure_of(a, "App:Main", "compile_ns"), 5100000);
}

static void
a_method_can_be_logged_as_compiled_after_its_first_call(G_GNUC_UNUSED void **state)
{
    enum { METHOD = 0x900000 };
    g_autoptr(log_writer) w = begin_main();
    for (int i = 0; i < 3; i++) {
        log_wait(w, 300000);
        log_call_event(w, LOG_ENTER, METHOD);
        log_call_event(w, LOG_LEAVE, METHOD);
    }
    log_jit(w, METHOD, 0, 0, "Helper:Shared ()");
    g_autoptr(answer) a = ask(end_main(w), "top", OPTIONS("by=compile"));
    assert_int_equal(figure_of(a, "App:Main", "compile_ns"), 300000);
}

/* Mono's buffers are full at 65,420 bytes. One that is flushed earlier has no handover after it. */
static void
the_handover_of_a_full_buffer_is_the_profilers(G_GNUC_UNUSED void **state)
{
    g_autoptr(log_writer) w = begin_main();
    w->buffer_limit = SIZE_MAX;
    for (int is_full = 0; is_full < 2; is_full++) {
        const char *method = is_full ? "App:Later ()" : "App:Work ()";
        for (int bytes = 0; bytes < (is_full ? 65400 : 50000); bytes += 6)
            log_call(w, "App:Tiny ()", 0);
        log_flush(w);
        log_enter(w, method);
        log_flush(w);
        log_wait(w, 30 * MS);
        log_leave(w, method);
    }
    g_autoptr(answer) a = ask(end_main(w), "top", NULL);
    assert_int_equal(figure_of(a, "App:Work", "self_ns"), 30 * MS);
    assert_int_equal(figure_of(a, "App:Later", "self_ns"), (30 - 12) * MS);
}

static void
a_slow_wake_up_and_another_threads_initializer_are_waiting(G_GNUC_UNUSED void **state)
{
    g_autoptr(log_writer) w = begin_main();
    log_enter(w, "App:Work ()");
    log_call(w, UNLOCK, 1000);
    log_call(w, UNLOCK, 4 * MS);
    log_call(w, CLASS_INIT, 200 * MS);
    log_leave(w, "App:Work ()");
    g_autoptr(answer) a = ask(end_main(w), "top", NULL);
    assert_int_equal(figure_of(a, "App:Work", "wait_ns"), 204 * MS);
    assert_int_equal(figure_of(a, UNLOCK, "self_ns"), 1000);
}

static void
a_read_waits_only_if_it_is_slow(G_GNUC_UNUSED void **state)
{
    g_autoptr(log_writer) w = begin_main();
    log_call(w, READ, 4000);
    log_call(w, READ, 100000);
    log_call(w, READ, 300 * MS);
    GBytes *log = end_main(w);
    g_autoptr(answer) a = ask(log, "top", NULL);
    assert_int_equal(figure_of(a, READ, "self_ns"), 4000);
    assert_int_equal(figure_of(a, READ, "wait_ns"), 300 * MS + 100000);
}

/* Four workers are in a call for 100 ms, and then the main thread works for 80. */
static answer *
top_of_four_workers(int cores, int64_t cpu_time)
{
    g_autoptr(log_writer) w = begin_main();
    int64_t start = w->now;
    log_call(w, SLEEP, 100 * MS);
    for (uint64_t worker = WORKER; worker < WORKER + 4; worker++) {
        log_at(w, start);
        log_thread_begin(w, worker, NULL);
        log_call(w, "App:Work ()", 100 * MS);
        log_thread_end(w);
    }
    log_thread(w, LOG_MAIN_THREAD);
    log_call(w, "App:Later ()", 80 * MS);
    log_counters(w, "Usable cores", cores, cpu_time);
    return ask(end_main(w), "top", NULL);
}

static void
threads_beyond_the_cores_wait_for_one(G_GNUC_UNUSED void **state)
{
    static const int running_by_cores[] = {400, 100, 200, 300, 400, 400};
    for (int cores = 0; cores < (int)G_N_ELEMENTS(running_by_cores); cores++) {
        int64_t running = running_by_cores[cores] * MS;
        g_autoptr(answer) a = top_of_four_workers(cores, running + 80 * MS);
        assert_int_equal(figure_of(a, "App:Work", "self_ns"), running);
        assert_int_equal(figure_of(a, "App:Work", "total_ns"), 400 * MS);
        assert_int_equal(figure_of(a, "App:Later", "self_ns"), 80 * MS);
        if (running < 400 * MS)
            assert_note(a, "without a core");
    }
}

/* Two workers take turns of 4 ms on one core, in calls of 10 us. */
static void
a_thread_in_short_calls_waits_while_it_lacks_its_core(G_GNUC_UNUSED void **state)
{
    enum { TURNS = 50, CALLS_IN_TURN = 400 };
    g_autoptr(log_writer) w = begin_main();
    int64_t start = w->now;
    for (int64_t worker = 0; worker < 2; worker++) {
        log_at(w, start + worker * 4 * MS);
        log_thread_begin(w, WORKER + (uint64_t)worker, NULL);
        for (int call = 1; call <= TURNS * CALLS_IN_TURN; call++)
            log_call(w, "App:Work ()", call % CALLS_IN_TURN ? 10000 : 4 * MS + 10000);
    }
    log_counters(w, "Usable cores", 1, w->now);
    g_autoptr(answer) a = ask(log_finish(w), "top", NULL);
    assert_in_range(figure_of(a, "App:Work", "self_ns"), 390 * MS, 420 * MS);
}

static void
threads_that_left_the_cores_idle_did_not_wait_for_one(G_GNUC_UNUSED void **state)
{
    g_autoptr(answer) a = top_of_four_workers(2, 180 * MS);
    assert_int_equal(figure_of(a, "App:Work", "self_ns"), 400 * MS);
}

static void
sample(log_writer *w, int64_t time, uint64_t thread, const char *method)
{
    log_at(w, time);
    log_backtrace(w, method, NULL);
    log_sample(w, thread, 0x10);
}

/* From 11 to 15 ms Main collects, and then takes a shot until 45 ms. */
static GBytes *
pause_among_threads(log_writer *w)
{
    log_thread_begin(w, WORKER, NULL);
    log_enter(w, "App:Work ()");
    log_thread_begin(w, SLEEPER, NULL);
    log_enter(w, "App:Later ()");
    log_enter(w, SLEEP);
    log_thread(w, LOG_MAIN_THREAD);
    log_wait(w, MS);
    write_pause(w, (pause_times){.collecting = 4 * MS, .walking = 30 * MS});

    log_wait(w, 2 * MS);
    log_thread(w, WORKER);
    log_leave(w, "App:Work ()");
    log_thread_end(w);
    log_thread(w, SLEEPER);
    log_leave(w, SLEEP);
    log_leave(w, "App:Later ()");
    log_thread_end(w);
    log_thread_begin(w, SAMPLER, "Profiler Sampler");
    for (int64_t time = 10 * MS + 1; time < 47 * MS; time += MS) {
        sample(w, time, WORKER, "App:Work ()");
        sample(w, time, FINALIZER, NULL);
    }
    log_thread(w, LOG_MAIN_THREAD);
    log_at(w, 47 * MS);
    return end_main(w);
}

static void
a_pause_stops_every_thread_that_is_not_waiting(G_GNUC_UNUSED void **state)
{
    g_autoptr(log_writer) w = begin_main();
    GBytes *log = pause_among_threads(w);
    g_autoptr(answer) a = ask(log, "top", NULL);
    assert_outline(a, NULL, "total_ns self_ns wait_ns gc_ns",
                   "App:Main () | 7000000 | 3000000 | 0 | 4000000\n"
                   "App:Work () | 7000000 | 3000000 | 0 | 4000000\n" SLEEP
                   " | 37000000 | 0 | 37000000 | 0\n"
                   "App:Later () | 37000000 | 0 | 37000000 | 0\n");
    g_autoptr(answer) waits = ask(log, "top", OPTIONS("by=wait"));
    assert_outline(waits, NULL, "wait_ns", "App:Later () | 37000000\n");
    g_autoptr(answer) samples = ask(log, "top", OPTIONS("by=samples"));
    assert_outline(samples, NULL, "self_samples gc_samples", "App:Work () | 3 | 4\n");
    assert_note(samples, "0 waiting and 4 collecting");

    g_autoptr(test_run) part =
        RUN(log, .needs = MPROF_NEED_PROFILE, .filters = OPTIONS("from=14ms", "to=46ms"));
    assert_int_equal(sum_of(part, MPROF_METRIC_GC_TIME), 2 * MS);
    assert_int_equal(sum_of(part, MPROF_METRIC_RUNNING_TIME), 2 * MS);
}

/* Each of the parts is longer than those before it together, so any mistake shows. */
static const pause_times whole_pause = {MS, 2 * MS, 4 * MS, 8 * MS, 16 * MS};
static const int64_t length_of_pause = (1 + 4 + 16) * MS;

/* A worker is in one of its frames as each of these threads collects and takes a shot. */
static GBytes *
stop_a_worker(log_writer *w, const uint64_t *collectors, size_t count, bool worker_is_first)
{
    log_thread_begin(w, FINALIZER, "Finalizer");
    log_thread_begin(w, WORKER, NULL);
    for (size_t frame = 0; frame < 30; frame++) {
        log_enter(w, "App:Work ()");
        log_wait(w, MS);
        if (frame < count) {
            log_thread(w, collectors[frame]);
            write_pause(w, whole_pause);
            if (!worker_is_first)
                log_flush(w);
            log_thread(w, WORKER);
        }
        log_leave(w, "App:Work ()");
        log_flush(w);
    }
    log_thread_end(w);
    log_thread(w, LOG_MAIN_THREAD);
    return end_main(w);
}

static void
a_pause_has_one_length_in_every_analysis(G_GNUC_UNUSED void **state)
{
    /* The second is the profiler's: it has the finalizer's thread collect when it wants a shot. */
    static const uint64_t collectors[] = {LOG_MAIN_THREAD, FINALIZER};
    for (int worker_is_first = 0; worker_is_first < 2; worker_is_first++) {
        g_autoptr(log_writer) w = begin_main();
        GBytes *log = stop_a_worker(w, collectors, G_N_ELEMENTS(collectors), worker_is_first);
        g_autoptr(answer) gc = ask(log, "gc", NULL);
        assert_int_equal(figure_of(gc, "Major", "total_ns"), length_of_pause);
        g_autoptr(answer) top = ask(log, "top", NULL);
        assert_int_equal(figure_of(top, "App:Main", "gc_ns"), length_of_pause);
        assert_int_equal(figure_of(top, "App:Work", "gc_ns"), length_of_pause);
        assert_int_equal(figure_of(top, "App:Work", "self_ns"), 30 * MS);
        assert_note(top, "for each thread that it stops");
        g_autoptr(answer) slowest = ask(log, "slowest", OPTIONS("method=Work"));
        assert_int_equal(figure_of(slowest, "stopped by", "excess_ns"), length_of_pause);
        assert_int_equal(figure_of(slowest, "At ", "total_ns"), length_of_pause + MS);
    }
}

static void
the_wait_at_exit_is_the_profilers(G_GNUC_UNUSED void **state)
{
    g_autoptr(log_writer) w = begin_main();
    log_thread_begin(w, WORKER, NULL);
    log_enter(w, "App:Later ()");
    log_thread(w, LOG_MAIN_THREAD);
    log_call(w, "App:Work ()", 200 * MS);
    log_enter(w, EXIT);
    write_pause(w, (pause_times){.stopping = 900 * MS, .collecting = 10 * MS});
    log_flush(w);
    log_wait(w, 90 * MS);
    log_thread(w, WORKER);
    log_thread_end(w);
    log_thread(w, LOG_MAIN_THREAD);
    log_thread_end(w);
    g_autoptr(answer) a = ask(log_finish(w), "top", NULL);
    assert_int_equal(figure_of(a, "App:Later", "total_ns"), 200 * MS);
    assert_int_equal(figure_of(a, "App:Main", "total_ns"), 200 * MS);
    assert_note(a, "an estimated 2.00 s, is left out");
}

/* Walk's two calls are at levels 1 and 2, after any leaves that precompiled code logged. */
static GBytes *
write_deep_calls(log_writer *w, int unmatched_leaves)
{
    log_type(w, "App");
    log_enter(w, "App:Main ()");
    for (int i = 0; i < unmatched_leaves; i++)
        log_unwind(w, "Library:Precompiled ()");
    log_enter(w, "App:Walk ()");
    log_wait(w, 10);
    log_enter(w, "App:Walk ()");
    log_wait(w, 900);
    log_new(w, "App", OBJECT, 32);
    log_leave(w, "App:Walk ()");
    log_leave(w, "App:Walk ()");
    return end_main(w);
}

static void
no_method_is_blamed_for_what_calldepth_cuts_off(G_GNUC_UNUSED void **state)
{
    static const char cut[] = "[callees cut] | 0 | 900\nApp:Walk () (recursive) | 2 | 10\n",
                      whole[] = "App:Walk () (recursive) | 2 | 910\nApp:Main () | 1 | 0\n";
    static const struct {
        const char *options;
        int unmatched_leaves;
        const char *rows;
    } cases[] = {{"log:calls,calldepth=2", 0, cut},
                 {"log:calls,calldepth=1", 1, cut},
                 {"log:calls,calldepth=2", 1, whole},
                 {"log:calls,calldepth=3", 0, whole},
                 {"log:calls,calldepth=1", 0, whole} /* the program must have raised it */};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(log_writer) w = log_writer_new(17, 8);
        w->options = cases[i].options;
        GBytes *log = write_deep_calls(w, cases[i].unmatched_leaves);
        g_autoptr(answer) a = ask(log, "top", OPTIONS("limit=2"));
        assert_outline(a, NULL, "calls self_ns", cases[i].rows);
        g_autoptr(answer) bytes = ask(log, "top", OPTIONS("by=alloc"));
        assert_string_equal(text_in(bytes, &bytes->table->rows[1], "method"),
                            cases[i].rows == cut ? "[callees cut]" : "App:Walk ()");

        g_autoptr(test_run) run = RUN(log, .needs = MPROF_NEED_TIMELINE);
        const mprof_profile *p = run->profile;
        uint64_t of_marker = 0;
        for (const mprof_timed_cost *c = p->timed; c < p->timed + p->timed_count; c++)
            if (c->metric == MPROF_METRIC_RUNNING_TIME &&
                mprof_log_method(p->log, mprof_log_path(p->log, c->path)->method)->flags &
                    MPROF_METHOD_MARKER)
                of_marker += c->amount;
        assert_int_equal(of_marker, cases[i].rows == cut ? 900 : 0);
    }
}

static void
a_gate_minds_calldepth_only_where_it_was_reached(G_GNUC_UNUSED void **state)
{
    for (int is_cut = 0; is_cut < 2; is_cut++) {
        g_autoptr(log_writer) before = log_writer_new(17, 8), after = log_writer_new(17, 8);
        before->options = is_cut ? "log:calls,calldepth=2" : "log:calls,calldepth=3";
        g_autoptr(answer) a = ask_diff(write_deep_calls(before, 0), write_deep_calls(after, 0),
                                       OPTIONS("by=calls", "fail-over=5%"));
        assert_int_equal(a->status, is_cut ? MPROF_ERROR_NO_DATA : MPROF_OK);
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(compiling_takes_only_a_plausible_part_of_the_time_before_a_first_call),
        cmocka_unit_test(only_the_class_library_stalls_beside_another_threads_compiling),
        cmocka_unit_test(a_thread_waits_for_the_method_that_another_is_compiling),
        cmocka_unit_test(a_method_can_be_logged_as_compiled_after_its_first_call),
        cmocka_unit_test(the_handover_of_a_full_buffer_is_the_profilers),
        cmocka_unit_test(a_slow_wake_up_and_another_threads_initializer_are_waiting),
        cmocka_unit_test(a_read_waits_only_if_it_is_slow),
        cmocka_unit_test(threads_beyond_the_cores_wait_for_one),
        cmocka_unit_test(a_thread_in_short_calls_waits_while_it_lacks_its_core),
        cmocka_unit_test(threads_that_left_the_cores_idle_did_not_wait_for_one),
        cmocka_unit_test(a_pause_stops_every_thread_that_is_not_waiting),
        cmocka_unit_test(a_pause_has_one_length_in_every_analysis),
        cmocka_unit_test(the_wait_at_exit_is_the_profilers),
        cmocka_unit_test(no_method_is_blamed_for_what_calldepth_cuts_off),
        cmocka_unit_test(a_gate_minds_calldepth_only_where_it_was_reached),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
