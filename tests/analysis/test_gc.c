#include "tests/analysis/answers.h"

enum { NURSERY = 0x10000000, OLD = 0x20000000, WORKER = 0x8000, FINALIZER = 0x9000 };

static log_writer *
program(unsigned version)
{
    log_writer *w = log_writer_new(version, 8);
    log_thread_begin(w, LOG_MAIN_THREAD, "Main");
    return w;
}

/* As Mono 6 logs it. The profiler spends 7 ns on flushing, and then walks the heap if asked. */
static void
begin_pause(log_writer *w, unsigned generation, bool has_shot)
{
    log_gc(w, MPROF_GC_PRE_STOP_WORLD, generation);
    log_gc(w, MPROF_GC_POST_STOP_WORLD, generation);
    log_flush_all(w);
    log_wait(w, 7);
    log_sync_point(w, MPROF_SYNC_WORLD_STOP);
    if (has_shot)
        log_heap_start(w);
    log_gc(w, MPROF_GC_START, generation);
}

static void
end_pause(log_writer *w, unsigned generation, int64_t duration, int64_t walk)
{
    log_wait(w, duration);
    log_gc(w, MPROF_GC_END, generation);
    log_gc(w, MPROF_GC_PRE_START_WORLD, generation);
    log_wait(w, walk);
    if (walk)
        log_heap_end(w);
    log_sync_point(w, MPROF_SYNC_WORLD_START);
    log_flush_all(w);
    log_gc(w, MPROF_GC_POST_START_WORLD, generation);
}

static void
collect(log_writer *w, unsigned generation, int64_t duration, int64_t walk)
{
    begin_pause(w, generation, walk);
    end_pause(w, generation, duration, walk);
}

static void
force(log_writer *w, const char *caller, int64_t duration)
{
    log_enter(w, caller);
    log_enter(w, "System.GC:Collect ()");
    collect(w, 1, duration, 0);
    log_leave(w, "System.GC:Collect ()");
    log_leave(w, caller);
}

static void
percentiles_are_those_of_each_generation(G_GNUC_UNUSED void **state)
{
    g_autoptr(log_writer) w = program(17);
    for (int i = 0; i < 100; i++) {
        log_wait(w, 1000);
        collect(w, 0, (i * 37 % 100 + 1) * 10, 0);
    }
    collect(w, 1, 49500, 0);
    g_autoptr(answer) a = ask(log_finish(w), "gc", NULL);
    const char *keys = "pauses total_ns share median_ns p95_ns p99_ns longest_ns";
    assert_outline(a, "minor", keys,
                   "Minor collections | 100 | 50500 | 252500 | 500 | 950 | 990 | 1000\n");
    assert_outline(a, "major", keys,
                   "Major collections | 1 | 49500 | 247500 | 49500 | 49500 | 49500 | 49500\n");
}

static void
heap_shots_and_their_collections_are_set_apart(G_GNUC_UNUSED void **state)
{
    g_autoptr(log_writer) w = program(17);
    collect(w, 1, 100, 5000);
    log_thread_begin(w, FINALIZER, "Finalizer");
    log_wait(w, 300);
    collect(w, 1, 200, 6000);
    g_autoptr(answer) a = ask(log_finish(w), "gc", NULL);
    assert_outline(a, "major", "pauses total_ns share", "Major collections | 1 | 100 | 250000\n");
    assert_int_equal(number_in(a, row_named(a, "Set apart: the"), "total_ns"), 5007 + 6207);
}

static void
forced_pauses_go_to_their_caller_under_any_filter(G_GNUC_UNUSED void **state)
{
    g_autoptr(log_writer) w = program(17);
    force(w, "App:Trim ()", 10);
    force(w, "App:Tidy ()", 100);
    force(w, "App:Tidy ()", 200);
    log_enter(w, "App:Bystander ()");
    collect(w, 1, 50, 0);
    log_leave(w, "App:Bystander ()");
    GBytes *log = log_finish(w);
    g_autoptr(answer) a = ask(log, "gc", NULL);
    assert_outline(a, "forced_by", "pauses total_ns", "App.Tidy | 2 | 300\nApp.Trim | 1 | 10\n");
    assert_string_equal(text_in(a, &a->table->rows[0], "method"), "App:Tidy ()");
    g_autoptr(answer) own = ask_filtered(log, OPTIONS("include=App:*"), "gc", NULL);
    assert_outline(own, "forced_by", "pauses total_ns", "App.Tidy | 2 | 300\nApp.Trim | 1 | 10\n");
}

