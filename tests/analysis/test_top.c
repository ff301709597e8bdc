#include "tests/analysis/answers.h"
#include "tests/support/crafted_logs.h"

#define SLEEP "(wrapper managed-to-native) System.Threading.Thread:SleepInternal (int)"

enum { SAMPLER = 0x6000, OBJECT = 0x10000000 };

/* Walk -> Visit -> Walk -> Visit, with 10 ns of each call's own. */
static void
walk(log_writer *w)
{
    const char *const methods[] = {"App.Tree:Walk (int)", "App.Tree:Visit ()"};
    for (int i = 0; i < 4; i++) {
        log_enter(w, methods[i % 2]);
        log_wait(w, 10);
    }
    for (int i = 4; i--;)
        log_leave(w, methods[i % 2]);
}

static void
call_through(log_writer *w, const char *caller, const char *callee, int64_t duration)
{
    log_enter(w, caller);
    log_call(w, callee, duration);
    log_leave(w, caller);
}

/* Two threads that do the same. */
static log_writer *
two_workers(void)
{
    log_writer *w = log_writer_new(17, 8);
    for (uint64_t i = 0; i < 2; i++) {
        log_thread_begin(w, LOG_MAIN_THREAD + i, NULL);
        log_enter(w, "System.Threading.ThreadHelper:ThreadStart ()");
        log_enter(w, "App.Main:Run ()");
        call_through(w, "App.Main:Quote ()", "App.Math:Sum (int)", 90);
        call_through(w, "App.Main:Stamp ()", "App.Math:Sum (int)", 10);
        call_through(w, "App.Main:Nap ()", SLEEP, 500);
        log_call(w, "App.Math:Sum (long)", 1);
        log_call(w, "App.Box`1<int>:Put<string> (int,string)", 1);
        walk(w);
        log_leave(w, "App.Main:Run ()");
        log_leave(w, "System.Threading.ThreadHelper:ThreadStart ()");
        log_thread_end(w);
    }
    return w;
}

static answer *
top_of_workers(const char *const *options)
{
    g_autoptr(log_writer) w = two_workers();
    return ask(log_finish(w), "top", options);
}

static void
self_time_leaves_out_waiting_and_ties_go_by_name(G_GNUC_UNUSED void **state)
{
    g_autoptr(answer) a = top_of_workers(OPTIONS("limit=3"));
    assert_outline(a, NULL, "calls total_ns self_ns wait_ns",
                   "App.Math:Sum (int) | 4 | 200 | 200 | 0\n"
                   "App.Tree:Visit () (recursive) | 4 | 60 | 40 | 0\n"
                   "App.Tree:Walk (int) (recursive) | 4 | 80 | 40 | 0\n");
    assert_int_equal(a->table->rows_left_out, 8);
}

static void
waiting_is_part_of_the_total_of_every_caller(G_GNUC_UNUSED void **state)
{
    g_autoptr(answer) a = top_of_workers(OPTIONS("by=time"));
    const mprof_row *run = row_named(a, "App.Main:Run");
    assert_ptr_equal(run, a->table->rows);
    assert_int_equal(number_in(a, run, "total_ns"), 2 * 642);
    assert_int_equal(number_in(a, run, "wait_ns"), 2 * 500);
    assert_int_equal(number_in(a, run, "share"), 1000000);
    assert_int_equal(number_in(a, row_named(a, SLEEP), "self_ns"), 0);
}

static void
callers_split_a_method_by_time_and_not_by_calls(G_GNUC_UNUSED void **state)
{
    g_autoptr(answer) a = top_of_workers(OPTIONS("callers=Sum(int)"));
    assert_string_equal(a->table->title, "Callers of Math.Sum, by total time");
    assert_outline(a, "caller", "calls total_ns share",
                   "App.Main:Quote () | 2 | 180 | 900000\n"
                   "App.Main:Stamp () | 2 | 20 | 100000\n");
}

static void
the_callers_of_a_recursive_method_add_up_to_its_total(G_GNUC_UNUSED void **state)
{
    g_autoptr(answer) a = top_of_workers(OPTIONS("callers=Walk"));
    assert_outline(a, NULL, "calls total_ns self_ns",
                   "App.Tree:Walk (int) (recursive) | 4 | 80 | 40\n"
                   "  App.Main:Run () | 2 | 80 | 20\n"
                   "  App.Tree:Visit () | 2 | 0 | 20\n");
}

