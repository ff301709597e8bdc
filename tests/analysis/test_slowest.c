#include "tests/analysis/answers.h"

enum { MS = 1000000, WORKER = 0x8000 };

#define UPDATE "Game:Update ()"

typedef void (*hitch)(log_writer *w);

/* Twenty frames of 2 ms, of which the tenth also does that. */
static log_writer *
game(hitch extra)
{
    log_writer *w = log_writer_new(17, 8);
    log_thread_begin(w, LOG_MAIN_THREAD, "Main");
    for (int frame = 0; frame < 20; frame++) {
        log_enter(w, UPDATE);
        log_call(w, "Game:Draw ()", 2 * MS);
        if (frame == 10)
            extra(w);
        log_leave(w, UPDATE);
    }
    return w;
}

static answer *
ask_game(hitch extra, const char *const *filters)
{
    g_autoptr(log_writer) w = game(extra);
    return ask_filtered(log_finish(w), filters, "slowest", OPTIONS("method=Update", "limit=1"));
}

static void
percentiles_are_within_the_buckets_error_and_exact_at_the_top(G_GNUC_UNUSED void **state)
{
    g_autoptr(log_writer) w = log_writer_new(17, 8);
    for (int64_t i = 0; i < 400; i++)
        log_call(w, UPDATE, (i * 37 % 400 + 1) * MS);
    g_autoptr(answer) a = ask(log_finish(w), "slowest", OPTIONS("method=Update", "limit=2"));
    const mprof_row *row = a->table->rows;
    assert_in_range(number_in(a, row, "median_ns"), 188 * MS, 212 * MS);
    assert_in_range(number_in(a, row, "p95_ns"), 357 * MS, 391 * MS);
    assert_int_equal(number_in(a, row, "p99_ns"), 396 * MS);
    assert_int_equal(number_in(a, row, "longest_ns"), 400 * MS);
    assert_int_equal(number_in(a, row, "calls"), 400);
}

static void
collect_elsewhere(log_writer *w)
{
    log_thread_begin(w, WORKER, NULL);
    write_pause(w, (pause_times){.collecting = 7 * MS, .walking = 100 * MS});
    log_flush_all(w);
    log_thread(w, LOG_MAIN_THREAD);
}

static void
another_threads_collection_counts_and_its_heap_shot_does_not(G_GNUC_UNUSED void **state)
{
    g_autoptr(answer) a = ask_game(collect_elsewhere, NULL);
    assert_int_equal(number_in(a, row_named(a, "At "), "total_ns"), 9 * MS);
    assert_outline(a, "cause", "excess_ns", "stopped by the collector | 7000000\n");
    g_autoptr(answer) raw = ask_game(collect_elsewhere, OPTIONS("raw-time=yes"));
    assert_int_equal(number_in(raw, row_named(raw, "At "), "total_ns"), 109 * MS);
}

static void
work_beside_three_threads(log_writer *w)
{
    int64_t start = w->now;
    for (uint64_t worker = WORKER; worker < WORKER + 3; worker++) {
        log_at(w, start);
        log_thread_begin(w, worker, NULL);
        log_call(w, "Game:Load ()", 40 * MS);
    }
    log_thread(w, LOG_MAIN_THREAD);
    log_counters(w, "Usable cores", 1, w->now);
}

static void
the_time_without_a_core_is_waiting(G_GNUC_UNUSED void **state)
{
    g_autoptr(answer) a = ask_game(work_beside_three_threads, NULL);
    assert_outline(a, "cause", "excess_ns",
                   "waiting in its own code | 30000000\nin its own code | 10000000\n");
}

static void
sleep_through_a_collection(log_writer *w)
{
    const char *sleep = "(wrapper managed-to-native) System.Threading.Thread:SleepInternal (int)";
    log_enter(w, sleep);
    log_wait(w, 50 * MS);
    collect_elsewhere(w);
    log_leave(w, sleep);
}

static void
a_pause_during_a_wait_is_waiting(G_GNUC_UNUSED void **state)
{
    g_autoptr(answer) a = ask_game(sleep_through_a_collection, NULL);
    assert_int_equal(number_in(a, row_named(a, "At "), "total_ns"), 159 * MS);
    assert_outline(a, "cause", "excess_ns", "waiting in its own code | 157000000\n");
}

