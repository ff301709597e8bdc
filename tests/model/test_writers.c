/* One program, logged as Linux, Windows and WebAssembly would, must give the same answers. */
#include "tests/model/feed.h"
#include "tests/support/check.h"
#include "tests/support/log_writer.h"
#include "tests/support/real_logs.h"
#include "tests/support/run.h"

#define SECOND INT64_C(1000000000)
#define TWO_TO_THE_64 18446744073709551616.0

enum { STEPS = 1500, DEEPEST = 12, MOST_THREADS = 3, CODE = 0xc000 };

typedef struct {
    guint32 seed;
    unsigned threads;
    int32_t shortest_step;
    int64_t longest_sleep;
    int64_t grain; /* of the clock */
} program;

static void
take_shot(log_writer *w, uint64_t objects)
{
    log_pause_begin(w, 1);
    log_heap_start(w);
    for (uint64_t i = 0; i < objects; i++)
        log_heap_object(w, log_type(w, "Kept"), 0x100000 + 32 * i, 32, 1, NULL, 0);
    log_heap_end(w);
    log_pause_end(w, 1);
}

/* As in Mono, all buffers are flushed before a long sleep ends. */
static GBytes *
run_program(log_writer *w, program p)
{
    static const char *const methods[] = {"A:One ()", "A:Two ()", "A:Three ()", "A:Four ()"};
    g_autoptr(GRand) random = g_rand_new_with_seed(p.seed);
    const char *open[MOST_THREADS][DEEPEST];
    size_t depths[MOST_THREADS] = {0};
    int64_t now = 0;
    w->buffer_limit = 200;
    log_thread_begin(w, LOG_MAIN_THREAD, "Main");
    log_enter(w, "A:Main ()");
    for (unsigned step = 0; step < STEPS; step++) {
        unsigned thread = step / 40 % p.threads;
        int choice = g_rand_int_range(random, 0, 100);
        now += g_rand_int_range(random, p.shortest_step, 20 * p.shortest_step);
        if (choice < 3) {
            log_flush_all(w);
            now += (int64_t)g_rand_double_range(random, 0, (double)p.longest_sleep);
        }
        log_at(w, now / p.grain * p.grain);
        log_thread(w, LOG_MAIN_THREAD + 0x100 * thread);
        if (step % 300 == 299)
            take_shot(w, step / 100);
        else if (choice < 20)
            log_new(w, "Made", 0x200000 + 32 * (uint64_t)step, 32);
        else if (depths[thread] && (choice < 60 || depths[thread] == DEEPEST))
            log_leave(w, open[thread][--depths[thread]]);
        else
            log_enter(w, open[thread][depths[thread]++] = methods[choice % 4]);
    }
    log_thread(w, LOG_MAIN_THREAD);
    if (w->pointer_size == 8)
        log_thread_end(w);
    return log_finish(w);
}

static GArray *
events_in_time_order(GBytes *log, const char *expected_warning)
{
    g_autoptr(test_run) run = open_log(log, OPTIONS("order=time", "stacks", "jobs=3"));
    GArray *events = g_array_new(FALSE, FALSE, sizeof(mprof_event));
    for (mprof_batch batch; mprof_reader_next(run->reader, &batch, NULL) == MPROF_OK;)
        g_array_append_vals(events, batch.events, (guint)batch.count);
    if (!expected_warning)
        assert_string_equal(run->warnings->str, "");
    else
        assert_contains(run->warnings->str, expected_warning);
    return events;
}

static void
assert_same_output(GBytes *expected, GBytes *log, const char *format, const char *option)
{
    g_autoptr(test_run) wanted = RUN(expected, .format = format, .options = OPTIONS(option));
    g_autoptr(GBytes) packed = gzip_bytes(log);
    g_autoptr(test_run) plain = RUN(log, .format = format, .options = OPTIONS(option));
    g_autoptr(test_run) unpacked = RUN(packed, .format = format, .options = OPTIONS(option));
    feed pipe = {.head = log, .piece = 1000};
    g_autoptr(test_run) piped = finish_run(
        open_feed(&pipe, NULL), &(run_request){.format = format, .options = OPTIONS(option)});
    assert_ran(wanted);
    assert_ran(piped);
    assert_string_equal(plain->text, wanted->text);
    assert_string_equal(unpacked->text, wanted->text);
    assert_string_equal(piped->text, wanted->text);
}

/* The log begins that share of a period after a wrap. */
static void
assert_wrapping_clock_reads_true(program p, uint64_t frequency, double phase, int64_t tolerance,
                                 const char *warning)
{
    g_autoptr(log_writer) linux_writer = log_writer_new(17, 8);
    g_autoptr(log_writer) windows = log_writer_new(17, 8);
    windows->frequency = frequency;
    windows->counter_start = (uint64_t)(TWO_TO_THE_64 / SECOND * (40.5 + phase));
    g_autoptr(GArray) expected = events_in_time_order(run_program(linux_writer, p), NULL);
    g_autoptr(GArray) events = events_in_time_order(run_program(windows, p), warning);
    assert_int_equal(events->len, expected->len);
    for (guint i = 0; i < events->len; i++) {
        const mprof_event *a = &g_array_index(events, mprof_event, i);
        const mprof_event *b = &g_array_index(expected, mprof_event, i);
        assert_int_equal(a->kind, b->kind);
        if (a->kind <= MPROF_EVENT_LEAVE)
            assert_true(ABS(a->call.duration - b->call.duration) <= 2 * tolerance);
        assert_true(ABS(a->time - b->time) <= tolerance);
    }
    assert_same_output(log_finish(linux_writer), log_finish(windows), "heapsnapshot", "heapshot=2");
}

