/* The order of events among threads, and the lives of threads. */
#include "tests/model/versions.h"
#include "tests/support/crafted_logs.h"

enum { FIRST = 0x7000, SECOND = 0x8000, SAMPLER = 0x9000 };

static void
enter_at(log_writer *w, uint64_t thread, int64_t time, const char *method)
{
    log_thread(w, thread);
    log_at(w, time);
    log_enter(w, method);
}

static void
sample_at(log_writer *w, uint64_t thread, int64_t time)
{
    log_thread(w, SAMPLER);
    log_at(w, time);
    log_backtrace(w, "A", NULL);
    log_sample(w, thread, log_method(w, "A") + LOG_CODE_DISTANCE);
}

static const mprof_thread *
numbered(const test_run *run, uint32_t number)
{
    for (uint32_t id = 1; id <= run->summary->threads; id++) {
        if (mprof_log_thread(run->log, id)->number == number)
            return mprof_log_thread(run->log, id);
    }
    fail_msg("no thread has the number %u", (unsigned)number);
    return mprof_log_thread(run->log, 0);
}

static void
file_order_follows_buffers_and_time_order_merges_them(log_writer *w)
{
    enter_at(w, FIRST, 0, "A");
    enter_at(w, SECOND, 10, "B");
    enter_at(w, FIRST, 20, "C");
    enter_at(w, SECOND, 30, "D");

    g_autoptr(test_run) by_file = read_story(log_finish(w), NULL);
    g_autoptr(test_run) by_time = read_story(log_finish(w), OPTIONS("order=time"));
    assert_string_equal(by_file->text, "1 0 enter A\n1 20 enter C\n2 10 enter B\n2 30 enter D\n");
    assert_string_equal(by_time->text, "1 0 enter A\n2 10 enter B\n1 20 enter C\n2 30 enter D\n");
}

static void
threads_are_numbered_by_starting_time(log_writer *w)
{
    enter_at(w, SECOND, 0, "A");
    log_thread_event(w, LOG_NAME, SECOND, "Early");
    enter_at(w, FIRST, 10, "A");
    log_flush(w);

    g_autoptr(test_run) run = read_through(log_finish(w), NULL);
    assert_string_equal(numbered(run, 1)->name, "Early");
    assert_int_equal(numbered(run, 1)->system_id, SECOND);
    assert_null(numbered(run, 2)->name);
    assert_int_equal(numbered(run, 2)->first_time - numbered(run, 1)->first_time, 10);
}

static void
time_order_holds_however_the_buffers_are_flushed(log_writer *w)
{
    enum { EVENTS = 5000 };
    g_autoptr(GRand) random = g_rand_new_with_seed(w->version * w->pointer_size);
    w->tick = 3;
    for (unsigned i = 0; i < EVENTS; i++) {
        if (g_rand_int_range(random, 0, 4) == 0)
            log_thread(w, FIRST + (unsigned)g_rand_int_range(random, 0, 20));
        log_gc_resize(w, i);
        /* Some threads flush often, and others only at the end. */
        if ((uint64_t)g_rand_int_range(random, 0, 100) < w->thread % 10)
            log_flush(w);
    }
    for (unsigned i = 0; i < EVENTS; i++) {
        const mprof_event *event =
            i == 0 ? read_back(w, MPROF_EVENT_GC_RESIZE) : read_next(MPROF_EVENT_GC_RESIZE);
        assert_int_equal(event->gc_resize.bytes, i);
    }
}

static void
late_event_of_a_thread_does_not_hold_back_its_others(log_writer *w)
{
    enter_at(w, FIRST, 0, "A");
    enter_at(w, SECOND, 100, "A");
    log_at(w, 5);
    log_jit(w, 0x5000, 0, 0, "Stamped earlier");
    enter_at(w, SECOND, 300, "A");
    enter_at(w, FIRST, 200, "A");

    g_autoptr(test_run) run = read_story(log_finish(w), OPTIONS("order=time"));
    assert_string_equal(run->text, "1 0 enter A\n2 100 enter A\n1 200 enter A\n2 300 enter A\n");
}

static void
live(log_writer *w, int64_t start, const char *name)
{
    log_at(w, start);
    log_thread_begin(w, FIRST, name);
    log_wait(w, 100);
    log_thread_end(w);
}

static void
reused_id_is_a_new_thread(log_writer *w)
{
    live(w, 0, "One");
    live(w, 200, "Two");

    g_autoptr(test_run) run = read_through(log_finish(w), NULL);
    assert_int_equal(run->summary->threads, 2);
    assert_string_equal(numbered(run, 1)->name, "One");
    assert_int_equal(numbered(run, 1)->last_time, 100);
    assert_string_equal(numbered(run, 2)->name, "Two");
    assert_int_equal(numbered(run, 2)->first_time, 200);
    assert_int_equal(run->summary->clean_shutdown, 1);
}