/* More nanoseconds than 32 bits hold. */
static void
work_for_seconds(log_writer *w)
{
    log_call(w, "Game:Save ()", (int64_t)5000 * MS);
}

static void
a_call_of_seconds_keeps_its_time(G_GNUC_UNUSED void **state)
{
    g_autoptr(answer) a = ask_game(work_for_seconds, NULL);
    assert_outline(a, "cause", "excess_ns", "in Game.Save (seldom called) | 5000000000\n");
}

static void
fill_a_buffer(log_writer *w)
{
    w->buffer_limit = SIZE_MAX;
    log_flush(w);
    for (int bytes = 0; bytes < 65400; bytes += 6)
        log_call(w, "Game:get_X ()", 0);
    log_flush(w);
    log_enter(w, "Game:get_X ()");
    log_flush(w);
    log_wait(w, 8 * MS);
    log_leave(w, "Game:get_X ()");
}

static void
the_handover_of_a_full_buffer_does_not_make_a_frame_slow(G_GNUC_UNUSED void **state)
{
    g_autoptr(answer) a = ask_game(fill_a_buffer, NULL);
    assert_int_equal(number_in(a, a->table->rows, "longest_ns"), 2 * MS);
}

static void
compile_a_method(log_writer *w)
{
    log_wait(w, MS / 2);
    log_call(w, "Game:Explode ()", 10);
}

static void
compiling_is_told_from_the_callers_own_work(G_GNUC_UNUSED void **state)
{
    g_autoptr(answer) a = ask_game(compile_a_method, NULL);
    assert_outline(a, "cause", "excess_ns", "compiling (an estimate) | 500000\n");
    assert_note(a, "Compiling is inflated");
}

static void
call_tiny_methods(log_writer *w)
{
    w->tick = 200;
    for (int i = 0; i < 50000; i++)
        log_call(w, "Game:get_X ()", 0);
    w->tick = 0;
}

static void
probes_do_not_make_a_frame_slow(G_GNUC_UNUSED void **state)
{
    g_autoptr(answer) a = ask_game(call_tiny_methods, NULL);
    assert_in_range(number_in(a, a->table->rows, "longest_ns"), 2 * MS, 3 * MS);
    g_autoptr(answer) raw = ask_game(call_tiny_methods, OPTIONS("raw-time=yes"));
    assert_in_range(number_in(raw, raw->table->rows, "longest_ns"), 22 * MS, 23 * MS);
}

static void
load_in_many_places(log_writer *w)
{
    log_enter(w, "Game:Load ()");
    for (int i = 0; i < 600; i++) {
        g_autofree char *name = g_strdup_printf("Asset%d:Parse ()", i);
        log_call(w, name, MS / 10);
    }
    log_leave(w, "Game:Load ()");
}

static void
a_callee_is_charged_in_full_however_its_time_is_spread(G_GNUC_UNUSED void **state)
{
    g_autoptr(answer) a = ask_game(load_in_many_places, NULL);
    assert_outline(a, "cause", "excess_ns", "in Game.Load (seldom called) | 60000000\n");
}

static void
recurse(log_writer *w)
{
    log_call(w, UPDATE, 5 * MS);
}

static void
nested_unfinished_and_cut_calls_do_not_count(G_GNUC_UNUSED void **state)
{
    g_autoptr(log_writer) w = game(recurse);
    log_enter(w, UPDATE);
    log_call(w, "Game:Draw ()", 50 * MS);
    GBytes *log = log_finish(w);
    g_autoptr(answer) a = ask(log, "slowest", OPTIONS("method=Update"));
    assert_int_equal(number_in(a, a->table->rows, "calls"), 20);
    assert_int_equal(number_in(a, a->table->rows, "longest_ns"), 7 * MS);
    g_autoptr(answer) cut =
        ask_filtered(log, OPTIONS("from=1ms", "to=23ms"), "slowest", OPTIONS("method=Update"));
    assert_int_equal(number_in(cut, cut->table->rows, "calls"), 9);
}

