/* The shadow stacks, and the paths that events get from them. */
#include "tests/model/versions.h"
#include "tests/support/crafted_logs.h"

#define INVOKE "(wrapper runtime-invoke) object:runtime_invoke_void (object,intptr)"
#define ALLOCATOR "(wrapper alloc) object:ProfilerAllocSmall (intptr,intptr)"
#define SLEEP "(wrapper managed-to-native) System.Threading.Thread:SleepInternal (int)"

/* Plays "A B b a": a capital enters that method, and a small letter leaves it, by exception after
 * a "!". Each step takes 10 ns. */
static void
play(log_writer *w, const char *steps)
{
    for (const char *step = steps; *step; step++) {
        const char name[] = {g_ascii_toupper(*step), '\0'};
        if (g_ascii_isupper(*step))
            log_enter(w, name);
        else if (g_ascii_islower(*step))
            (step > steps && step[-1] == '!' ? log_unwind : log_leave)(w, name);
        if (g_ascii_isalpha(*step))
            log_wait(w, 10);
    }
}

static void
assert_story(log_writer *w, const char *expected)
{
    g_autoptr(test_run) in_file_order = read_story(log_finish(w), OPTIONS("stacks"));
    g_autoptr(test_run) in_time_order = read_story(log_finish(w), OPTIONS("stacks", "order=time"));
    assert_string_equal(in_file_order->text, expected);
    assert_string_equal(in_time_order->text, expected);
}

static void
assert_repairs(log_writer *w, uint64_t stray_leaves, uint64_t lost_leaves, uint64_t still_open)
{
    g_autoptr(test_run) run = read_through(log_finish(w), OPTIONS("stacks"));
    assert_int_equal(run->summary->leaves_without_enter, stray_leaves);
    assert_int_equal(run->summary->enters_without_leave, lost_leaves);
    assert_int_equal(run->summary->frames_still_open, still_open);
    assert_true(run->summary->complete);
}

static void
calls_nest_and_last_until_their_leave(log_writer *w)
{
    play(w, "A B b B A a b a");
    assert_story(w, "1 0 enter A\n"
                    "1 10 enter A;B\n"
                    "1 20 leave A;B 10\n"
                    "1 30 enter A;B\n"
                    "1 40 enter A;B;A\n"
                    "1 50 leave A;B;A 10\n"
                    "1 60 leave A;B 30\n"
                    "1 70 leave A 70\n");
    assert_repairs(w, 0, 0, 0);
}

static void
exception_closes_every_frame_it_unwinds(log_writer *w)
{
    play(w, "A B C");
    log_throw(w, 0x1000);
    play(w, "!c !b a");
    assert_story(w, "1 0 enter A\n"
                    "1 10 enter A;B\n"
                    "1 20 enter A;B;C\n"
                    "1 30 throw A;B;C\n"
                    "1 30 leave A;B;C 10 unwound\n"
                    "1 40 leave A;B 30 unwound\n"
                    "1 50 leave A 50\n");
    assert_repairs(w, 0, 0, 0);
}

/* Mono logs these for precompiled frames, and for frames past its depth limit. */
static void
leave_without_an_enter_is_dropped_and_counted(log_writer *w)
{
    play(w, "x A !y z a a");
    assert_story(w, "1 10 enter A\n"
                    "1 40 leave A 30\n");
    assert_repairs(w, 4, 0, 0);
}

/* As when the depth limit is lowered in the middle of a call. */
static void
outer_leave_closes_the_frames_inside_it(log_writer *w)
{
    play(w, "A B C a");
    assert_story(w, "1 0 enter A\n"
                    "1 10 enter A;B\n"
                    "1 20 enter A;B;C\n"
                    "1 30 leave A;B;C 10 repaired\n"
                    "1 30 leave A;B 20 repaired\n"
                    "1 30 leave A 30\n");
    assert_repairs(w, 0, 2, 0);
}

static void
leave_closes_the_innermost_frame_of_its_method(log_writer *w)
{
    play(w, "A A B a a");
    assert_story(w, "1 0 enter A\n"
                    "1 10 enter A;A\n"
                    "1 20 enter A;A;B\n"
                    "1 30 leave A;A;B 10 repaired\n"
                    "1 30 leave A;A 20\n"
                    "1 40 leave A 40\n");
}

static void
open_frames_close_at_their_threads_last_moment(log_writer *w)
{
    play(w, "A B");
    log_gc_resize(w, 1);
    log_thread(w, LOG_MAIN_THREAD + 1);
    log_at(w, 9000);
    log_gc_resize(w, 1);
    assert_story(w, "1 0 enter A\n"
                    "1 10 enter A;B\n"
                    "1 20 leave A;B 10 open\n"
                    "1 20 leave A 20 open\n");
    assert_repairs(w, 0, 0, 2);
}

static void
next_thread_of_one_id_inherits_no_frames(log_writer *w)
{
    for (unsigned life = 0; life < 2; life++) {
        log_thread_begin(w, LOG_MAIN_THREAD, NULL);
        play(w, "A");
        log_thread_end(w);
        log_wait(w, 100);
    }
    assert_story(w, "1 0 enter A\n"
                    "1 10 leave A 10 open\n"
                    "2 110 enter A\n"
                    "2 120 leave A 10 open\n");
}