static void
a_method_is_found_however_it_is_typed(G_GNUC_UNUSED void **state)
{
    const char *const typed[] = {"Put",
                                 "put",
                                 "Box.Put",
                                 "Box<int>.Put<string>",
                                 "App.Box::Put(int, string)",
                                 "App.Box`1<int>:Put<string> (int,string)",
                                 " Put ",
                                 "*Box*",
                                 "P?t"};
    for (size_t i = 0; i < G_N_ELEMENTS(typed); i++) {
        g_autofree char *option = g_strconcat("callers=", typed[i], NULL);
        g_autoptr(answer) a = top_of_workers(OPTIONS(option));
        assert_outline(a, "method", "", "App.Box`1<int>:Put<string> (int,string)\n");
    }
}

static void
an_ambiguous_or_unknown_method_lists_candidates(G_GNUC_UNUSED void **state)
{
    g_autoptr(answer) ambiguous = top_of_workers(OPTIONS("callers=Sum"));
    assert_failed(ambiguous, MPROF_ERROR_OPTION, "\"App.Math:Sum (int)\", \"App.Math:Sum (long)\"");
    g_autoptr(answer) cut = top_of_workers(OPTIONS("callers=uote"));
    assert_failed(cut, MPROF_ERROR_NO_DATA, "similar are \"App.Main:Quote ()\"");
    g_autoptr(answer) unknown = top_of_workers(OPTIONS("callers=Nothing"));
    assert_failed(unknown, MPROF_ERROR_NO_DATA, "there are \"App.Main:Run ()\"");
}

static void
the_tree_merges_threads_and_keeps_the_hottest_nodes(G_GNUC_UNUSED void **state)
{
    g_autoptr(answer) a = top_of_workers(OPTIONS("tree", "by=time", "limit=6"));
    assert_outline(a, NULL, "total_ns",
                   "App.Main:Run () | 1284\n"
                   "  App.Main:Nap () | 1000\n"
                   "    " SLEEP " | 1000\n"
                   "  App.Main:Quote () | 180\n"
                   "    App.Math:Sum (int) | 180\n"
                   "  App.Tree:Walk (int) | 80\n");
    g_autoptr(answer) running = top_of_workers(OPTIONS("tree", "limit=2"));
    assert_outline(running, NULL, "", "App.Main:Run ()\n  App.Main:Quote ()\n");
}

static void
a_very_deep_recursion_is_one_row(G_GNUC_UNUSED void **state)
{
    g_autoptr(log_writer) w = log_writer_new(17, 8);
    craft_deep_stack(w, 100000);
    g_autoptr(answer) a = ask(log_finish(w), "top", OPTIONS("tree", "by=calls"));
    assert_outline(a, NULL, "calls", "Demo:Deep () (recursive) | 100000\n");
}

static void
samples_in_native_code_count_for_their_caller_unless_it_waits(G_GNUC_UNUSED void **state)
{
    g_autoptr(log_writer) w = log_writer_new(17, 8);
    w->tick = 1;
    log_thread_begin(w, LOG_MAIN_THREAD, NULL);
    log_thread_begin(w, SAMPLER, "Profiler Sampler");
    for (int i = 0; i < 10; i++) {
        log_backtrace(w, "App:Main ()", i < 3 ? "App:Work ()" : SLEEP, NULL);
        log_sample(w, LOG_MAIN_THREAD, 0x10);
    }
    log_sample(w, LOG_MAIN_THREAD, 0x10);
    g_autoptr(answer) a = ask(log_finish(w), "top", NULL);
    assert_note(a, "as in an idle finalizer: 1.");
    assert_outline(a, NULL, "self_samples total_samples wait_samples",
                   "App:Work () | 3 | 3 | 0\n" SLEEP " | 0 | 0 | 7\n"
                   "App:Main () | 0 | 3 | 7\n");
}

static void
exceptions_without_allocations_have_sites_but_no_type(G_GNUC_UNUSED void **state)
{
    g_autoptr(log_writer) w = log_writer_new(17, 8);
    w->tick = 1;
    log_thread_begin(w, LOG_MAIN_THREAD, NULL);
    for (int i = 0; i < 3; i++) {
        log_backtrace(w, "App:Main ()", "App:Find ()", "System.ThrowHelper:Fail ()", NULL);
        log_throw(w, OBJECT);
        if (i < 2)
            log_clause(w, MPROF_CLAUSE_CATCH, 0, log_method(w, "App:Main ()"), OBJECT);
    }
    g_autoptr(answer) a = ask(log_finish(w), "top", OPTIONS("by=exceptions"));
    assert_outline(a, NULL, "throws type",
                   "[unknown type] | 3\n"
                   "  caught in App.Main, thrown at ThrowHelper.Fail under App.Find | 2\n"
                   "  no catch logged, thrown at ThrowHelper.Fail under App.Find | 1\n");
    assert_note(a, "record with exception,alloc");
}

