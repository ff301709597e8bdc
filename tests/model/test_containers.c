/* lib/support: the integer map, the trie, the vector and the budget that they share. */
#include "lib/support/intmap.h"
#include "lib/support/trie.h"
#include "lib/support/vector.h"
#include "tests/support/check.h"

static void
intmap_agrees_with_a_hash_table(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GHashTable) table = g_hash_table_new(NULL, NULL);
    intmap map = {0};
    for (unsigned step = 0; step < 200000; step++) {
        /* Few keys, so that most steps replace or remove, in runs that wrap around. */
        uint32_t small = (uint32_t)g_rand_int_range(random, 0, 1 + (gint32)step / 100);
        uint64_t key = intmap_pair(small, small % 3);
        uint32_t value = g_rand_boolean(random) ? g_rand_int(random) : 0;
        assert_int_equal(intmap_get(&map, key),
                         GPOINTER_TO_UINT(g_hash_table_lookup(table, GUINT_TO_POINTER(small))));
        assert_true(intmap_put(NULL, &map, key, value));
        if (value)
            g_hash_table_insert(table, GUINT_TO_POINTER(small), GUINT_TO_POINTER(value));
        else
            g_hash_table_remove(table, GUINT_TO_POINTER(small));
        assert_int_equal(map.count, g_hash_table_size(table));
    }
    intmap_clear(NULL, &map);
    assert_int_equal(intmap_get(&map, 0), 0);
}

static void
trie_agrees_with_a_table(void **state G_GNUC_UNUSED)
{
    enum { NODES = 300, LABELS = 12 };
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    uint32_t children[NODES][LABELS] = {0};
    trie edges = {0};
    for (uint32_t count = 1; count < NODES;) {
        /* Early nodes get more children than their lists hold. */
        uint32_t parent = g_rand_int(random) % (1 + g_rand_int(random) % count);
        uint32_t label = g_rand_int(random) % LABELS;
        if (!children[parent][label]) {
            assert_true(trie_add(NULL, &edges, parent, label, count));
            children[parent][label] = count++;
        }
    }
    for (uint32_t parent = 0; parent < NODES; parent++)
        for (uint32_t label = 0; label < LABELS; label++)
            assert_int_equal(trie_child(&edges, parent, label), children[parent][label]);
    assert_true(edges.later_children.count > 0);
    assert_int_equal(trie_child(&edges, NODES, 0), 0);
    trie_clear(NULL, &edges);
}

static size_t
extra_probes(const intmap *map, uint64_t key)
{
    return ((size_t)(intmap_probe(map, key) - map->slots) - intmap_home(map, key)) &
           (map->capacity - 1);
}

static void
intmap_probes_stay_short_for_addresses_of_any_stride(void **state G_GNUC_UNUSED)
{
    enum { KEYS = 1 << 12 };
    for (unsigned shift = 0; shift <= 52; shift++) {
        intmap map = {0};
        size_t probes = 0;
        for (uint64_t i = 0; i < KEYS; i++)
            assert_true(intmap_put(NULL, &map, i << shift, 1));
        for (uint64_t i = 0; i < KEYS; i++)
            probes += extra_probes(&map, i << shift);
        assert_in_range(probes, 0, 4 * KEYS);
        intmap_clear(NULL, &map);
    }
}

static void
full_intmap_keeps_what_it_has(void **state G_GNUC_UNUSED)
{
    budget b = {.limit = 4096};
    intmap map = {0};
    uint32_t count = 0;
    while (intmap_put(&b, &map, count, count + 1))
        count++;
    assert_true(b.exceeded);
    assert_in_range(count, 1, 4096 / sizeof(intmap_slot));
    for (uint32_t key = 0; key < count; key++)
        assert_int_equal(intmap_get(&map, key), key + 1);
    assert_true(intmap_put(&b, &map, 0, 99));
    intmap_clear(&b, &map);
    assert_int_equal(b.used, 0);
}

static void
full_vector_keeps_what_it_has(void **state G_GNUC_UNUSED)
{
    budget b = {.limit = 4096};
    VECTOR(size_t) numbers = {0};
    for (size_t i = 0; vector_push(&b, &numbers, 3 * i);)
        i++;
    assert_in_range(numbers.count, 1, 4096 / sizeof(size_t));
    for (size_t i = 0; i < numbers.count; i++)
        assert_int_equal(numbers.items[i], 3 * i);
    vector_clear(&b, &numbers);
    assert_int_equal(b.used, 0);
}

