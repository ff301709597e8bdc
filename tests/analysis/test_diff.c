#include "tests/analysis/answers.h"

enum { OBJECT = 0x10000000, SAMPLER = 0x6000 };

typedef void (*spender)(log_writer *w, const char *name, uint32_t amount);

static void
spend_time(log_writer *w, const char *name, uint32_t amount)
{
    log_call(w, name, amount);
}

static void
spend_time_and_bytes(log_writer *w, const char *name, uint32_t amount)
{
    log_enter(w, "App:Make ()");
    log_new(w, name, OBJECT + (uint64_t)w->now * 8, amount);
    log_wait(w, amount);
    log_leave(w, "App:Make ()");
}

static void
spend_samples(log_writer *w, const char *name, uint32_t amount)
{
    log_thread(w, SAMPLER);
    for (uint32_t i = 0; i < amount; i++) {
        log_wait(w, 1);
        log_backtrace(w, name, NULL);
        log_sample(w, LOG_MAIN_THREAD, 0x10);
    }
}

static void
spend_throws(log_writer *w, const char *name, uint32_t amount)
{
    for (uint32_t i = 0; i < amount; i++) {
        log_backtrace(w, name, NULL);
        log_throw(w, OBJECT);
    }
}

/* The costs are such as "A=100 B=5". */
static log_writer *
program(spender spend, const char *costs)
{
    log_writer *w = log_writer_new(17, 8);
    w->options = "log:exception";
    log_thread_begin(w, LOG_MAIN_THREAD, NULL);
    g_auto(GStrv) words = g_strsplit_set(costs, " =", -1);
    for (char **word = words; *word; word += 2)
        spend(w, word[0], (uint32_t)g_ascii_strtoull(word[1], NULL, 10));
    return w;
}

static answer *
compare(spender spend, const char *before, const char *after, const char *const *options)
{
    g_autoptr(log_writer) first = program(spend, before);
    g_autoptr(log_writer) second = program(spend, after);
    return ask_diff(log_finish(first), log_finish(second), options);
}

static bool
trips_at_ten_percent(spender spend, const char *by, const char *before, const char *after)
{
    g_autoptr(answer) a = compare(spend, before, after, OPTIONS(by, "fail-over=10%"));
    assert_ran(a);
    assert_note(a, a->table->over_threshold ? "Over the threshold" : "Within the threshold");
    return a->table->over_threshold;
}

static bool
time_trips(const char *before, const char *after)
{
    return trips_at_ten_percent(spend_time, "by=self", before, after);
}

static void
methods_are_matched_by_name_and_go_by_their_change(G_GNUC_UNUSED void **state)
{
    g_autoptr(answer) a = compare(spend_time, "Same=50 Slower=100 Faster=400 Old=50",
                                  "New=50 Faster=100 Slower=250 Same=50", NULL);
    assert_outline(a, NULL, "before_ns after_ns change_ns change_share",
                   "Self time, by method | 600 | 450 | -150 | -250000\n"
                   "  Faster | 400 | 100 | -300 | -750000\n"
                   "  Slower | 100 | 250 | 150 | 1500000\n"
                   "  (new) New | 0 | 50 | 50\n"
                   "  (gone) Old | 50 | 0 | -50 | -1000000\n");
    assert_false(a->table->over_threshold);
}

static void
the_default_compares_both_methods_and_types(G_GNUC_UNUSED void **state)
{
    g_autoptr(answer) a = compare(spend_time_and_bytes, "A=16 B=32", "A=16 B=64", NULL);
    assert_outline(a, NULL, "by change_ns change_bytes",
                   "Self time, by method | self | 32\n"
                   "  App:Make () | self | 32\n"
                   "Allocated bytes, by type | alloc | 32\n"
                   "  B | alloc | 32\n");
}

static void
allocations_are_compared_by_type_and_by_site(G_GNUC_UNUSED void **state)
{
    g_autoptr(answer) a = compare(spend_time_and_bytes, "A=16 B=32", "B=64", OPTIONS("by=alloc"));
    assert_outline(a, NULL, "change_bytes",
                   "Allocated bytes, by type | 16\n  B | 32\n  (gone) A | -16\n"
                   "Allocated bytes, by method | 16\n  App:Make () | 16\n");
}

static void
the_threshold_is_passed_by_more_than_it_and_never_by_a_fall(G_GNUC_UNUSED void **state)
{
    assert_false(time_trips("A=1000", "A=1100"));
    assert_true(time_trips("A=1000", "A=1101"));
    assert_false(time_trips("A=1000", "A=10"));
}

