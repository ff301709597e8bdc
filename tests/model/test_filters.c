/* A pipeline's filters choose what its emitters are told. */
#include "tests/model/story.h"
#include "tests/support/check.h"

/* Main:   App:Main 0-100, which calls Lib:Sort 10-70, which allocates at 20 and calls
 *         App:Less 30-50.
 * Worker: Lib:Sort 200-240, in which it is sampled at 220. */
static GBytes *
two_threads(void)
{
    g_autoptr(log_writer) w = log_writer_new(17, 8);
    log_thread_begin(w, 0x7000, "Main");
    log_assembly(w, "library");
    log_type(w, "Lib");
    log_assembly(w, "program");
    log_type(w, "App");
    log_enter(w, "App:Main ()");
    log_at(w, 10);
    log_enter(w, "Lib:Sort ()");
    log_at(w, 20);
    log_new(w, "App", 0x1000, 16);
    log_at(w, 30);
    log_call(w, "App:Less ()", 20);
    log_at(w, 70);
    log_leave(w, "Lib:Sort ()");
    log_at(w, 100);
    log_leave(w, "App:Main ()");
    log_thread_end(w);

    log_at(w, 200);
    log_thread_begin(w, 0x8000, "Worker 1");
    log_enter(w, "Lib:Sort ()");
    log_at(w, 220);
    log_backtrace(w, "Lib:Sort ()", NULL);
    log_sample(w, 0x8000, log_method(w, "Lib:Sort ()") + LOG_CODE_DISTANCE);
    log_at(w, 240);
    log_leave(w, "Lib:Sort ()");
    log_thread_end(w);
    return g_bytes_ref(log_finish(w));
}

#define WORKER_STORY                                                                               \
    "2 200 enter Lib:Sort ()\n"                                                                    \
    "2 220 sample Lib:Sort ()\n"                                                                   \
    "2 240 leave Lib:Sort () 40\n"

static test_run *
run_filtered(const char *const *filters)
{
    g_autoptr(GBytes) log = two_threads();
    return RUN(log, .emitter = &story_emitter, .filters = filters);
}

/* The profile is also made alone, as it then needs no time order. */
static void
assert_filtered(const char *const *filters, const char *story, uint64_t time)
{
    g_autoptr(test_run) run = run_filtered(filters);
    assert_ran(run);
    assert_string_equal(run->text, story);
    assert_int_equal(run->summary->calls, 4);

    g_autoptr(test_run) alone = RUN(run->input, .needs = MPROF_NEED_PROFILE, .filters = filters);
    assert_ran(alone);
    assert_int_equal(mprof_profile_costs(alone->profile, MPROF_METRIC_TIME)->sum, time);
}

static void
thread_is_chosen_by_number_name_or_glob(void **state G_GNUC_UNUSED)
{
    assert_filtered(OPTIONS("thread=2"), WORKER_STORY, 40);
    assert_filtered(OPTIONS("thread=Worker 1"), WORKER_STORY, 40);
    assert_filtered(OPTIONS("thread=W?rk*"), WORKER_STORY, 40);

    g_autoptr(test_run) all = run_filtered(NULL);
    assert_filtered(OPTIONS("thread=Main", "thread=2"), all->text, 140);
}

static void
calls_are_clipped_to_the_window(void **state G_GNUC_UNUSED)
{
    assert_filtered(OPTIONS("from=40ns", "to=80ns"),
                    "1 40 enter App:Main ()\n"
                    "1 40 enter App:Main ();Lib:Sort ()\n"
                    "1 40 enter App:Main ();Lib:Sort ();App:Less ()\n"
                    "1 50 leave App:Main ();Lib:Sort ();App:Less () 10\n"
                    "1 70 leave App:Main ();Lib:Sort () 30\n"
                    "1 80 leave App:Main () 40\n",
                    40);
    assert_filtered(OPTIONS("from=150ns"), WORKER_STORY, 40);
}