static void
extending_a_vector_zeroes_only_the_new_items(void **state G_GNUC_UNUSED)
{
    VECTOR(int) numbers = {0};
    for (int i = 1; i <= 3; i++)
        assert_true(vector_push(NULL, &numbers, i));
    numbers.count = 1;
    assert_true(vector_extend(NULL, &numbers, 3));
    assert_true(vector_extend(NULL, &numbers, 2));
    assert_int_equal(numbers.count, 3);
    assert_memory_equal(numbers.items, ((int[]){1, 0, 0}), 3 * sizeof(int));
    vector_clear(NULL, &numbers);
}

static int
compare_tens(const void *left, const void *right, void *user G_GNUC_UNUSED)
{
    return COMPARE(*(const int *)left / 10, *(const int *)right / 10);
}

static void
sorting_a_vector_keeps_equal_items_in_order(void **state G_GNUC_UNUSED)
{
    int items[] = {29, 15, 21, 11, 25, 13};
    VECTOR(int) numbers = {items, G_N_ELEMENTS(items), G_N_ELEMENTS(items)};
    vector_sort(&numbers, compare_tens, NULL);
    assert_memory_equal(items, ((int[]){15, 11, 13, 29, 21, 25}), sizeof items);
}

typedef struct {
    uint32_t key, place, padding;
} keyed;

static int
compare_keys(const void *left, const void *right, void *user G_GNUC_UNUSED)
{
    return COMPARE(((const keyed *)left)->key, ((const keyed *)right)->key);
}

static void
sorting_is_stable_for_more_items_than_its_scratch_holds(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 9; round++) {
        uint32_t count = (uint32_t)g_rand_int_range(random, 20000, 200000);
        g_autofree keyed *items = g_new0(keyed, count);
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t keys[] = {g_rand_int(random), g_rand_int(random) % 7, (count - i) / 3};
            items[i] = (keyed){keys[round % 3], i, 0};
        }
        vector_sort_items(items, count, sizeof *items, compare_keys, NULL);
        g_autofree bool *seen = g_new0(bool, count);
        for (uint32_t i = 0; i < count; i++) {
            assert_false(seen[items[i].place]);
            seen[items[i].place] = true;
            assert_true(!i || intmap_pair(items[i - 1].key, items[i - 1].place) <
                                  intmap_pair(items[i].key, items[i].place));
        }
    }
}

static void
budget_allows_its_limit_and_no_more(void **state G_GNUC_UNUSED)
{
    budget b = {.limit = 100};
    assert_true(budget_charge(&b, 60));
    assert_true(budget_charge(&b, 40));
    assert_false(b.exceeded);
    assert_false(budget_charge(&b, 1));
    assert_false(budget_charge(&b, SIZE_MAX));
    budget_refund(&b, 100);
    assert_int_equal(b.used, 0);
    assert_true(b.exceeded);
}

static void
sizes_that_wrap_are_refused(void **state G_GNUC_UNUSED)
{
    assert_null(budget_alloc(NULL, SIZE_MAX / 2 + 2, 2));
    assert_null(budget_alloc(NULL, SIZE_MAX - 1, 1));
    assert_null(budget_resize(NULL, NULL, SIZE_MAX / 8 + 2, 8));
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(intmap_agrees_with_a_hash_table),
        cmocka_unit_test(intmap_probes_stay_short_for_addresses_of_any_stride),
        cmocka_unit_test(trie_agrees_with_a_table),
        cmocka_unit_test(full_intmap_keeps_what_it_has),
        cmocka_unit_test(full_vector_keeps_what_it_has),
        cmocka_unit_test(extending_a_vector_zeroes_only_the_new_items),
        cmocka_unit_test(sorting_a_vector_keeps_equal_items_in_order),
        cmocka_unit_test(sorting_is_stable_for_more_items_than_its_scratch_holds),
        cmocka_unit_test(budget_allows_its_limit_and_no_more),
        cmocka_unit_test(sizes_that_wrap_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