static void
a_lock_is_charged_to_the_method_that_took_it(G_GNUC_UNUSED void **state)
{
    g_autoptr(log_writer) w = log_writer_new(17, 8);
    log_thread_begin(w, LOG_MAIN_THREAD, NULL);
    log_new(w, "App.Gate", OBJECT, 16);
    for (int64_t wait = 100; wait <= 300; wait += 100) {
        log_backtrace(w, "App:Main ()", "System.IO.Pipe:Write ()",
                      "System.Threading.Monitor:Enter (object)", "(wrapper other) Lock ()", NULL);
        log_monitor(w, MPROF_MONITOR_CONTENTION, OBJECT);
        log_wait(w, wait);
        log_monitor(w, MPROF_MONITOR_ACQUIRED, OBJECT);
    }
    g_autoptr(answer) a = ask(log_finish(w), "top", OPTIONS("by=locks"));
    assert_outline(a, NULL, "waits wait_ns longest_ns",
                   "App.Gate | 3 | 600 | 300\n  at Pipe.Write | 3 | 600 | 300\n");
}

static void
what_a_log_lacks_is_named_with_the_option_that_records_it(G_GNUC_UNUSED void **state)
{
    const char *const cases[][2] = {{"by=samples", "options: sample"},
                                    {"by=alloc", "options: alloc"},
                                    {"by=exceptions", "options: exception,alloc"},
                                    {"by=locks", "options: monitor,alloc"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(answer) a = top_of_workers(OPTIONS(cases[i][0]));
        assert_failed(a, MPROF_ERROR_NO_DATA, cases[i][1]);
    }
    g_autoptr(log_writer) w = log_writer_new(17, 8);
    log_thread_begin(w, LOG_MAIN_THREAD, NULL);
    g_autoptr(answer) empty = ask(log_finish(w), "top", NULL);
    assert_failed(empty, MPROF_ERROR_NO_DATA, "record --for cpu");
}

static void
wrong_options_are_refused_before_a_log_is_read(G_GNUC_UNUSED void **state)
{
    const char *const cases[][4] = {
        {"top", "by=size", NULL, "not \"size\""},
        {"top", "limit=-1", NULL, "a number of rows"},
        {"top", "tree=maybe", NULL, "yes or no"},
        {"top", "callers=", NULL, "a method's name"},
        {"top", "tree", "callers=Main", "cannot go with"},
        {"top", "fail-over=1", NULL, "it has by, callers, tree, limit"},
        {"leaks", "fail-over=10%", NULL, "a size"},
        {"diff", "fail-over=10MB", "by=alloc", "a percentage"},
        {"diff", "fail-over=10%", NULL, "needs --by"},
        {"bottom", NULL, NULL, "top, leaks, gc, slowest and diff"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(answer) a = ask(NULL, cases[i][0], OPTIONS(cases[i][1], cases[i][2]));
        assert_failed(a, MPROF_ERROR_OPTION, cases[i][3]);
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(self_time_leaves_out_waiting_and_ties_go_by_name),
        cmocka_unit_test(waiting_is_part_of_the_total_of_every_caller),
        cmocka_unit_test(callers_split_a_method_by_time_and_not_by_calls),
        cmocka_unit_test(the_callers_of_a_recursive_method_add_up_to_its_total),
        cmocka_unit_test(a_method_is_found_however_it_is_typed),
        cmocka_unit_test(an_ambiguous_or_unknown_method_lists_candidates),
        cmocka_unit_test(the_tree_merges_threads_and_keeps_the_hottest_nodes),
        cmocka_unit_test(a_very_deep_recursion_is_one_row),
        cmocka_unit_test(samples_in_native_code_count_for_their_caller_unless_it_waits),
        cmocka_unit_test(exceptions_without_allocations_have_sites_but_no_type),
        cmocka_unit_test(a_lock_is_charged_to_the_method_that_took_it),
        cmocka_unit_test(what_a_log_lacks_is_named_with_the_option_that_records_it),
        cmocka_unit_test(wrong_options_are_refused_before_a_log_is_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
