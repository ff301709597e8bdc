#include "lib/analysis/leaks/trend.h"
#include "tests/analysis/answers.h"

enum { MOST_POINTS = 40 };

typedef struct {
    const char *name;
    trend_kind kind;
    uint32_t since;
    const char *kilobytes;
    const char *times;       /* or NULL for even steps */
    const char *allocations; /* or NULL for steady work */
    bool by_doubling;
} example;

static uint32_t
read_numbers(const char *text, int64_t *numbers)
{
    uint32_t count = 0;
    for (char *end; text && *text; text = end)
        numbers[count++] = g_ascii_strtoll(text, &end, 10);
    return count;
}

static void
check(const example *examples, size_t count)
{
    for (const example *e = examples; e < examples + count; e++) {
        int64_t kilobytes[MOST_POINTS], times[MOST_POINTS], allocations[MOST_POINTS] = {0};
        trend_point points[MOST_POINTS];
        uint32_t length = read_numbers(e->kilobytes, kilobytes);
        read_numbers(e->times, times);
        read_numbers(e->allocations, allocations);
        for (uint32_t i = 0; i < length; i++)
            points[i] = (trend_point){e->times ? times[i] : i, kilobytes[i] * 1000,
                                      e->allocations ? (uint64_t)allocations[i] : 1000 * i};
        trend found = trend_of(points, length, e->by_doubling);
        if (found.kind != e->kind || found.since != e->since)
            fail_msg("%s: kind %d since %u", e->name, found.kind, found.since);
    }
}

static void
leaks_are_growing(G_GNUC_UNUSED void **state)
{
    static const example examples[] = {
        {"steady", TREND_GROWING, .kilobytes = "1 2 3"},
        {"a pause", TREND_GROWING, .kilobytes = "1 2 2 3 4"},
        {"a pause at the end", TREND_GROWING, .kilobytes = "1 2 3 4 4"},
        {"bursts", TREND_GROWING, .kilobytes = "1 1 5 5 5 9 9 9"},
        {"a late start", TREND_GROWING, .kilobytes = "1 1 1 1 1 1 2 3"},
        {"on top of a cache", TREND_GROWING, .kilobytes = "0 9000 9010 9020 9030 9040 9050"},
        {"after a spike", TREND_GROWING, .kilobytes = "1 90 3 4 5 6 7 8"},
        {"under a sawtooth", TREND_GROWING, .kilobytes = "1 6 11 4 9 14 7 12 17"},
        {"under one tooth", TREND_GROWING, .kilobytes = "1 6 11 16 5 10 15 20"},
        {"under noise", TREND_GROWING, .kilobytes = "10 22 19 41 38 60 58 80 79"},
        {"uneven shots", TREND_GROWING, .kilobytes = "5 10 15 20 25 31 39",
         .times = "5 10 15 20 25 31 39"},
    };
    check(examples, G_N_ELEMENTS(examples));
}

static void
what_is_bounded_has_levelled_off(G_GNUC_UNUSED void **state)
{
    static const example examples[] = {
        {"a cache", TREND_LEVELLED, 2, .kilobytes = "5 10 12 12 12 12 12 12"},
        {"filled late", TREND_LEVELLED, 5, .kilobytes = "1 2 3 4 5 6 6 6"},
        {"begun late", TREND_LEVELLED, 5, .kilobytes = "0 0 0 0 3 6 6 6"},
        {"one step", TREND_LEVELLED, 1, .kilobytes = "0 9 9 9"},
        {"slight wobble", TREND_LEVELLED, 2, .kilobytes = "0 500 1000 995 1003 998 1005"},
        {"wide wobble", TREND_LEVELLED, 2, .kilobytes = "0 50 100 90 103 91 99 92 104"},
        {"sagging", TREND_LEVELLED, 3, .kilobytes = "40 89 137 184 186 185 183 181"},
        {"overshot", TREND_LEVELLED, 3, .kilobytes = "0 50 100 80 80 80"},
        {"a sawtooth", TREND_LEVELLED, 2, .kilobytes = "1 2 3 1 2 3 1 2 3"},
        {"a sawtooth, without allocations", TREND_LEVELLED, 2, .kilobytes = "1 2 3 1 2 3 1 2 3",
         .allocations = "0"},
        {"two teeth", TREND_LEVELLED, 3, .kilobytes = "1 2 3 4 1 2 3 4"},
        {"a cache's array", TREND_LEVELLED, 2, .kilobytes = "2 4 8 8 8 8 8 8", .by_doubling = true},
        {"in use", TREND_LEVELLED, 2, .kilobytes = "1 2 3 3 3",
         .allocations = "0 500 999 1500 2000"},
    };
    check(examples, G_N_ELEMENTS(examples));
}

static void
a_level_takes_evidence(G_GNUC_UNUSED void **state)
{
    static const example examples[] = {
        {"two shots", TREND_TOO_FEW_SHOTS, .kilobytes = "1 2"},
        {"a step at the end", TREND_TOO_FEW_SHOTS, .kilobytes = "1 1 1 2"},
        {"partly freed at the end", TREND_TOO_FEW_SHOTS, .kilobytes = "1 2 3 4 5 6 4"},
        {"between spikes", TREND_TOO_FEW_SHOTS, .kilobytes = "1 9 3 20 5 6 7 8"},
        {"three shots", TREND_FLAT_BRIEFLY, 1, .kilobytes = "1 2 2"},
        {"a first burst", TREND_FLAT_BRIEFLY, 4, .kilobytes = "1 1 1 1 5 5 5 5"},
        {"collections in a row", TREND_FLAT_BRIEFLY, 2, .kilobytes = "1 2 3 3 3 3",
         .times = "100 200 300 301 302 303"},
        {"an array with room", TREND_FLAT_BRIEFLY, 3, .kilobytes = "2 4 8 16 16 16 16",
         .by_doubling = true},
        {"idle", TREND_FLAT_WHILE_IDLE, 2, .kilobytes = "1 2 3 3 3",
         .allocations = "0 500 999 1001 1003"},
        {"idle, but for a timer", TREND_FLAT_WHILE_IDLE, 2, .kilobytes = "1 2 3 3 3",
         .allocations = "0 500000 1000000 1050000 1100000"},
        {"without allocations", TREND_FLAT_PERHAPS_IDLE, 2, .kilobytes = "1 2 3 3 3 3 3 3",
         .allocations = "0"},
    };
    check(examples, G_N_ELEMENTS(examples));
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(leaks_are_growing),
        cmocka_unit_test(what_is_bounded_has_levelled_off),
        cmocka_unit_test(a_level_takes_evidence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