static void
clock_reads_true_through_wraps_at_any_frequency(void **state G_GNUC_UNUSED)
{
    static const uint64_t frequencies[] = {10000000, 3579545, 14318180, 2441406, 24000000, 3312645};
    for (guint32 seed = 0; seed < 36; seed++) {
        uint64_t frequency = frequencies[seed % G_N_ELEMENTS(frequencies)];
        int64_t period = (int64_t)(TWO_TO_THE_64 / (double)frequency),
                tick = SECOND / (int64_t)frequency;
        /* About 45 sleeps: a few wraps, or a short run around one. */
        bool is_long = seed >= 12;
        program p = {seed, 1 + seed % MOST_THREADS, 2000, is_long ? period / 6 : SECOND / 10, 1};
        double phase =
            is_long ? (seed - 12) / 30.0 : -(double)(seed + 1) * SECOND / 10 / (double)period;
        assert_wrapping_clock_reads_true(p, frequency, phase, tick + 10, NULL);
    }
}

static void
clock_that_wraps_as_the_log_begins_or_passes_zero_reads_true(void **state G_GNUC_UNUSED)
{
    program p = {7, MOST_THREADS, 2000, SECOND / 2, 1};
    for (int ms = 1; ms < 9000; ms *= 3) {
        assert_wrapping_clock_reads_true(p, 10000000, -ms / 1844674.0, 110, NULL);
        assert_wrapping_clock_reads_true(p, 10000000, 0.5 - ms / 1844674.0, 110, NULL);
    }
}

/* Its period is 6 s, and whole nanoseconds hide its ticks. */
static void
period_of_a_very_fine_clock_is_an_estimate(void **state G_GNUC_UNUSED)
{
    program p = {3, 1, 1000000, 1, 1};
    assert_wrapping_clock_reads_true(p, 3000000000, -0.3, INT64_C(3) * 20 * p.shortest_step,
                                     "estimate");
}

static void
newest_buffer_first_gives_the_same_outputs(void **state G_GNUC_UNUSED)
{
    for (guint32 seed = 0; seed < 12; seed++) {
        program p = {seed, 1, 8000, SECOND, seed % 2 ? 100000 : 1};
        g_autoptr(log_writer) in_order = log_writer_new(17, 4);
        g_autoptr(log_writer) wasm = log_writer_new(17, 4);
        wasm->newest_first = true;
        run_program(in_order, p);
        run_program(wasm, p);
        assert_same_output(log_finish(in_order), log_finish(wasm), "offview", "time-unit=ns");
        assert_same_output(log_finish(in_order), log_finish(wasm), "clrprof", "heapshot=all");
        g_autoptr(test_run) run = RUN(log_finish(wasm), .needs = 0);
        assert_int_equal(run->summary->clean_shutdown, -1);
        assert_string_equal(run->warnings->str, "");
    }
}

/* A flush there writes each queued buffer's names first, under the one thread's id. */
static void
buffer_of_names_stays_before_the_older_buffer_that_uses_them(void **state G_GNUC_UNUSED)
{
    g_autoptr(log_writer) w = log_writer_new(17, 4);
    log_at(w, 900);
    log_jit(w, 0x100, CODE, 64, "Named");
    log_flush(w);
    log_at(w, 0);
    log_call_event(w, LOG_ENTER, 0x100);
    g_autoptr(test_run) run = open_log(log_finish(w), NULL);
    mprof_batch batch;
    assert_int_equal(mprof_reader_next(run->reader, &batch, NULL), MPROF_OK);
    assert_int_equal(batch.events[0].kind, MPROF_EVENT_JIT);
}

static void
any_other_step_back_in_time_is_damage(void **state G_GNUC_UNUSED)
{
    static const int64_t steps[] = {1, 2 * SECOND + 1, 5 * SECOND, 5100 * SECOND};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(steps); i++) {
        g_autoptr(log_writer) w = log_writer_new(17, 8);
        log_enter(w, "Outer");
        log_flush(w);
        log_wait(w, SECOND);
        log_call(w, "A", 2 * SECOND);
        if (i % 2)
            log_flush(w);
        log_wait(w, -steps[i / 2]);
        log_call(w, "A", 10);
        g_autoptr(test_run) run = RUN(log_finish(w), .format = "offview");
        assert_ran(run);
        assert_int_equal(find_damage(run->summary, "time_step")->count, 1);
        assert_true(run->summary->complete);
        assert_contains(run->text, "2\t2\tA");
        assert_contains(run->warnings->str, "time goes back");
    }
}

