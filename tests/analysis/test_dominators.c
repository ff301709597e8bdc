#include "lib/analysis/leaks/dominators.h"
#include "tests/support/check.h"

enum { MAX_SMALL = 24, MAX_DEGREE = 4, TYPES = 3, GRAPHS = 3000, LONG = 300000, SLOT = 16 };

typedef struct {
    GArray *objects, *references, *entries;
    mprof_shot shot;
    dominator_node *tree;
} graph;

static graph
graph_new(void)
{
    return (graph){.objects = g_array_new(FALSE, FALSE, sizeof(mprof_shot_object)),
                   .references = g_array_new(FALSE, FALSE, sizeof(mprof_shot_reference)),
                   .entries = g_array_new(FALSE, FALSE, sizeof(uint32_t))};
}

static void
graph_clear(graph *g)
{
    g_array_unref(g->objects);
    g_array_unref(g->references);
    g_array_unref(g->entries);
    budget_free(NULL, g->tree);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(graph, graph_clear)

static void
add_object(graph *g, uint32_t size)
{
    mprof_shot_object object = {
        .type = g->objects->len % TYPES, .size = size, .first_reference = g->references->len};
    g_array_append_val(g->objects, object);
}

/* From the latest object. */
static void
refer_to(graph *g, uint32_t target)
{
    mprof_shot_reference reference = {.target = target};
    g_array_append_val(g->references, reference);
}

static void
add_entry(graph *g, uint32_t object)
{
    g_array_append_val(g->entries, object);
}

static void
close_graph(graph *g)
{
    add_object(g, 0);
    g->shot = (mprof_shot){.object_count = g->objects->len - 1,
                           .reference_count = g->references->len,
                           .objects = (void *)g->objects->data,
                           .references = (void *)g->references->data};
}

static void
solve(graph *g)
{
    g->tree = dominator_tree(NULL, &g->shot, (void *)g->entries->data, g->entries->len);
    assert_non_null(g->tree);
}

/* The definition: what the entries no longer reach once some objects are gone. Sets are masks. */
static uint32_t
lost_without(const graph *g, uint32_t gone)
{
    uint32_t reached = 0;
    for (guint i = 0; i < g->entries->len; i++)
        reached |= 1U << g_array_index(g->entries, uint32_t, i) & ~gone;
    for (uint32_t before = 0; before != reached;) {
        before = reached;
        for (uint32_t object = 0; object < g->shot.object_count; object++) {
            const mprof_shot_object *from = &g->shot.objects[object];
            for (uint32_t r = from[0].first_reference; r < from[1].first_reference; r++)
                reached |= (reached >> object & 1) << g->shot.references[r].target & ~gone;
        }
    }
    return ((1U << g->shot.object_count) - 1) & ~reached;
}

static uint64_t
size_of(const graph *g, uint32_t set)
{
    uint64_t bytes = 0;
    for (uint32_t object = 0; object < g->shot.object_count; object++)
        bytes += set >> object & 1 ? g->shot.objects[object].size : 0;
    return bytes;
}

static uint32_t
below(GRand *random, uint32_t end)
{
    return (uint32_t)g_rand_int_range(random, 0, (gint32)end);
}

static graph
random_graph(GRand *random)
{
    graph g = graph_new();
    uint32_t count = 1 + below(random, MAX_SMALL);
    uint32_t degree = 1 + below(random, MAX_DEGREE);
    for (uint32_t object = 0; object < count; object++) {
        add_object(&g, g_rand_int(random));
        /* References to neighbours make deep trees, which the far ones then cut across. */
        for (uint32_t left = below(random, degree + 1); left; left--)
            refer_to(&g, below(random, 2) ? (object + 1) % count : below(random, count));
    }
    close_graph(&g);
    while (lost_without(&g, 0)) {
        uint32_t object = below(random, count);
        if (lost_without(&g, 0) >> object & 1 || !below(random, 8))
            add_entry(&g, object);
    }
    return g;
}

static void
check_against_definition(const graph *g)
{
    retention by_type[TYPES] = {0};
    uint32_t lost_by_type[TYPES] = {0};
    uint32_t listed = 0;
    for (uint32_t i = 0; i < g->shot.object_count; i++) {
        const dominator_node *node = &g->tree[i];
        uint32_t dominated = 0;
        for (uint32_t j = i; j < node->end; j++)
            dominated |= 1U << g->tree[j].object;
        uint32_t lost = lost_without(g, 1U << node->object);
        assert_int_equal(dominated, lost);
        assert_int_equal(node->retained, size_of(g, lost));
        listed |= 1U << node->object;
        retention_add(&by_type[g->shot.objects[node->object].type], g->tree, i);
        lost_by_type[g->shot.objects[node->object].type] |= lost;
    }
    assert_int_equal(listed, (1U << g->shot.object_count) - 1);
    for (int type = 0; type < TYPES; type++)
        assert_int_equal(by_type[type].bytes, size_of(g, lost_by_type[type]));
}

static void
an_object_dominates_what_is_lost_without_it(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(8);
    for (int i = 0; i < GRAPHS; i++) {
        g_auto(graph) g = random_graph(random);
        solve(&g);
        check_against_definition(&g);
    }
}

/* Objects 0 to LONG - 1. The tail is the latest object. */
static void
add_doubly_linked_list(graph *g)
{
    for (uint32_t i = 0; i < LONG; i++) {
        add_object(g, SLOT);
        if (i)
            refer_to(g, i - 1);
        if (i + 1 < LONG)
            refer_to(g, i + 1);
    }
    add_entry(g, 0);
}

static void
each_node_of_a_long_list_retains_the_rest(G_GNUC_UNUSED void **state)
{
    g_auto(graph) g = graph_new();
    add_doubly_linked_list(&g);
    close_graph(&g);
    solve(&g);
    for (uint32_t i = 0; i < LONG; i++)
        assert_int_equal(g.tree[i].retained, (uint64_t)(LONG - g.tree[i].object) * SLOT);
}

static void
a_list_held_at_both_ends_retains_nothing_through_its_nodes(G_GNUC_UNUSED void **state)
{
    g_auto(graph) g = graph_new();
    add_doubly_linked_list(&g);
    add_entry(&g, LONG - 1);
    close_graph(&g);
    solve(&g);
    for (uint32_t i = 0; i < LONG; i++)
        assert_int_equal(g.tree[i].retained, SLOT);
}

/* Semi-NCA climbs the whole list for each of these items. */
static void
items_held_by_the_tail_of_a_list_and_by_an_array_belong_to_neither(G_GNUC_UNUSED void **state)
{
    g_auto(graph) g = graph_new();
    add_doubly_linked_list(&g);
    for (int holder = 0; holder < 2; holder++) {
        for (uint32_t i = 1; i <= LONG; i++)
            refer_to(&g, LONG + i);
        add_object(&g, SLOT);
    }
    add_entry(&g, LONG);
    for (uint32_t i = 1; i < LONG; i++)
        add_object(&g, SLOT);
    close_graph(&g);
    solve(&g);
    for (uint32_t i = 0; i < g.shot.object_count; i++) {
        uint32_t object = g.tree[i].object;
        assert_int_equal(g.tree[i].retained, (uint64_t)(object < LONG ? LONG - object : 1) * SLOT);
    }
}

static void
a_lack_of_memory_fails_and_keeps_none(G_GNUC_UNUSED void **state)
{
    g_auto(graph) g = graph_new();
    add_doubly_linked_list(&g);
    close_graph(&g);
    budget small = {.limit = (size_t)LONG * 30};
    assert_null(dominator_tree(&small, &g.shot, &(uint32_t){0}, 1));
    assert_true(small.exceeded);
    assert_int_equal(small.used, 0);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_object_dominates_what_is_lost_without_it),
        cmocka_unit_test(each_node_of_a_long_list_retains_the_rest),
        cmocka_unit_test(a_list_held_at_both_ends_retains_nothing_through_its_nodes),
        cmocka_unit_test(items_held_by_the_tail_of_a_list_and_by_an_array_belong_to_neither),
        cmocka_unit_test(a_lack_of_memory_fails_and_keeps_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