static void
save(log_writer *w)
{
    log_call(w, "Game:Save ()", 60 * MS);
}

static void
a_hidden_callees_time_is_the_methods_own(G_GNUC_UNUSED void **state)
{
    g_autoptr(answer) a = ask_game(save, OPTIONS("exclude=Game:Save*"));
    assert_outline(a, "cause", "excess_ns", "in its own code | 60000000\n");
}

static void
a_pause_is_found_in_logs_without_sync_points(G_GNUC_UNUSED void **state)
{
    for (unsigned version = LOG_OLDEST; version <= LOG_NEWEST; version++) {
        g_autoptr(log_writer) w = log_writer_new(version, 8);
        for (int frame = 0; frame < 20; frame++) {
            log_enter(w, UPDATE);
            log_call(w, "Game:Draw ()", 2 * MS);
            if (frame == 10)
                write_pause(w, (pause_times){.collecting = 7 * MS, .walking = 100 * MS});
            log_leave(w, UPDATE);
        }
        g_autoptr(answer) a = ask(log_finish(w), "slowest", OPTIONS("method=Update", "limit=1"));
        assert_int_equal(number_in(a, row_named(a, "At "), "total_ns"), 9 * MS);
        assert_outline(a, "cause", "excess_ns", "stopped by the collector | 7000000\n");
    }
}

static void
no_method_is_blamed_for_what_calldepth_cuts_off(G_GNUC_UNUSED void **state)
{
    g_autoptr(log_writer) w = log_writer_new(17, 8);
    w->options = "log:calls,calldepth=1";
    for (int frame = 0; frame < 20; frame++) {
        log_enter(w, UPDATE);
        log_call(w, "Game:Draw ()", frame == 10 ? 9 * MS : 2 * MS);
        log_leave(w, UPDATE);
    }
    GBytes *log = log_finish(w);
    g_autoptr(answer) outer = ask(log, "slowest", OPTIONS("method=Update", "limit=1"));
    assert_outline(outer, "cause", "excess_ns", "in Game.Draw -> [callees cut] | 7000000\n");
    assert_note(outer, "calldepth=N");
    g_autoptr(answer) deepest = ask(log, "slowest", OPTIONS("method=Draw", "limit=1"));
    assert_outline(deepest, "cause", "excess_ns", "in [callees cut] | 7000000\n");
}

/* Twenty frames of 2 ms and empty calls, and in the last the system delays some of those. */
static void
the_systems_delays_shorten_no_frame_and_single_out_no_method(G_GNUC_UNUSED void **state)
{
    g_autoptr(log_writer) w = log_writer_new(17, 8);
    for (int frame = 0; frame < 20; frame++) {
        log_enter(w, UPDATE);
        log_call(w, "Game:Draw ()", 2 * MS);
        log_enter(w, "Game:Move ()");
        w->tick = 200;
        for (int i = 0; i < 2000; i++) {
            int64_t delay = frame == 19 && i % 200 == 100 ? MS : 0;
            log_call(w, "Game:get_X ()", delay);
            log_call(w, "Game:get_Y ()", delay);
            log_wait(w, 2 * delay);
        }
        w->tick = 0;
        log_leave(w, "Game:Move ()");
        log_leave(w, UPDATE);
    }
    GBytes *log = log_finish(w);
    g_autoptr(answer) a = ask(log, "slowest", OPTIONS("method=Update"));
    assert_in_range(number_in(a, a->table->rows, "median_ns"), 1880000, 2120000);
    g_autoptr(answer) list = ask(log, "slowest", NULL);
    g_autofree char *methods = outline(list, "method", "");
    assert_null(strstr(methods, "get_"));
}

static void
a_method_without_a_whole_call_is_not_taken_for_a_typo(G_GNUC_UNUSED void **state)
{
    g_autoptr(log_writer) w = game(save);
    log_enter(w, "Game:Hang ()");
    GBytes *log = log_finish(w);
    g_autoptr(answer) open = ask(log, "slowest", OPTIONS("method=Hang"));
    assert_contains(open->error.message, "names \"Game:Hang ()\", but has no call");
    g_autoptr(answer) later =
        ask_filtered(log, OPTIONS("to=9ms"), "slowest", OPTIONS("method=Save"));
    assert_contains(later->error.message, "names \"Game:Save ()\", but has no call");
    g_autoptr(answer) typo = ask(log, "slowest", OPTIONS("method=Hnag"));
    assert_contains(typo->error.message, "no method matches");
}