static void
a_late_sample_tells_who_forced_a_pause(G_GNUC_UNUSED void **state)
{
    g_autoptr(log_writer) w = program(17);
    collect(w, 1, 100, 0);
    log_wait(w, 100);
    collect(w, 1, 30, 0);
    log_thread(w, WORKER);
    log_at(w, 50);
    log_backtrace(w, "App:Tidy ()", "System.GC:Collect ()", NULL);
    log_sample(w, LOG_MAIN_THREAD, 0x10);
    g_autoptr(answer) a = ask(log_finish(w), "gc", NULL);
    assert_outline(a, "forced_by", "pauses total_ns", "App.Tidy | 1 | 100\n");
}

/* App.Tidy forces all five, and a sample falls in the first. */
static void
pauses_that_samples_miss_are_not_blamed_on_allocation(G_GNUC_UNUSED void **state)
{
    g_autoptr(log_writer) w = program(17);
    log_new(w, "System.Byte[]", OLD, 1000000);
    for (int i = 0; i < 5; i++)
        collect(w, 1, 100, 0);
    log_thread(w, WORKER);
    log_at(w, 50);
    log_backtrace(w, "App:Tidy ()", "System.GC:Collect ()", NULL);
    log_sample(w, LOG_MAIN_THREAD, 0x10);
    g_autoptr(answer) a = ask(log_finish(w), "gc", NULL);
    assert_outline(a, "cause", "", "");
    assert_outline(a, "forced", "pauses", "Of those, forced by GC.Collect, at least | 1\n");
}

static void
a_log_that_ends_before_a_collection_is_not_sent_to_be_recorded_again(G_GNUC_UNUSED void **state)
{
    for (const char *const *options = OPTIONS("log:calls,gc", "log:alloc"); *options; options++) {
        g_autoptr(log_writer) w = program(17);
        w->options = *options;
        log_call(w, "App:Main ()", 100);
        g_autoptr(answer) a = ask(log_finish(w), "gc", NULL);
        assert_contains(a->error.message, "ends before the first");
    }
}

static void
a_window_takes_whole_the_pauses_that_begin_in_it(G_GNUC_UNUSED void **state)
{
    g_autoptr(log_writer) w = program(17);
    for (int i = 1; i <= 4; i++) {
        log_at(w, i * 1000);
        collect(w, 0, i * 100, 0);
    }
    g_autoptr(answer) a =
        ask_filtered(log_finish(w), OPTIONS("from=1050ns", "to=3050ns"), "gc", NULL);
    assert_outline(a, "minor", "pauses total_ns start_ns", "Minor collections | 2 | 500 | 3000\n");
}

static void
make(log_writer *w, const char *method, const char *type, uint64_t address)
{
    log_wait(w, 1);
    log_backtrace(w, method, "System.Activator:CreateInstance ()", NULL);
    log_new(w, type, address, 32);
}

static void
an_object_survives_once_as_what_was_last_at_its_address(G_GNUC_UNUSED void **state)
{
    for (unsigned version = 13; version <= 17; version += 4) {
        g_autoptr(log_writer) w = program(version);
        make(w, "App:Early ()", "Dies", NURSERY);
        make(w, "App:Early ()", "Dies", NURSERY + 32);
        collect(w, 0, 10, 0);
        log_thread_begin(w, WORKER, "Worker");
        make(w, "App:Late ()", "Lives", NURSERY);
        log_thread(w, LOG_MAIN_THREAD);
        log_wait(w, 1);
        begin_pause(w, 0, false);
        log_move(w, NURSERY, OLD);
        log_move(w, NURSERY + 32, OLD + 32); /* its allocation was not logged */
        end_pause(w, 0, 10, 0);
        begin_pause(w, 1, false);
        log_move(w, OLD, OLD + 64);
        end_pause(w, 1, 10, 0);
        GBytes *log = log_finish(w);
        g_autoptr(answer) a = ask(log, "gc", NULL);
        assert_outline(a, "survivor", "objects bytes", "Lives from App.Late | 1 | 32\n");
        assert_int_equal(number_in(a, row_named(a, "Survived"), "survival"), 333333);
        g_autoptr(answer) of_main = ask_filtered(log, OPTIONS("thread=Main"), "gc", NULL);
        assert_outline(of_main, "survivor", "objects", "");
    }
}

/* Allocates that many kilobytes from the nursery's start, with a gap after each object. */
static void
fill(log_writer *w, const char *method, unsigned kilobytes, unsigned gap)
{
    for (uint64_t i = 0; i < kilobytes / 4; i++) {
        log_wait(w, 1);
        log_backtrace(w, method, NULL);
        log_new(w, "System.Byte[]", NURSERY + i * (4096 + gap), 4096);
    }
}

