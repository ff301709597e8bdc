/* The pause tracker alone, on no more events than it asks for. */
#include "lib/model/pauses.h"
#include "tests/support/check.h"

static void
pause_is_known_from_phases_and_the_ends_of_its_shot(void **state G_GNUC_UNUSED)
{
    const mprof_event events[] = {
        {.time = 10, .thread = 2, .kind = MPROF_EVENT_GC, .gc = {MPROF_GC_PRE_STOP_WORLD, 0}},
        {.time = 20, .thread = 2, .kind = MPROF_EVENT_GC, .gc = {MPROF_GC_END, 1}},
        {.time = 30, .thread = 2, .kind = MPROF_EVENT_HEAP_START},
        {.time = 70, .thread = 2, .kind = MPROF_EVENT_HEAP_END},
        {.time = 80, .thread = 2, .kind = MPROF_EVENT_GC, .gc = {MPROF_GC_POST_START_WORLD, 1}}};
    pause_tracker p = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(events); i++)
        assert_true(!p.due && pause_tracker_take(&p, &events[i]));
    assert_true(p.due && p.start == 10 && p.end == 80 && p.thread == 2);
    assert_true(p.minor == 0 && p.major == 1);
    assert_true(p.has_shot && p.shot_start == 30 && p.shot_end == 70);

    p = (pause_tracker){0}; /* the next pause begins while the shot is still open */
    for (size_t i = 0; i < 3; i++)
        assert_true(pause_tracker_take(&p, &events[i]));
    assert_false(pause_tracker_take(&p, &events[0]));
    assert_true(p.due && p.end == 30 && !p.has_shot);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pause_is_known_from_phases_and_the_ends_of_its_shot)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
