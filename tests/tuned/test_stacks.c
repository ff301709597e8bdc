/* The tuned loops of the shadow stacks against the plain code. */
#include "tests/support/check.h"
#include "tests/support/log_writer.h"
#include "tests/support/run.h"

enum { THREADS = 2, DEEPEST = 300 };

static const char *const methods[] = {
    "A:One ()", "A:Two ()", "A:Three ()", "(wrapper alloc) object:AllocSmall (intptr)",
    "(wrapper managed-to-native) System.Threading.Thread:SleepInternal (int)"};

typedef struct {
    const char *open[DEEPEST];
    size_t depth;
} program_stack;

static void
take_step(log_writer *w, GRand *random, program_stack *stack, int share_of_leaves)
{
    int choice = g_rand_int_range(random, 0, 100);
    const char *method = methods[g_rand_int_range(random, 0, G_N_ELEMENTS(methods))];
    log_wait(w, g_rand_int_range(random, 0, 40000));
    if (choice == 0)
        log_new(w, "A", 0x10000, 32);
    else if (choice == 1)
        log_unwind(w, "A:NeverEntered ()");
    else if (choice == 2 && stack->depth)
        stack->depth--; /* without a leave */
    else if (stack->depth && (choice < share_of_leaves || stack->depth == DEEPEST))
        log_leave(w, stack->open[--stack->depth]);
    else
        log_enter(w, stack->open[stack->depth++] = method);
}

/* One method address with two names turns the tuned loops off. */
static test_run *
convert(guint32 seed, const char *format, bool plainly)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(log_writer) w = log_writer_new(17, 8);
    program_stack stacks[THREADS] = {0};
    w->buffer_limit = 3000;
    log_jit(w, 0x777770, 0, 0, "A:Unused ()");
    log_jit(w, 0x777770, 0, 0, plainly ? "A:Others ()" : "A:Unused ()");
    for (unsigned i = 0; i < 12000; i++) {
        unsigned thread = i / 500 % THREADS;
        log_thread(w, LOG_MAIN_THREAD + 0x100 * thread);
        take_step(w, random, &stacks[thread], seed % 2 ? 55 : 45);
    }
    return RUN(log_finish(w), .format = format);
}

static void
tuned_loops_give_the_same_outputs_and_repairs(void **state)
{
    (void)state;
    static const char *const formats[] = {"offview", "clrprof", "trace"};
    for (guint32 seed = 0; seed < 4 * G_N_ELEMENTS(formats); seed++) {
        g_autoptr(test_run) plain = convert(seed, formats[seed / 4], true);
        g_autoptr(test_run) tuned = convert(seed, formats[seed / 4], false);
        assert_ran(plain);
        assert_ran(tuned);
        assert_int_equal(strcmp(tuned->text, plain->text), 0);
        assert_int_equal(tuned->summary->leaves_without_enter,
                         plain->summary->leaves_without_enter);
        assert_int_equal(tuned->summary->enters_without_leave,
                         plain->summary->enters_without_leave);
        assert_true(plain->summary->enters_without_leave > 0);
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tuned_loops_give_the_same_outputs_and_repairs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