/* One object survives, as some always do. */
static void
collect_moving(log_writer *w, unsigned generation, int64_t duration)
{
    begin_pause(w, generation, false);
    log_move(w, NURSERY, OLD);
    end_pause(w, generation, duration, 0);
}

static answer *
ask_after_fills(unsigned generation, unsigned kilobytes, unsigned gap)
{
    g_autoptr(log_writer) w = program(17);
    for (int i = 0; i < 3; i++) {
        fill(w, "App:Chatter ()", kilobytes, gap);
        collect_moving(w, generation, 100);
    }
    return ask(log_finish(w), "gc", NULL);
}

#define CHATTER "Main cause: allocation, most of all Byte[] from App.Chatter"

static void
allocation_is_blamed_only_where_it_filled_the_nursery(G_GNUC_UNUSED void **state)
{
    static const char forced[] = "Main cause: collections likely forced by GC.Collect\n";
    static const struct {
        unsigned generation, kilobytes, gap;
        const char *cause;
    } cases[] = {
        {0, 4096, 0, CHATTER "\n"},   {0, 512, 0, CHATTER "\n"}, /* a phone's nursery */
        {0, 232, 4096, CHATTER "\n"},                            /* and half of it is pinned */
        {0, 200, 0, forced},          {1, 3000, 0, forced},
        {0, 200, 50000, ""}, /* they went to the old generation */
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(answer) a =
            ask_after_fills(cases[i].generation, cases[i].kilobytes, cases[i].gap);
        assert_outline(a, "cause", "", cases[i].cause);
    }
}

static void
a_filter_does_not_shift_the_blame_to_a_bystander(G_GNUC_UNUSED void **state)
{
    g_autoptr(log_writer) w = program(17);
    log_thread_begin(w, WORKER, "Worker");
    fill(w, "App:Chatter ()", 504, 0);
    log_thread(w, LOG_MAIN_THREAD);
    fill(w, "App:Bystander ()", 8, 0);
    collect_moving(w, 0, 300);
    GBytes *log = log_finish(w);
    g_autoptr(answer) a = ask(log, "gc", NULL);
    assert_outline(a, "cause", "total_ns", CHATTER " | 300\n");
    g_autoptr(answer) of_main = ask_filtered(log, OPTIONS("thread=Main"), "gc", NULL);
    assert_outline(of_main, "cause", "method",
                   "Main cause: allocation, mostly outside the filters\n");
}

static void
large_objects_are_blamed_for_both_pauses_of_a_major_collection(G_GNUC_UNUSED void **state)
{
    g_autoptr(log_writer) w = program(17);
    fill(w, "App:Chatter ()", 4096, 0);
    collect_moving(w, 0, 400);
    log_backtrace(w, "App:Screenshot ()", NULL);
    log_new(w, "System.Byte[]", OLD, 20 << 20);
    for (int is_end = 0; is_end <= 1; is_end++) {
        log_wait(w, 1000);
        log_gc(w, MPROF_GC_PRE_STOP_WORLD, 1);
        log_gc(w, MPROF_GC_POST_STOP_WORLD, 1);
        log_gc(w, is_end ? MPROF_GC_END : MPROF_GC_START, 1);
        log_wait(w, 300);
        log_gc(w, MPROF_GC_PRE_START_WORLD, 1);
        log_gc(w, MPROF_GC_POST_START_WORLD, 1);
    }
    g_autoptr(answer) a = ask(log_finish(w), "gc", NULL);
    assert_outline(a, "cause", "pauses total_ns",
                   "Main cause: large objects, most of all Byte[] from App.Screenshot | 2 | 600\n"
                   "Also: allocation, most of all Byte[] from App.Chatter | 1 | 400\n");
}

static void
a_loop_that_would_fill_a_smaller_nursery_still_seems_forced(G_GNUC_UNUSED void **state)
{
    g_autoptr(log_writer) w = program(17);
    fill(w, "App:Load ()", 4096, 0);
    collect_moving(w, 0, 1);
    for (int i = 0; i < 3; i++) {
        log_new(w, "System.Byte[]", OLD, 1200000);
        fill(w, "App:Resize ()", 1000, 0);
        collect_moving(w, 1, 100);
    }
    g_autoptr(answer) a = ask(log_finish(w), "gc", NULL);
    assert_outline(a, "cause", "pauses",
                   "Main cause: collections likely forced by GC.Collect | 3\n");
}