/* Ninety requests take three routes in turn. The 31st is a search that also reindexes. */
static answer *
ask_service(int64_t search_time)
{
    static const char *const routes[] = {"Web:Search ()", "Web:Order ()", "Web:Home ()"};
    g_autoptr(log_writer) w = log_writer_new(17, 8);
    for (int i = 0; i < 90; i++) {
        log_enter(w, "Web:Handle ()");
        log_enter(w, "Web:Dispatch ()");
        log_enter(w, routes[i % 3]);
        log_call(w, "Web:Render ()", i % 3 ? 10 * MS : search_time);
        if (i == 30)
            log_call(w, "Web:Reindex ()", 8 * MS);
        log_leave(w, routes[i % 3]);
        log_leave(w, "Web:Dispatch ()");
        log_leave(w, "Web:Handle ()");
    }
    return ask(log_finish(w), "slowest", OPTIONS("method=Handle", "limit=1"));
}

static void
a_route_is_blamed_only_for_what_it_takes_beyond_the_others(G_GNUC_UNUSED void **state)
{
    g_autoptr(answer) equal = ask_service(10 * MS), slower = ask_service(30 * MS);
    assert_outline(equal, "cause", "excess_ns",
                   "in Web.Search -> Web.Reindex (seldom called) | 8000000\n");
    assert_outline(
        slower, "cause", "",
        "in Web.Search (not in most calls)\nin Web.Search -> Web.Reindex (seldom called)\n");
    assert_in_range(number_in(slower, row_named(slower, "in Web.Search (not"), "excess_ns"),
                    19 * MS, 21 * MS);
}

static void
wait_for_a_pulse(log_writer *w, int64_t time)
{
    log_enter(w, "System.Threading.Monitor:ObjWait (bool,int,object)");
    log_call(w, "(wrapper managed-to-native) System.Threading.Monitor:Monitor_wait (object,int)",
             time);
    log_leave(w, "System.Threading.Monitor:ObjWait (bool,int,object)");
}

static void
wait_for_a_task(log_writer *w)
{
    wait_for_a_pulse(w, 50 * MS);
}

static void
a_wait_within_a_wait_is_waiting(G_GNUC_UNUSED void **state)
{
    g_autoptr(answer) a = ask_game(wait_for_a_task, NULL);
    assert_outline(a, "cause", "by excess_ns",
                   "waiting in Monitor.ObjWait (seldom called) | wait-time | 50000000\n");
}

static void
an_idle_worker_is_listed_after_a_frame_that_waits(G_GNUC_UNUSED void **state)
{
    g_autoptr(log_writer) w = game(wait_for_a_task);
    log_thread_begin(w, WORKER, NULL);
    for (int job = 0; job < 10; job++) {
        log_enter(w, "Pool:NextJob ()");
        wait_for_a_pulse(w, job ? MS : 900 * MS);
        log_leave(w, "Pool:NextJob ()");
    }
    g_autoptr(answer) a = ask(log_finish(w), "slowest", NULL);
    assert_outline(a, "method", "", UPDATE "\nPool:NextJob () (only waits)\n");
}

static void
a_call_that_hung_comes_first(G_GNUC_UNUSED void **state)
{
    g_autoptr(log_writer) w = game(save);
    log_enter(w, UPDATE);
    log_enter(w, "Game:Retry ()");
    log_call(w, "Game:Poll ()", 900 * MS);
    GBytes *log = log_finish(w);
    g_autoptr(answer) a = ask(log, "slowest", OPTIONS("method=Update", "limit=1"));
    assert_outline(a, "unfinished", "", "had not returned after 900 ms\n");
    assert_outline(a, "cause", "", "in Game.Retry (seldom called)\nin Game.Save (seldom called)\n");
    g_autoptr(answer) list = ask(log, "slowest", NULL);
    assert_outline(list, "cause", "", "in Game.Retry (seldom called)\n");
}