static void
a_large_row_passes_the_threshold_though_the_total_falls(G_GNUC_UNUSED void **state)
{
    g_autoptr(answer) a = compare(spend_time, "A=200 B=800", "A=300 B=100",
                                  OPTIONS("by=self", "fail-over=10%", "limit=1"));
    assert_outline(a, NULL, "over_threshold", "Self time, by method | 0\n  (over) A | 1\n");
    assert_note(a, "A grew from 200 ns to 300 ns");
}

static void
a_tiny_row_cannot_pass_the_threshold(G_GNUC_UNUSED void **state)
{
    assert_false(time_trips("A=9999 Tiny=1", "A=9999 Tiny=100"));
    assert_true(time_trips("A=9999 Tiny=1", "A=9999 Tiny=101"));
}

static void
a_new_row_counts_only_through_the_total(G_GNUC_UNUSED void **state)
{
    assert_false(time_trips("A=1000", "Renamed=1000"));
    assert_false(time_trips("A=1000", "A=1000 New=100"));
    assert_true(time_trips("A=1000", "A=1000 New=101"));
}

static void
samples_must_rise_by_more_than_chance(G_GNUC_UNUSED void **state)
{
    assert_false(trips_at_ten_percent(spend_samples, "by=samples", "A=20 B=200", "A=30 B=200"));
    assert_true(trips_at_ten_percent(spend_samples, "by=samples", "A=200", "A=300"));
}

static void
too_few_samples_to_tell_do_not_pass(G_GNUC_UNUSED void **state)
{
    g_autoptr(answer) a =
        compare(spend_samples, "A=20", "A=30", OPTIONS("by=samples", "fail-over=10%"));
    assert_failed(a, MPROF_ERROR_NO_DATA, "from 20 to 30 samples");
}

static void
a_lower_rate_of_samples_does_not_pass(G_GNUC_UNUSED void **state)
{
    g_autoptr(log_writer) first = program(spend_samples, "A=200");
    g_autoptr(log_writer) second = program(spend_samples, "A=40");
    first->options = "log:sample=1000";
    second->options = "log:sample=100";
    g_autoptr(answer) a =
        ask_diff(log_finish(first), log_finish(second), OPTIONS("by=samples", "fail-over=10%"));
    assert_failed(a, MPROF_ERROR_NO_DATA, "differ in sample");
}

static void
a_run_that_died_does_not_pass_against_a_whole_one(G_GNUC_UNUSED void **state)
{
    g_autoptr(log_writer) first = program(spend_time, "A=100 B=100");
    g_autoptr(log_writer) second = program(spend_time, "A=100");
    log_thread_end(first);
    g_autoptr(answer) a =
        ask_diff(log_finish(first), log_finish(second), OPTIONS("by=self", "fail-over=10%"));
    assert_failed(a, MPROF_ERROR_NO_DATA, "clean shutdown");
}

static void
no_exceptions_in_a_log_that_records_them_is_zero(G_GNUC_UNUSED void **state)
{
    assert_false(trips_at_ten_percent(spend_throws, "by=exceptions", "A=5", ""));
    assert_true(trips_at_ten_percent(spend_throws, "by=exceptions", "", "A=5"));
}

static void
the_log_that_lacks_the_measure_is_named(G_GNUC_UNUSED void **state)
{
    g_autoptr(answer) a = compare(spend_time, "A=5", "", OPTIONS("by=time"));
    assert_failed(a, MPROF_ERROR_NO_DATA, "the second log has no calls; record with");
    g_autoptr(answer) any = compare(spend_time, "", "A=5", NULL);
    assert_failed(any, MPROF_ERROR_NO_DATA, "in common");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(methods_are_matched_by_name_and_go_by_their_change),
        cmocka_unit_test(the_default_compares_both_methods_and_types),
        cmocka_unit_test(allocations_are_compared_by_type_and_by_site),
        cmocka_unit_test(the_threshold_is_passed_by_more_than_it_and_never_by_a_fall),
        cmocka_unit_test(a_large_row_passes_the_threshold_though_the_total_falls),
        cmocka_unit_test(a_tiny_row_cannot_pass_the_threshold),
        cmocka_unit_test(a_new_row_counts_only_through_the_total),
        cmocka_unit_test(samples_must_rise_by_more_than_chance),
        cmocka_unit_test(too_few_samples_to_tell_do_not_pass),
        cmocka_unit_test(a_lower_rate_of_samples_does_not_pass),
        cmocka_unit_test(a_run_that_died_does_not_pass_against_a_whole_one),
        cmocka_unit_test(no_exceptions_in_a_log_that_records_them_is_zero),
        cmocka_unit_test(the_log_that_lacks_the_measure_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