static void
without_a_nursery_large_objects_count_as_any_allocation(G_GNUC_UNUSED void **state)
{
    g_autoptr(log_writer) w = program(17);
    fill(w, "App:Chatter ()", 200, 0);
    log_backtrace(w, "App:Screenshot ()", NULL);
    log_new(w, "System.Byte[]", OLD, 4 << 20);
    collect(w, 0, 100, 0);
    g_autoptr(answer) a = ask(log_finish(w), "gc", NULL);
    assert_outline(a, "cause", "",
                   "Main cause: allocation, most of all Byte[] from App.Screenshot\n");
}

static void
a_gate_refuses_logs_of_which_one_has_calls(G_GNUC_UNUSED void **state)
{
    g_autoptr(log_writer) first = program(17), second = program(17);
    collect(first, 1, 100, 0);
    force(second, "App:Tidy ()", 100);
    g_autoptr(answer) a =
        ask_diff(log_finish(first), log_finish(second), OPTIONS("by=gc", "fail-over=10%"));
    assert_contains(a->error.message, "only one of these logs calls");
}

static answer *
compare(int64_t before, int64_t after, int64_t walk_after)
{
    g_autoptr(log_writer) first = program(17), second = program(17);
    collect(first, 1, before, 0);
    collect(second, 1, after, walk_after);
    return ask_diff(log_finish(first), log_finish(second), OPTIONS("by=gc", "fail-over=10%"));
}

static void
diff_gates_on_the_programs_part_of_the_pauses(G_GNUC_UNUSED void **state)
{
    g_autoptr(answer) within = compare(1000, 1100, 9000), over = compare(1000, 1101, 0);
    assert_false(within->table->over_threshold);
    assert_true(over->table->over_threshold);
    assert_outline(over, "total", "before_ns after_ns after_count over_threshold",
                   "Pauses for collections | 1000 | 1101 | 1 | 1\n");
}

static void
a_log_without_collections_gets_the_command_to_record_them(G_GNUC_UNUSED void **state)
{
    g_autoptr(log_writer) w = program(17);
    w->options = "log:calls,alloc,nogc";
    log_call(w, "App:Main ()", 10);
    GBytes *log = log_finish(w);
    g_autoptr(answer) a = ask(log, "gc", NULL), gate = ask_diff(log, log, OPTIONS("by=gc"));
    assert_int_equal(a->status, MPROF_ERROR_NO_DATA);
    assert_contains(a->error.message, "record --for cpu");
    assert_int_equal(gate->status, MPROF_ERROR_NO_DATA);
}

/* The times from each start to its end in the log's dump, less its flushes and its walks. */
static void
boehms_pauses_run_from_a_collections_start_to_its_end(G_GNUC_UNUSED void **state)
{
    g_autoptr(answer) a = ask_real("boehm-6.12", "gc", NULL);
    assert_outline(a, "minor", "pauses total_ns", "Minor collections | 6 | 4571099\n");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(boehms_pauses_run_from_a_collections_start_to_its_end),
        cmocka_unit_test(percentiles_are_those_of_each_generation),
        cmocka_unit_test(heap_shots_and_their_collections_are_set_apart),
        cmocka_unit_test(forced_pauses_go_to_their_caller_under_any_filter),
        cmocka_unit_test(a_late_sample_tells_who_forced_a_pause),
        cmocka_unit_test(pauses_that_samples_miss_are_not_blamed_on_allocation),
        cmocka_unit_test(a_log_that_ends_before_a_collection_is_not_sent_to_be_recorded_again),
        cmocka_unit_test(a_window_takes_whole_the_pauses_that_begin_in_it),
        cmocka_unit_test(an_object_survives_once_as_what_was_last_at_its_address),
        cmocka_unit_test(allocation_is_blamed_only_where_it_filled_the_nursery),
        cmocka_unit_test(a_filter_does_not_shift_the_blame_to_a_bystander),
        cmocka_unit_test(large_objects_are_blamed_for_both_pauses_of_a_major_collection),
        cmocka_unit_test(a_loop_that_would_fill_a_smaller_nursery_still_seems_forced),
        cmocka_unit_test(without_a_nursery_large_objects_count_as_any_allocation),
        cmocka_unit_test(a_gate_refuses_logs_of_which_one_has_calls),
        cmocka_unit_test(diff_gates_on_the_programs_part_of_the_pauses),
        cmocka_unit_test(a_log_without_collections_gets_the_command_to_record_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