static void
events_just_before_a_start_belong_to_the_new_thread(log_writer *w)
{
    live(w, 0, "One");
    log_at(w, 190);
    log_new(w, "T", 0x1000, 16);
    log_thread_event(w, LOG_NAME, FIRST, "Two");
    live(w, 200, NULL);

    g_autoptr(test_run) run = read_story(log_finish(w), NULL);
    assert_int_equal(run->summary->threads, 2);
    assert_string_equal(run->text, "2 190 new T\n");
    assert_string_equal(numbered(run, 2)->name, "Two");
}

static void
thread_may_be_named_by_another(log_writer *w)
{
    log_thread_begin(w, FIRST, "Main");
    log_at(w, 10);
    log_thread_begin(w, SECOND, NULL);
    log_thread(w, FIRST);
    log_at(w, 20);
    log_thread_event(w, LOG_NAME, SECOND, "Worker");
    enter_at(w, SECOND, 30, "A");

    g_autoptr(test_run) run = read_through(log_finish(w), NULL);
    assert_int_equal(run->summary->threads, 2);
    assert_string_equal(numbered(run, 1)->name, "Main");
    assert_string_equal(numbered(run, 2)->name, "Worker");
    assert_int_equal(run->summary->clean_shutdown, 0);
}

static void
sample_finds_its_thread_by_id_and_time(log_writer *w)
{
    log_thread_begin(w, SAMPLER, "Profiler Sampler");
    log_method(w, "A");
    log_flush(w);
    live(w, 10, "One");
    live(w, 200, "Two");
    sample_at(w, FIRST, 50);
    sample_at(w, FIRST, 250);

    for (unsigned by_time = 0; by_time <= 1; by_time++) {
        g_autoptr(test_run) run =
            read_story(log_finish(w), OPTIONS("stacks", by_time ? "order=time" : "order=file"));
        assert_string_equal(run->text, "1 50 sample A\n2 250 sample A\n");
        assert_true(numbered(run, 3)->of_profiler);
        assert_false(numbered(run, 1)->of_profiler);
    }
}

static void
shot_on_shutdown_is_known_when_the_sampler_ends_after_it(log_writer *w)
{
    w->options = "log:heapshot,heapshot-on-shutdown";
    w->tick = 1000;
    log_thread_begin(w, SAMPLER, "Profiler Sampler");
    log_thread_begin(w, SECOND, "Profiler Writer");
    log_thread_begin(w, FIRST, "Main");
    for (int shot = 1; shot <= 3; shot++) {
        log_thread(w, FIRST);
        log_heap_start(w);
        log_heap_end(w);
        if (shot == 2) {
            log_thread(w, SAMPLER);
            log_thread_end(w);
            log_thread(w, SECOND);
            log_thread_end(w);
        }
    }
    log_thread_end(w);

    g_autoptr(test_run) run = read_through(log_finish(w), NULL);
    assert_int_equal(run->summary->heapshot_count, 3);
    for (size_t i = 0; i < 3; i++)
        assert_int_equal(run->summary->heapshots[i].at_shutdown, i > 0);
}

static void
sample_after_the_last_end_of_its_id_adds_no_thread(log_writer *w)
{
    log_thread_begin(w, FIRST, "One");
    log_method(w, "A");
    log_flush(w);
    sample_at(w, FIRST, 200);
    log_flush(w);
    log_thread(w, FIRST);
    log_at(w, 100);
    log_thread_end(w);

    g_autoptr(test_run) run = read_story(log_finish(w), OPTIONS("stacks", "order=time"));
    assert_string_equal(run->text, "1 200 sample A\n");
}

static void
ten_thousand_threads_keep_their_own_stacks(log_writer *w)
{
    craft_threads(w, 10000);
    g_autoptr(test_run) run =
        RUN(log_finish(w), .needs = MPROF_NEED_PROFILE | MPROF_NEED_TIME_ORDER);
    assert_int_equal(run->summary->threads, 10000);
    assert_int_equal(run->profile->path_count, 20000);
    assert_int_equal(mprof_profile_costs(run->profile, MPROF_METRIC_TIME)->sum, 10000 * 1000);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        IN_EVERY_VERSION(file_order_follows_buffers_and_time_order_merges_them),
        IN_EVERY_VERSION(threads_are_numbered_by_starting_time),
        IN_VERSIONS(time_order_holds_however_the_buffers_are_flushed, 12, 17),
        IN_EVERY_VERSION(late_event_of_a_thread_does_not_hold_back_its_others),
        IN_VERSIONS(reused_id_is_a_new_thread, 11, 17),
        IN_VERSIONS(events_just_before_a_start_belong_to_the_new_thread, 11, 17),
        IN_VERSIONS(thread_may_be_named_by_another, 11, 17),
        IN_VERSIONS(sample_finds_its_thread_by_id_and_time, 11, 17),
        IN_VERSIONS(sample_after_the_last_end_of_its_id_adds_no_thread, 11, 17),
        IN_VERSIONS(shot_on_shutdown_is_known_when_the_sampler_ends_after_it, 16, 17),
        IN_VERSIONS(ten_thousand_threads_keep_their_own_stacks, 17, 17),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