static void
call_that_spans_the_whole_window_fills_it(void **state G_GNUC_UNUSED)
{
    assert_filtered(OPTIONS("from=75ns", "to=95ns"),
                    "1 75 enter App:Main ()\n"
                    "1 95 leave App:Main () 20\n",
                    20);
}

static void
hidden_frame_gives_its_cost_and_its_callees_to_its_caller(void **state G_GNUC_UNUSED)
{
    const char *without_lib = "1 0 enter App:Main ()\n"
                              "1 20 new App:Main () App\n"
                              "1 30 enter App:Main ();App:Less ()\n"
                              "1 50 leave App:Main ();App:Less () 20\n"
                              "1 100 leave App:Main () 100\n";
    assert_filtered(OPTIONS("thread=1", "exclude=Lib:*"), without_lib, 100);
    assert_filtered(OPTIONS("thread=1", "exclude=library"), without_lib, 100);
    assert_filtered(OPTIONS("thread=1", "include=prog*"), without_lib, 100);
    assert_filtered(OPTIONS("thread=1", "include=*Main*", "include=*Less*"), without_lib, 100);
    assert_filtered(OPTIONS("thread=1", "include=*", "exclude=*Sort*"), without_lib, 100);
}

static void
frames_past_the_depth_are_hidden(void **state G_GNUC_UNUSED)
{
    assert_filtered(OPTIONS("max-depth=1"),
                    "1 0 enter App:Main ()\n"
                    "1 20 new App:Main () App\n"
                    "1 100 leave App:Main () 100\n" WORKER_STORY,
                    140);
}

static void
depth_counts_only_the_frames_that_are_shown(void **state G_GNUC_UNUSED)
{
    g_autoptr(test_run) run = run_filtered(OPTIONS("max-depth=2", "exclude=Lib:*"));
    assert_contains(run->text, "1 30 enter App:Main ();App:Less ()\n");
}

static void
assert_refused(const char *const *filters, mprof_status status, const char *message_part)
{
    g_autoptr(test_run) run = run_filtered(filters);
    assert_failed(run, status, message_part);
}

static void
filter_that_matches_nothing_lists_what_there_is(void **state G_GNUC_UNUSED)
{
    assert_refused(OPTIONS("thread=9"), MPROF_ERROR_NO_DATA, "Worker 1");
    assert_refused(OPTIONS("thread=1", "thread=Nobody"), MPROF_ERROR_NO_DATA, "Nobody");
    assert_refused(OPTIONS("include=Nothing*"), MPROF_ERROR_NO_DATA, "library");
    assert_refused(OPTIONS("exclude=Nothing*"), MPROF_ERROR_NO_DATA, "Nothing*");
    assert_refused(OPTIONS("from=1s"), MPROF_ERROR_NO_DATA, "240 ns");
}

static void
wrong_filter_is_named(void **state G_GNUC_UNUSED)
{
    assert_refused(OPTIONS("colour=red"), MPROF_ERROR_OPTION, "colour");
    assert_refused(OPTIONS("from=soon"), MPROF_ERROR_OPTION, "soon");
    assert_refused(OPTIONS("from=2s", "to=1s"), MPROF_ERROR_OPTION, "from");
    assert_refused(OPTIONS("max-depth=0"), MPROF_ERROR_OPTION, "max-depth");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(thread_is_chosen_by_number_name_or_glob),
        cmocka_unit_test(calls_are_clipped_to_the_window),
        cmocka_unit_test(call_that_spans_the_whole_window_fills_it),
        cmocka_unit_test(hidden_frame_gives_its_cost_and_its_callees_to_its_caller),
        cmocka_unit_test(frames_past_the_depth_are_hidden),
        cmocka_unit_test(depth_counts_only_the_frames_that_are_shown),
        cmocka_unit_test(filter_that_matches_nothing_lists_what_there_is),
        cmocka_unit_test(wrong_filter_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
