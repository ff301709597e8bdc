/* Partial trees, built on several threads, against the shadow stacks alone. */
#include "lib/pipeline/reader.h"
#include "tests/support/check.h"
#include "tests/support/log_writer.h"
#include "tests/support/run.h"

enum { THREADS = 3, DEEPEST = 300, STEPS = 6000, REUSED = 0x777770 };

static const char *const methods[] = {
    "A:One ()", "A:Two ()", "A:Three ()", "(wrapper alloc) object:AllocSmall (intptr)",
    "(wrapper managed-to-native) System.Threading.Thread:SleepInternal (int)"};

typedef struct {
    const char *open[DEEPEST];
    size_t depth;
} program_stack;

static void
take_rare_step(log_writer *w, GRand *random, program_stack *stack)
{
    int choice = g_rand_int_range(random, 0, 200);
    if (choice < 60) {
        log_new(w, "A", 0x10000 + 32 * w->events, 32);
    } else if (choice < 80) {
        log_unwind(w,
                   stack->depth && choice % 2 ? stack->open[--stack->depth] : "A:NeverEntered ()");
    } else if (choice < 100) {
        stack->depth -= stack->depth != 0; /* without a leave */
    } else if (choice < 130) {
        log_monitor(w, choice % 2 ? MPROF_MONITOR_CONTENTION : MPROF_MONITOR_ACQUIRED, 0x10000);
    } else if (choice < 140) {
        log_throw(w, 0x10000);
    } else if (choice < 190) {
        if (choice < 143)
            log_jit(w, REUSED, 0, 0, choice % 2 ? "A:Freed ()" : "A:Later ()");
        log_call_event(w, LOG_ENTER, REUSED);
        log_wait(w, 70);
        log_call_event(w, LOG_LEAVE, REUSED);
    } else if (choice < 194) {
        log_thread_end(w);
        stack->depth = 0;
    } else if (choice == 194) {
        log_flush(w);
        log_junk(w, "junk", 4);
    } else if (choice == 195) {
        log_raw(w, "\xff", 1);
        log_flush(w);
    }
}

static GBytes *
write_log(log_writer *w, guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    program_stack stacks[THREADS] = {0};
    w->buffer_limit = seed % 3 ? 3000 : 100;
    for (unsigned i = 0; i < STEPS; i++) {
        program_stack *stack = &stacks[i / 170 % THREADS];
        int choice = g_rand_int_range(random, 0, 100);
        log_thread(w, LOG_MAIN_THREAD + 0x100 * (uint64_t)(stack - stacks));
        log_wait(w, g_rand_int_range(random, 0, 1 << g_rand_int_range(random, 1, 17)));
        if (seed % 5 == 4 && i == STEPS / 2)
            log_wait(w, -900000);
        if (choice < 5)
            take_rare_step(w, random, stack);
        else if (stack->depth && (choice < (seed % 2 ? 58 : 48) || stack->depth == DEEPEST))
            log_leave(w, stack->open[--stack->depth]);
        else
            log_enter(w,
                      stack->open[stack->depth++] = methods[choice % (int)G_N_ELEMENTS(methods)]);
    }
    return log_finish(w);
}

static test_run *
convert(GBytes *log, const run_request *request, size_t range_bytes)
{
    test_run *run = open_log(log, OPTIONS(range_bytes ? "jobs=3" : "jobs=1"));
    run->reader->sequence.range_bytes = range_bytes;
    return finish_run(run, request);
}

static void
partial_trees_give_the_same_outputs_and_repairs(void **state G_GNUC_UNUSED)
{
    static const size_t range_sizes[] = {1, 5000, USUAL_RANGE_BYTES}; /* from one buffer to all */
    const run_request requests[] = {
        {.format = "pprof"},
        {.format = "offview", .options = OPTIONS("time-unit=ns")},
        {.format = "pprof", .filters = OPTIONS("from=3ms", "to=9ms", "exclude=A:Two")},
        {.format = "clrprof"},
        {.format = "clrprof", .filters = OPTIONS("from=3ms", "max-depth=9")},
        {.format = "trace"},
        {.format = "html"},
        {.format = "html", .filters = OPTIONS("from=3ms", "to=9ms")}};
    for (guint32 seed = 0; seed < 20; seed++) {
        g_autoptr(log_writer) w = log_writer_new(17, seed % 4 ? 8 : 4);
        GBytes *log = write_log(w, seed);
        for (const run_request *r = requests; r < requests + G_N_ELEMENTS(requests); r++) {
            g_autoptr(test_run) serial = convert(log, r, 0);
            assert_ran(serial);
            assert_true(serial->summary->enters_without_leave > 0);
            for (size_t i = 0; i < G_N_ELEMENTS(range_sizes); i++) {
                g_autoptr(test_run) parallel = convert(log, r, range_sizes[i]);
                assert_ran(parallel);
                assert_int_equal(parallel->size, serial->size);
                assert_memory_equal(parallel->text, serial->text, serial->size);
                assert_int_equal(parallel->summary->leaves_without_enter,
                                 serial->summary->leaves_without_enter);
                assert_int_equal(parallel->summary->enters_without_leave,
                                 serial->summary->enters_without_leave);
                assert_int_equal(parallel->summary->frames_still_open,
                                 serial->summary->frames_still_open);
            }
        }
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(partial_trees_give_the_same_outputs_and_repairs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