static void
clock_that_steps_back_gives_no_negative_duration(log_writer *w)
{
    play(w, "A B");
    log_at(w, 5);
    play(w, "b a");
    g_autoptr(test_run) run = RUN(log_finish(w), .needs = MPROF_NEED_PROFILE);
    assert_ran(run);
    const mprof_costs *time = mprof_profile_costs(run->profile, MPROF_METRIC_TIME);
    assert_int_equal(time->sum, 15);
    for (size_t i = 0; i < run->profile->path_count; i++)
        assert_in_range(time->self[run->profile->paths[i]], 0, 15);
}

static void
allocation_has_its_backtrace_or_else_the_open_calls(log_writer *w)
{
    log_new(w, "T", 0x1000, 16);
    play(w, "A");
    log_new(w, "T", 0x1010, 16);
    log_backtrace(w, "X", "Y", NULL);
    log_new(w, "T", 0x1020, 16);
    play(w, "a");
    assert_story(w, "1 0 new T\n"
                    "1 0 enter A\n"
                    "1 10 new A T\n"
                    "1 10 new X;Y T\n"
                    "1 10 leave A 10\n");
}

static void
runtime_wrappers_are_hidden_unless_asked_for(log_writer *w)
{
    log_enter(w, INVOKE);
    play(w, "A");
    log_enter(w, ALLOCATOR);
    log_new(w, "T", 0x1000, 16);
    log_leave(w, ALLOCATOR);
    play(w, "a");
    log_leave(w, INVOKE);
    log_backtrace(w, INVOKE, "B", ALLOCATOR, NULL);
    log_new(w, "T", 0x1010, 16);
    assert_story(w, "1 0 enter A\n"
                    "1 10 new A T\n"
                    "1 10 leave A 10\n"
                    "1 20 new B T\n");

    g_autoptr(test_run) run = read_story(log_finish(w), OPTIONS("stacks", "all-frames"));
    assert_contains(run->text, "1 10 new " INVOKE ";A;" ALLOCATOR " T\n");
    assert_contains(run->text, "1 20 new " INVOKE ";B;" ALLOCATOR " T\n");
}

static void
lock_is_waited_for_from_its_contention(log_writer *w)
{
    log_backtrace(w, "A", NULL);
    log_monitor(w, MPROF_MONITOR_CONTENTION, 0x1000);
    log_wait(w, 70);
    log_monitor(w, MPROF_MONITOR_ACQUIRED, 0x1000);
    log_monitor(w, MPROF_MONITOR_FAILED, 0x2000);

    g_autoptr(test_run) run = read_story(log_finish(w), OPTIONS("stacks"));
    assert_contains(run->text, "1 70 lock A 70\n");
    assert_contains(run->text, "1 70 lock -1\n");
}

static void
sleep_is_waiting_time(log_writer *w)
{
    play(w, "A");
    log_call(w, SLEEP, 500);
    play(w, "a");
    g_autoptr(test_run) run = RUN(log_finish(w), .needs = MPROF_NEED_PROFILE);
    assert_int_equal(mprof_profile_costs(run->profile, MPROF_METRIC_TIME)->sum, 510);
    assert_int_equal(mprof_profile_costs(run->profile, MPROF_METRIC_WAIT_TIME)->sum, 500);
}

static void
stack_can_be_a_million_deep(log_writer *w)
{
    enum { DEPTH = 1000000 };
    if (w->pointer_size == 4)
        return;
    craft_deep_stack(w, DEPTH);
    g_autoptr(test_run) run = RUN(log_finish(w), .needs = MPROF_NEED_PROFILE);
    assert_ran(run);
    assert_int_equal(mprof_log_path(run->log, run->profile->paths[DEPTH])->depth, DEPTH);
    assert_int_equal(mprof_profile_costs(run->profile, MPROF_METRIC_CALLS)->sum, DEPTH);
    const mprof_costs *bytes = mprof_profile_costs(run->profile, MPROF_METRIC_ALLOC_BYTES);
    assert_int_equal(bytes->self[run->profile->paths[DEPTH]], 32);
}

/* A search of the stack for each would take minutes. */
static void
stray_leaves_do_not_search_a_deep_stack(log_writer *w)
{
    enum { DEPTH = 400000 };
    if (w->pointer_size == 4)
        return;
    uint64_t deep = log_method(w, "A"), stray = log_method(w, "B");
    for (unsigned i = 0; i < 2 * DEPTH; i++)
        log_call_event(w, i < DEPTH ? LOG_ENTER : LOG_LEAVE, i < DEPTH ? deep : stray);
    assert_repairs(w, DEPTH, 0, DEPTH);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        IN_EVERY_VERSION(calls_nest_and_last_until_their_leave),
        IN_EVERY_VERSION(exception_closes_every_frame_it_unwinds),
        IN_EVERY_VERSION(leave_without_an_enter_is_dropped_and_counted),
        IN_EVERY_VERSION(outer_leave_closes_the_frames_inside_it),
        IN_EVERY_VERSION(leave_closes_the_innermost_frame_of_its_method),
        IN_EVERY_VERSION(open_frames_close_at_their_threads_last_moment),
        IN_VERSIONS(next_thread_of_one_id_inherits_no_frames, 11, 17),
        IN_EVERY_VERSION(clock_that_steps_back_gives_no_negative_duration),
        IN_EVERY_VERSION(allocation_has_its_backtrace_or_else_the_open_calls),
        IN_EVERY_VERSION(runtime_wrappers_are_hidden_unless_asked_for),
        IN_EVERY_VERSION(lock_is_waited_for_from_its_contention),
        IN_EVERY_VERSION(sleep_is_waiting_time),
        IN_VERSIONS(stack_can_be_a_million_deep, 17, 17),
        IN_VERSIONS(stray_leaves_do_not_search_a_deep_stack, 17, 17),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
