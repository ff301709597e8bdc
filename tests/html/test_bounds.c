/* What keeps a page small: the choice of the heaviest, and the merging of pauses. */
#include "formats/html/report.h"
#include "formats/html/selection.h"

#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void
rough_share_grows_with_the_part_and_is_zero_only_for_nothing(G_GNUC_UNUSED void **state)
{
    assert_int_equal(rough_share_of(0, 0), 0);
    assert_int_equal(rough_share_of(0, UINT64_MAX), 0);
    rough_share previous = 0;
    for (unsigned bit = 0; bit < 64; bit++) {
        rough_share share = rough_share_of((uint64_t)1 << bit, UINT64_MAX);
        assert_true(share > previous);
        previous = share;
    }
    assert_int_equal(rough_share_of(UINT64_MAX, 1), rough_share_of(1, 1));
}

static void
heaviest_stay_and_of_equals_the_first(G_GNUC_UNUSED void **state)
{
    rough_share weights[] = {5, 1, 9, 5, 0, 5, 7};
    const rough_share expected[] = {5, 0, 9, 5, 0, 0, 7};
    keep_heaviest(weights, G_N_ELEMENTS(weights), 4);
    assert_memory_equal(weights, expected, sizeof expected);
    keep_heaviest(weights, G_N_ELEMENTS(weights), 6);
    assert_memory_equal(weights, expected, sizeof expected);
}

static void
merged_pauses_keep_their_totals_and_extremes(G_GNUC_UNUSED void **state)
{
    enum { PAUSES = 100003, ODD_ONE = 77777 };
    g_autofree pause_history *history = g_new0(pause_history, 1);
    for (int64_t i = 0; i < PAUSES; i++) {
        mprof_pause pause = {.time = i * 1000,
                             .duration = 950,
                             .program_time = i == ODD_ONE ? 910 : 10,
                             .minor_collections = i != ODD_ONE,
                             .major_collections = i == ODD_ONE,
                             .bytes_before = {0, 100, i == ODD_ONE ? 5000 : 50},
                             .bytes_after = {0, 0, (uint64_t)i}};
        pause_history_add(history, &pause);
    }
    assert_in_range(history->count, MOST_PAUSE_RUNS / 2, MOST_PAUSE_RUNS);
    uint64_t count = 0, duration = 0;
    for (const pause_run *run = history->runs; run < history->runs + history->count; run++) {
        bool has_odd_one = count <= ODD_ONE && ODD_ONE < count + run->count;
        assert_int_equal(run->time, count * 1000);
        assert_int_equal(run->longest, has_odd_one ? 910 : 10);
        assert_int_equal(run->most_before, has_odd_one ? 5100 : 150);
        assert_int_equal(run->major, has_odd_one);
        assert_int_equal(run->minor + run->major, run->count);
        count += run->count;
        duration += run->duration;
        assert_int_equal(run->last_after, count - 1);
    }
    assert_int_equal(count, PAUSES);
    assert_int_equal(duration, PAUSES * 10 + 900);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rough_share_grows_with_the_part_and_is_zero_only_for_nothing),
        cmocka_unit_test(heaviest_stay_and_of_equals_the_first),
        cmocka_unit_test(merged_pauses_keep_their_totals_and_extremes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