static GBytes *
write_calls(log_writer *w, bool names_come_late, bool reuses)
{
    static const char *const names[] = {
        "A:Main ()", "(wrapper alloc) object:AllocSmall (intptr)",
        "(wrapper managed-to-native) System.Threading.Thread:SleepInternal (int)", "A:Freed ()"};
    for (int round = 0; round < 2; round++) {
        bool names_now = round == names_come_late;
        log_thread(w, LOG_MAIN_THREAD + !names_now);
        log_at(w, 0);
        for (uint64_t i = 0; names_now && i < G_N_ELEMENTS(names); i++)
            log_jit(w, 0x100 * (i + 1), CODE + 64 * i, 64, names[i]);
        log_at(w, 200000);
        if (names_now && reuses)
            log_jit(w, 0x400, CODE + 1000, 64, "A:Later ()");
        log_at(w, 0);
        for (uint64_t i = 0; !names_now && i < 40; i++) {
            w->tick = 1000;
            for (uint64_t step = 0; step < 8; step++)
                log_call_event(w, step < 4 ? LOG_ENTER : LOG_LEAVE,
                               0x100 * (step < 4 ? 4 - step : step - 3));
        }
        w->tick = 0;
        log_flush(w);
        /* Keeps the two apart, as a long log would. */
        log_thread(w, LOG_MAIN_THREAD + 2);
        for (int i = 0; i < 300; i++)
            log_empty_buffer(w);
    }
    return log_finish(w);
}

static void
late_names_give_the_same_tree_from_any_input(void **state G_GNUC_UNUSED)
{
    for (int reuses = 0; reuses < 2; reuses++) {
        g_autoptr(log_writer) early = log_writer_new(17, 8);
        g_autoptr(log_writer) late = log_writer_new(17, 8);
        write_calls(early, false, reuses);
        write_calls(late, true, reuses);
        assert_same_output(log_finish(early), log_finish(late), "folded", "metric=time");
        assert_same_output(log_finish(early), log_finish(late), "folded", "metric=calls");
        assert_same_output(log_finish(early), log_finish(late), "folded", "metric=wait-time");
        g_autoptr(test_run) run =
            RUN(log_finish(late), .format = "folded", .options = OPTIONS("metric=calls"));
        assert_contains(run->text, reuses ? "A:Later () 15\n" : "A:Freed () 40\n");
    }
}

/* The events are those that Mono 5.14 and 6.12 log for such a program. */
static void
filter_that_declines_or_throws_is_no_catch(void **state G_GNUC_UNUSED)
{
    for (unsigned version = 16; version <= 17; version++) {
        g_autoptr(log_writer) w = log_writer_new(version, 8);
        static const char *const filters[] = {"Declines", "Accepts", "Recovers", "Throws"};
        static const char *const catchers[] = {"Main", "Accepts", "Recovers", "<unknown method>"};
        w->tick = 10;
        for (uint64_t i = 0; i < G_N_ELEMENTS(filters); i++) {
            uint64_t thrown = 0x1000 * (i + 1), method = log_method(w, filters[i]);
            bool throws_too = i >= 2, accepts = i == 1 || i == 2;
            log_backtrace(w, filters[i], NULL);
            log_throw(w, thrown);
            if (version == 17)
                log_clause(w, MPROF_CLAUSE_FILTER, 0, method, thrown);
            if (throws_too)
                log_throw(w, thrown + 0x100);
            if (throws_too || !accepts)
                log_clause(w, MPROF_CLAUSE_CATCH, 0, log_method(w, accepts ? "Inner" : "Main"),
                           thrown + (throws_too ? 0x100 : 0));
            if (accepts)
                log_clause(w, version == 17 ? MPROF_CLAUSE_CATCH : MPROF_CLAUSE_FILTER, 0, method,
                           thrown);
        }
        g_autoptr(test_run) run = RUN(log_finish(w), .needs = MPROF_NEED_TYPED_COSTS);
        size_t checked = 0;
        for (size_t cost = 0; cost < run->profile->typed_count; cost++) {
            const mprof_typed_cost *typed = &run->profile->typed[cost];
            g_autofree char *path = path_text(run->log, typed->path);
            for (size_t i = 0; i < G_N_ELEMENTS(filters); i++) {
                if (strcmp(path, filters[i]) != 0)
                    continue;
                assert_string_equal(mprof_log_method(run->log, typed->catcher)->name, catchers[i]);
                checked++;
            }
        }
        assert_int_equal(checked, G_N_ELEMENTS(filters));
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clock_reads_true_through_wraps_at_any_frequency),
        cmocka_unit_test(clock_that_wraps_as_the_log_begins_or_passes_zero_reads_true),
        cmocka_unit_test(period_of_a_very_fine_clock_is_an_estimate),
        cmocka_unit_test(newest_buffer_first_gives_the_same_outputs),
        cmocka_unit_test(buffer_of_names_stays_before_the_older_buffer_that_uses_them),
        cmocka_unit_test(any_other_step_back_in_time_is_damage),
        cmocka_unit_test(late_names_give_the_same_tree_from_any_input),
        cmocka_unit_test(filter_that_declines_or_throws_is_no_catch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