/* The program is killed that long after a frame has begun to save. */
static answer *
ask_killed_game(int64_t silence)
{
    g_autoptr(log_writer) w = game(save);
    log_enter(w, UPDATE);
    log_call(w, "Game:Draw ()", 2 * MS);
    log_enter(w, "Game:Save ()");
    log_thread_begin(w, WORKER, NULL);
    log_call(w, "Pool:Work ()", silence);
    return ask(log_finish(w), "slowest", OPTIONS("method=Update"));
}

static void
a_deadlock_is_told_from_the_frame_that_a_kill_cuts_off(G_GNUC_UNUSED void **state)
{
    g_autoptr(answer) stuck = ask_killed_game((int64_t)5000 * MS), cut = ask_killed_game(1000 * MS);
    assert_outline(stuck, "unfinished", "method",
                   "had not returned after 2.00 ms, then logged nothing for 5.00 s in Game.Save | "
                   "Game:Save ()\n");
    assert_outline(cut, "unfinished", "", "");
}

#define LOCK                                                                                       \
    "(wrapper managed-to-native) object:__icall_wrapper_mono_monitor_enter_v4_internal "           \
    "(object,intptr)"
#define ACCEPT                                                                                     \
    "(wrapper managed-to-native) System.Net.Sockets.Socket:Accept_internal (intptr,int&,bool)"

/* Beside the game, a worker takes ten steps that each wait that long in a call. The last takes
 * a second, or else lasts until the program is killed. */
static log_writer *
game_with_worker(const char *blocker, int64_t usual, bool is_killed)
{
    log_writer *w = game(save);
    log_thread_begin(w, WORKER, NULL);
    for (int i = 0; i < 10; i++) {
        log_enter(w, "Pool:Step ()");
        if (usual || i == 9)
            log_call(w, blocker, i < 9 || is_killed ? usual : 1000 * MS);
        log_leave(w, "Pool:Step ()");
    }
    if (is_killed) {
        log_enter(w, "Pool:Step ()");
        log_enter(w, blocker);
        log_thread(w, LOG_MAIN_THREAD);
        log_call(w, "Game:Idle ()", (int64_t)5000 * MS);
    }
    return w;
}

static void
a_workers_stall_comes_first_unless_it_may_be_idleness(G_GNUC_UNUSED void **state)
{
    static const struct {
        const char *blocker;
        int64_t usual;
        bool is_killed;
        const char *first;
    } cases[] = {
        {ACCEPT, MS, false, UPDATE},       {ACCEPT, 0, false, "Pool:Step ()"},
        {LOCK, MS, false, "Pool:Step ()"}, {ACCEPT, 0, true, UPDATE},
        {LOCK, 0, true, "Pool:Step ()"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(log_writer) w =
            game_with_worker(cases[i].blocker, cases[i].usual, cases[i].is_killed);
        g_autoptr(answer) a = ask(log_finish(w), "slowest", NULL);
        assert_string_equal(text_in(a, a->table->rows, "method"), cases[i].first);
    }
}

static void
a_wait_for_a_lock_is_called_so(G_GNUC_UNUSED void **state)
{
    g_autoptr(log_writer) w = game_with_worker(LOCK, 0, false);
    g_autoptr(answer) a = ask(log_finish(w), "slowest", OPTIONS("method=Step", "limit=1"));
    assert_outline(a, "cause", "excess_ns", "waiting for a lock in its own code | 1000000000\n");
}

static void
a_silence_counts_only_within_the_window(G_GNUC_UNUSED void **state)
{
    g_autoptr(log_writer) w = game_with_worker(LOCK, 0, true);
    GBytes *log = log_finish(w);
    g_autoptr(answer) whole = ask(log, "slowest", NULL),
                      early = ask_filtered(log, OPTIONS("to=1s"), "slowest", NULL);
    assert_outline(whole, "unfinished", "",
                   "had not returned after 0 ns, then logged nothing for 5.00 s, waiting for a "
                   "lock in Pool.Step\n");
    assert_outline(early, "unfinished", "", "");
}

static void
a_branch_that_is_taken_twice_is_one_cause(G_GNUC_UNUSED void **state)
{
    g_autoptr(log_writer) w = log_writer_new(17, 8);
    for (int i = 0; i < 200; i++) {
        log_enter(w, "Net:Send ()");
        log_wait(w, MS);
        for (int retry = 0; i % 20 == 0 && retry < 2; retry++) {
            log_enter(w, "Net:Backoff ()");
            log_call(w, "Net:Spin ()", 30 * MS);
            log_leave(w, "Net:Backoff ()");
        }
        if (i == 100)
            log_call(w, "Net:Reconnect ()", 40 * MS);
        log_leave(w, "Net:Send ()");
    }
    g_autoptr(answer) a = ask(log_finish(w), "slowest", OPTIONS("method=Send", "limit=1"));
    assert_outline(a, "cause", "",
                   "in Net.Backoff (seldom called)\nin Net.Reconnect (seldom called)\n");
}

static void
an_async_methods_name_means_its_body(G_GNUC_UNUSED void **state)
{
    static const char *const bodies[] = {"Web/<Handle>c__async0:MoveNext ()",
                                         "Web/<Handle>d__3:MoveNext ()"};
    for (size_t i = 0; i < G_N_ELEMENTS(bodies); i++) {
        g_autoptr(log_writer) w = log_writer_new(17, 8);
        log_enter(w, "Web:Handle (int)");
        log_call(w, bodies[i], MS);
        log_leave(w, "Web:Handle (int)");
        log_call(w, bodies[i], 70 * MS);
        GBytes *log = log_finish(w);
        g_autoptr(answer) a = ask(log, "slowest", OPTIONS("method=Handle"));
        assert_int_equal(number_in(a, a->table->rows, "longest_ns"), 70 * MS);
        assert_note(a, "next await");
        g_autoptr(answer) start = ask(log, "slowest", OPTIONS("method=Web:Handle (int)"));
        assert_int_equal(number_in(start, start->table->rows, "longest_ns"), MS);
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(percentiles_are_within_the_buckets_error_and_exact_at_the_top),
        cmocka_unit_test(another_threads_collection_counts_and_its_heap_shot_does_not),
        cmocka_unit_test(the_time_without_a_core_is_waiting),
        cmocka_unit_test(a_pause_during_a_wait_is_waiting),
        cmocka_unit_test(a_call_of_seconds_keeps_its_time),
        cmocka_unit_test(the_handover_of_a_full_buffer_does_not_make_a_frame_slow),
        cmocka_unit_test(compiling_is_told_from_the_callers_own_work),
        cmocka_unit_test(probes_do_not_make_a_frame_slow),
        cmocka_unit_test(a_callee_is_charged_in_full_however_its_time_is_spread),
        cmocka_unit_test(nested_unfinished_and_cut_calls_do_not_count),
        cmocka_unit_test(a_hidden_callees_time_is_the_methods_own),
        cmocka_unit_test(a_pause_is_found_in_logs_without_sync_points),
        cmocka_unit_test(no_method_is_blamed_for_what_calldepth_cuts_off),
        cmocka_unit_test(the_systems_delays_shorten_no_frame_and_single_out_no_method),
        cmocka_unit_test(a_route_is_blamed_only_for_what_it_takes_beyond_the_others),
        cmocka_unit_test(a_wait_within_a_wait_is_waiting),
        cmocka_unit_test(an_idle_worker_is_listed_after_a_frame_that_waits),
        cmocka_unit_test(a_call_that_hung_comes_first),
        cmocka_unit_test(a_deadlock_is_told_from_the_frame_that_a_kill_cuts_off),
        cmocka_unit_test(a_workers_stall_comes_first_unless_it_may_be_idleness),
        cmocka_unit_test(a_wait_for_a_lock_is_called_so),
        cmocka_unit_test(a_silence_counts_only_within_the_window),
        cmocka_unit_test(a_branch_that_is_taken_twice_is_one_cause),
        cmocka_unit_test(an_async_methods_name_means_its_body),
        cmocka_unit_test(a_method_without_a_whole_call_is_not_taken_for_a_typo),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
