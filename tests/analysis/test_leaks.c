/* Heaps of many shapes, built one shot at a time. */
#include "tests/analysis/answers.h"

#define LIST "System.Collections.Generic.List<System.Object>"

enum { HEAP = 0x20000000, STATICS = 0x10000000, STACK = 0x11000000, SPACING = 1024, ROUNDS = 4 };

typedef struct {
    const char *type;
    uint32_t size;
    uint64_t address;
    GArray *references;
} object;

typedef struct {
    log_writer *log;
    GArray *objects, *roots;
    uint64_t next_address;
} heap;

static void
object_clear(void *o)
{
    g_array_unref(((object *)o)->references);
}

static heap
heap_new(void)
{
    heap h = {log_writer_new(17, 8), g_array_new(FALSE, FALSE, sizeof(object)),
              g_array_new(FALSE, FALSE, sizeof(log_root)), HEAP};
    g_array_set_clear_func(h.objects, object_clear);
    h.log->tick = 1;
    log_thread_begin(h.log, LOG_MAIN_THREAD, "Main");
    log_root_register(h.log, STACK, 8, MPROF_ROOT_STACK, LOG_MAIN_THREAD, "Thread Stack");
    return h;
}

static object *
object_at(const heap *h, guint index)
{
    return &g_array_index(h->objects, object, index);
}

static void
heap_clear(heap *h)
{
    g_array_unref(h->objects);
    g_array_unref(h->roots);
    log_writer_free(h->log);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(heap, heap_clear)

static uint64_t
new_address(heap *h)
{
    return h->next_address += SPACING;
}

static uint64_t
address_of(const heap *h, guint index)
{
    return object_at(h, index)->address;
}

/* Replaces an array by a larger one. */
static void
enlarge(heap *h, guint owner, guint array, uint32_t size)
{
    GArray *references = object_at(h, owner)->references;
    uint64_t address = new_address(h);
    for (guint i = 0; i < references->len; i++)
        if (g_array_index(references, log_reference, i).target == address_of(h, array))
            g_array_index(references, log_reference, i).target = address;
    object_at(h, array)->address = address;
    object_at(h, array)->size = size;
}

static guint
make(heap *h, const char *type, uint32_t size)
{
    object made = {type, size, new_address(h), g_array_new(FALSE, FALSE, sizeof(log_reference))};
    g_array_append_val(h->objects, made);
    return h->objects->len - 1;
}

static guint
refer(heap *h, guint from, guint to)
{
    GArray *references = object_at(h, from)->references;
    log_reference reference = {16 + 8 * (uint64_t)references->len, address_of(h, to)};
    g_array_append_val(references, reference);
    return to;
}

static guint
add(heap *h, guint owner, const char *type, uint32_t size)
{
    return refer(h, owner, make(h, type, size));
}

static void
add_many(heap *h, guint owner, const char *type, uint32_t size, int count)
{
    for (int i = 0; i < count; i++)
        add(h, owner, type, size);
}

/* By a static of that class, or by the stack for NULL. */
static guint
hold(heap *h, const char *holder, guint index)
{
    log_root root = {.object = address_of(h, index), .slot = STACK};
    if (holder) {
        root.slot = STATICS + 8 * (uint64_t)h->roots->len;
        log_root_register(h->log, root.slot, 8, MPROF_ROOT_STATIC, log_type(h->log, holder),
                          holder);
    }
    g_array_append_val(h->roots, root);
    return index;
}

/* Returns the list's array. */
static guint
static_list(heap *h, const char *holder)
{
    return add(h, hold(h, holder, make(h, LIST, 32)), "System.Object[]", 64);
}

static void
take_shot(heap *h)
{
    for (guint i = 0; i < h->objects->len; i++)
        log_type(h->log, object_at(h, i)->type);
    log_pause_begin(h->log, 1);
    log_heap_start(h->log);
    log_roots(h->log, (log_root *)(void *)h->roots->data, h->roots->len);
    for (guint i = 0; i < h->objects->len; i++) {
        const object *o = object_at(h, i);
        log_heap_object(h->log, log_type(h->log, o->type), o->address, o->size, 1,
                        (log_reference *)(void *)o->references->data, o->references->len);
    }
    log_heap_end(h->log);
    log_pause_end(h->log, 1);
}

/* Garbage, which shows that the program is not idle. */
static void
work(heap *h)
{
    for (int i = 0; i < 50; i++)
        log_new(h->log, "App.Garbage", new_address(h), 32);
}

static answer *
leaks_in(heap *h, const char *const *options)
{
    return ask(log_finish(h->log), "leaks", options);
}

static void
a_growing_list_of_byte_arrays_is_told_from_a_larger_constant_one(G_GNUC_UNUSED void **state)
{
    g_auto(heap) h = heap_new();
    add_many(&h, static_list(&h, "App.Catalog"), "System.Byte[]", 1000, 100);
    guint log = static_list(&h, "App.Log");
    for (int round = 0; round < ROUNDS; round++) {
        add_many(&h, log, "System.Byte[]", 1000, 5);
        log_wait(h.log, 333333333);
        take_shot(&h);
    }
    g_autoptr(answer) a = leaks_in(&h, NULL);
    assert_outline(a, NULL, "objects retained_bytes type_retained_bytes growth_bytes",
                   "System.Byte[] | 20 | 20000 | 120000 | 15000\n"
                   "  growing, by 15.0 kB a second\n"
                   "  +5 objects in each of 3 intervals\n"
                   "  held by static of App.Log -> List<Object> -> Object[]\n");
    assert_note(a, "record with heapshot,alloc");
}

static void
a_dictionary_with_its_keys_and_values_is_one_suspect(G_GNUC_UNUSED void **state)
{
    g_auto(heap) h = heap_new();
    guint dictionary = hold(&h, "App.Cache", make(&h, "System.Dictionary", 64));
    guint entries = add(&h, dictionary, "System.Entry[]", 64);
    guint buckets = add(&h, dictionary, "System.Int32[]", 64);
    for (int round = 0; round < 2; round++) {
        enlarge(&h, dictionary, entries, round ? 1024 : 256);
        enlarge(&h, dictionary, buckets, round ? 256 : 128);
        for (int i = 0; i < 10; i++) {
            add(&h, entries, "System.String", 200);
            add(&h, add(&h, entries, "App.Order", 32), "App.Address", 48);
        }
        take_shot(&h);
    }
    g_autoptr(answer) a = leaks_in(&h, OPTIONS("limit=0"));
    assert_outline(a, NULL, "retained_bytes growth_objects growth_bytes",
                   "App.Order | 1600 | 10 | 3696\n"
                   "  too few heap shots to tell if it goes on\n"
                   "  +10 objects in the only interval\n"
                   "  held by static of App.Cache -> Dictionary -> Entry[]\n"
                   "  with System.String | 10 | 2000\n"
                   "  with System.Entry[] | 0 | 768\n"
                   "  with App.Address | 10 | 480\n"
                   "  with System.Int32[] | 0 | 128\n");
}

static void
independent_leaks_go_by_retained_size_and_slight_growth_comes_last(G_GNUC_UNUSED void **state)
{
    g_auto(heap) h = heap_new();
    guint first = static_list(&h, "App.First");
    guint second = static_list(&h, "App.Second");
    guint large = static_list(&h, "App.Large");
    add_many(&h, large, "App.Entry", 16, 900);
    for (int round = 0; round < 2; round++) {
        add_many(&h, first, "System.String", 104, 10);
        add_many(&h, second, "System.String", 104, 20);
        add(&h, large, "App.Entry", 16);
        take_shot(&h);
    }
    g_autoptr(answer) a = leaks_in(&h, NULL);
    assert_outline(a, "suspect", "objects",
                   "System.String | 40\nSystem.String | 20\nApp.Entry | 902\n");
    assert_string_equal(text_in(a, row_named(a, "held by"), "holder"), "App.Second");
}

static void
one_more_owner_does_not_explain_a_flood_below_it(G_GNUC_UNUSED void **state)
{
    g_auto(heap) h = heap_new();
    guint tenants = static_list(&h, "App.Host");
    add_many(&h, tenants, "App.Tenant", 32, 10);
    take_shot(&h);
    add_many(&h, tenants + 1, "App.Order", 32, 100);
    add(&h, tenants, "App.Tenant", 32);
    take_shot(&h);
    g_autoptr(answer) a = leaks_in(&h, NULL);
    assert_outline(a, "suspect", "growth_objects", "App.Order | 100\nApp.Tenant | 1\n");
}

static void
a_flat_interval_does_not_clear_a_suspect(G_GNUC_UNUSED void **state)
{
    g_auto(heap) h = heap_new();
    guint list = static_list(&h, "App.Host");
    for (int round = 0; round < ROUNDS; round++) {
        add_many(&h, list, "App.Order", 32, round == ROUNDS - 1 ? 0 : 7);
        take_shot(&h);
    }
    g_autoptr(answer) a = leaks_in(&h, NULL);
    assert_outline(a, "growth", "intervals growing_intervals growth_per_interval",
                   "+7 objects in each of 2 intervals, and flat in 1 | 3 | 2 | 7\n");
}

static void
an_array_that_swells_is_a_suspect(G_GNUC_UNUSED void **state)
{
    g_auto(heap) h = heap_new();
    guint array = static_list(&h, "App.Host");
    take_shot(&h);
    enlarge(&h, array - 1, array, 864);
    take_shot(&h);
    g_autoptr(answer) a = leaks_in(&h, NULL);
    assert_outline(a, "suspect", "growth_objects growth_bytes", "System.Object[] | 0 | 800\n");
}

static void
objects_that_only_change_hands_are_no_growth(G_GNUC_UNUSED void **state)
{
    g_auto(heap) h = heap_new();
    guint log = static_list(&h, "App.Log");
    guint loaded = hold(&h, NULL, make(&h, "System.Object[]", 64));
    add_many(&h, loaded, "System.String", 104, 100);
    take_shot(&h);
    hold(&h, "App.Catalog", loaded);
    add(&h, log, "System.String", 104);
    take_shot(&h);
    g_autoptr(answer) a = leaks_in(&h, NULL);
    assert_outline(a, "suspect", "growth_bytes", "System.String | 104\n");
}

static void
a_long_list_is_a_short_path_from_its_static_and_not_from_a_stack(G_GNUC_UNUSED void **state)
{
    g_auto(heap) h = heap_new();
    guint tail = hold(&h, "App.Queue", make(&h, "App.Node", 32));
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < 20000; i++)
            tail = add(&h, tail, "App.Node", 32);
        hold(&h, NULL, tail - 5);
        take_shot(&h);
    }
    g_autoptr(answer) a = leaks_in(&h, NULL);
    assert_outline(a, "suspect", "retained_bytes", "App.Node | 1280032\n");
    assert_outline(a, "held_by", "path",
                   "held by static of App.Queue -> Node (repeated) | App.Node\n");
}

static void
a_list_that_grows_at_its_head_gains_every_node(G_GNUC_UNUSED void **state)
{
    g_auto(heap) h = heap_new();
    guint head = make(&h, "App.Node", 32);
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < 10; i++) {
            guint next = head;
            head = make(&h, "App.Node", 32);
            refer(&h, head, next);
        }
        g_array_set_size(h.roots, 0);
        hold(&h, "App.Stack", head);
        take_shot(&h);
    }
    g_autoptr(answer) a = leaks_in(&h, NULL);
    assert_outline(a, "suspect", "growth_objects growth_bytes", "App.Node | 10 | 320\n");
}

static void
a_path_through_very_many_types_is_worded_by_its_ends(G_GNUC_UNUSED void **state)
{
    g_auto(heap) h = heap_new();
    guint last = static_list(&h, "App.Host");
    for (int i = 0; i < 200; i++) {
        g_autofree char *name = g_strdup_printf("App.T%d", i);
        last = add(&h, last, g_intern_string(name), 16);
    }
    take_shot(&h);
    add(&h, last, "App.Order", 32);
    take_shot(&h);
    g_autoptr(answer) a = leaks_in(&h, NULL);
    row_named(a, "held by static of App.Host -> List<Object> -> Object[] -> T0 -> ... -> T");
}

static void
a_tree_with_more_paths_than_are_kept_is_still_counted_in_full(G_GNUC_UNUSED void **state)
{
    enum { NODES = 250000, TYPES = 40 };
    g_autoptr(GRand) random = g_rand_new_with_seed(8);
    g_auto(heap) h = heap_new();
    hold(&h, "App.Syntax", make(&h, "App.Tree", 16));
    take_shot(&h);
    for (guint i = 0; i < NODES; i++) {
        g_autofree char *name = g_strdup_printf("App.T%d", g_rand_int_range(random, 0, TYPES));
        add(&h, i / 2, g_intern_string(name), 32);
    }
    add(&h, NODES, "App.Deepest", 16);
    take_shot(&h);
    g_autoptr(answer) a = leaks_in(&h, OPTIONS("limit=0"));
    assert_string_equal(text_in(a, row_named(a, "held by"), "holder"), "App.Syntax");
    int64_t growth = 0;
    for (size_t i = 0; i < a->table->row_count; i++)
        if (!a->table->rows[i].depth)
            growth += number_in(a, &a->table->rows[i], "growth_bytes");
    assert_int_equal(growth, NODES * 32 + 16);
}

static void
one_shot_lists_the_largest_retainers(G_GNUC_UNUSED void **state)
{
    g_auto(heap) h = heap_new();
    guint job = hold(&h, NULL, make(&h, "App.Job", 16));
    guint shared = add(&h, job, "System.String", 1000);
    add(&h, job, "System.Byte[]", 104);
    refer(&h, hold(&h, "App.Host", make(&h, "App.Job", 16)), shared);
    take_shot(&h);
    g_autoptr(answer) a = leaks_in(&h, OPTIONS("limit=3"));
    assert_outline(a, NULL, "retained_bytes",
                   "System.String | 1000\n  held by static of App.Host -> Job\n"
                   "App.Job | 136\n  held by static of App.Host\n"
                   "System.Byte[] | 104\n  held by stack of thread 1 (Main) -> Job\n");
    g_autoptr(answer) gate = leaks_in(&h, OPTIONS("fail-over=1"));
    assert_failed(gate, MPROF_ERROR_NO_DATA, "takes two heap shots");
}

static void
what_no_root_reaches_is_entered_at_its_top(G_GNUC_UNUSED void **state)
{
    g_auto(heap) h = heap_new();
    hold(&h, "App.Host", make(&h, "App.Small", 16));
    guint leaf = make(&h, "App.Leaf", 104);
    guint ring = make(&h, "App.Ring", 32);
    refer(&h, add(&h, ring, "App.Ring", 32), ring);
    refer(&h, ring, leaf);
    take_shot(&h);
    g_autoptr(answer) a = leaks_in(&h, OPTIONS("limit=1"));
    assert_outline(
        a, NULL, "retained_bytes root_kind",
        "App.Ring | 168\n  held by a root that is not logged -> Ring (repeated) | not logged\n");
    assert_note(a, "No logged root reaches 3 of the 4 objects");
}

static void
the_threshold_applies_to_the_growth_of_all_suspects(G_GNUC_UNUSED void **state)
{
    g_auto(heap) h = heap_new();
    guint list = static_list(&h, "App.Host");
    add_many(&h, list, "App.Constant", 1000, 10);
    take_shot(&h);
    add(&h, list, "App.Order", 600);
    add(&h, list, "App.Invoice", 400);
    take_shot(&h);
    g_autoptr(answer) within = leaks_in(&h, OPTIONS("fail-over=1kB"));
    assert_note(within, "Within the threshold");
    assert_false(within->table->over_threshold);
    g_autoptr(answer) over = leaks_in(&h, OPTIONS("fail-over=999", "limit=1"));
    assert_true(over->table->over_threshold);
    assert_int_equal(over->table->rows_left_out, 1);
}

static void
a_heap_that_stays_the_same_has_no_suspect(G_GNUC_UNUSED void **state)
{
    g_auto(heap) h = heap_new();
    add_many(&h, static_list(&h, "App.Host"), "App.Constant", 1000, 10);
    take_shot(&h);
    take_shot(&h);
    g_autoptr(answer) a = leaks_in(&h, OPTIONS("fail-over=0"));
    assert_outline(a, NULL, "", "");
    assert_note(a, "No suspect grows");
    assert_false(a->table->over_threshold);
}

static void
a_small_single_step_is_cleared_only_inside_the_framework(G_GNUC_UNUSED void **state)
{
    g_auto(heap) h = heap_new();
    guint console = static_list(&h, "System.Console");
    guint timers = static_list(&h, "System.Threading.Timer");
    guint own = static_list(&h, "App.Host");
    for (int round = 0; round < ROUNDS; round++) {
        add_many(&h, console, "System.Char[]", 104, round == 1);
        add_many(&h, own, "System.String", 104, round == 1);
        add_many(&h, timers, "System.Threading.Timer", 64, 1 + round);
        work(&h);
        log_wait(h.log, 1000000);
        take_shot(&h);
    }
    g_autoptr(answer) a = leaks_in(&h, NULL);
    assert_outline(a, "suspect", "", "System.Threading.Timer\n");
    assert_outline(a, "levelled", "type", "Levelled off: System.String | System.String\n");
    assert_outline(a, "growth", "", "+9 objects over 3 intervals; grew in 3 of them\n");
    assert_note(a, "Left out: 104 B");
}

static void
growth_that_only_the_last_shot_lacks_is_pointed_out(G_GNUC_UNUSED void **state)
{
    g_auto(heap) h = heap_new();
    guint list = static_list(&h, "App.Host");
    guint before = h.objects->len;
    take_shot(&h);
    add_many(&h, list, "App.Order", 1000, 50);
    take_shot(&h);
    g_array_set_size(object_at(&h, list)->references, 0);
    g_array_set_size(h.objects, before);
    log_wait(h.log, 200000000);
    take_shot(&h);
    g_autoptr(answer) a = leaks_in(&h, NULL);
    assert_outline(a, NULL, "", "");
    assert_note(a, "App.Order grew by 50.0 kB");
    assert_note(a, "--to 100ms");
}

static void
a_last_shot_that_may_be_at_shutdown_does_not_meet_the_threshold(G_GNUC_UNUSED void **state)
{
    g_auto(heap) h = heap_new();
    /* Without a thread's start, as in the oldest logs. */
    log_writer_free(h.log);
    h.log = log_writer_new(17, 8);
    h.log->tick = 1;
    make(&h, "App.Host", 16);
    take_shot(&h);
    add_many(&h, 0, "App.Order", 1000, 50);
    take_shot(&h);
    g_array_set_size(object_at(&h, 0)->references, 0);
    g_array_set_size(h.objects, 1);
    take_shot(&h);
    g_autoptr(answer) a = leaks_in(&h, OPTIONS("fail-over=10kB"));
    assert_failed(a, MPROF_ERROR_NO_DATA, "lacks 50.0 kB");
}

static void
paths_that_are_too_many_to_be_exact_are_said_to_be(G_GNUC_UNUSED void **state)
{
    g_auto(heap) h = heap_new();
    hold(&h, "App.Host", make(&h, "App.Top", 16));
    /* A type for each side of each level gives every object of this tree a path of its own. */
    for (guint i = 1; i < 210000; i++) {
        g_autofree char *type = g_strdup_printf("App.Node%u_%u", g_bit_storage(i + 1), i % 2);
        add(&h, (i - 1) / 2, g_intern_string(type), 32);
    }
    take_shot(&h);
    g_autoptr(answer) a = leaks_in(&h, OPTIONS("limit=1"));
    assert_note(a, "too many different paths");
}

static void
a_window_without_a_shot_is_named_as_the_cause(G_GNUC_UNUSED void **state)
{
    g_auto(heap) h = heap_new();
    static_list(&h, "App.Host");
    log_wait(h.log, 2000000);
    take_shot(&h);
    g_autoptr(test_run) run =
        RUN(log_finish(h.log), .needs = MPROF_NEED_LEAKS, .filters = OPTIONS("to=1ms"));
    assert_null(mprof_analyse(run->profile, "leaks", NULL, &run->error));
    assert_string_equal(run->error.message, "no heap shot lies in the time window");
}

static void
the_stacks_of_one_factory_have_their_own_shares_of_survivors(G_GNUC_UNUSED void **state)
{
    g_auto(heap) h = heap_new();
    guint list = static_list(&h, "App.Host");
    take_shot(&h);
    for (guint i = 0; i < 8; i++) {
        bool kept = i < 3;
        log_backtrace(h.log, "App.Host:Main ()", i < 4 ? "App.Host:Keep ()" : "App.Host:Drop ()",
                      "App.Order:Make ()", "System.Activator:CreateInstance ()", NULL);
        log_new(h.log, "App.Order",
                kept ? address_of(&h, add(&h, list, "App.Order", 32)) : new_address(&h), 32);
    }
    take_shot(&h);
    /* It comes too late to survive, and so does not count. */
    log_backtrace(h.log, "App.Order:Make ()", NULL);
    log_new(h.log, "App.Order", new_address(&h), 32);
    g_autoptr(answer) a = leaks_in(&h, NULL);
    assert_outline(a, "made_at", "survival", "made at Order.Make: 3 of 8 survive | 375000\n");
    assert_outline(a, "stack", "survivors allocated",
                   "from Host.Keep <- Host.Main: 3 of 4 survive | 3 | 4\n"
                   "from Host.Drop <- Host.Main: 0 of 4 survive | 0 | 4\n");
}

static void
a_full_cache_is_listed_after_a_leak_of_its_own_type_and_is_not_gated(G_GNUC_UNUSED void **state)
{
    g_auto(heap) h = heap_new();
    guint cache = static_list(&h, "App.Cache");
    guint log = static_list(&h, "App.Log");
    for (int round = 0; round < 6; round++) {
        add_many(&h, cache, "System.String", 1000, round < 3 ? 50 : 0);
        add(&h, log, "System.String", 200);
        work(&h);
        log_wait(h.log, 1000000000);
        take_shot(&h);
    }
    g_autoptr(answer) a = leaks_in(&h, OPTIONS("fail-over=1kB"));
    assert_string_equal(a->table->rows[0].kind, "suspect");
    assert_outline(a, "suspect", "verdict growth_bytes growth_bytes_per_second",
                   "System.String | growing | 1000 | 200\n");
    assert_outline(a, "levelled", "verdict growth_bytes levelled_shot",
                   "Levelled off: System.String | levelled | 100000 | 3\n");
    assert_false(a->table->over_threshold);
    assert_note(a, "Not counted: 100 kB");
    g_autoptr(answer) strict = leaks_in(&h, OPTIONS("fail-over=999"));
    assert_true(strict->table->over_threshold);
}

static void
without_allocations_a_leak_before_a_long_idle_fails_the_gate(G_GNUC_UNUSED void **state)
{
    g_auto(heap) h = heap_new();
    guint list = static_list(&h, "App.Host");
    for (int round = 0; round < 10; round++) {
        add_many(&h, list, "App.Order", 1000, round < 3 ? 50 : 0);
        log_wait(h.log, 1000000000);
        take_shot(&h);
    }
    g_autoptr(answer) a = leaks_in(&h, OPTIONS("fail-over=50kB"));
    assert_outline(a, "suspect", "verdict growth_bytes", "App.Order | undecided | 100000\n");
    assert_true(a->table->over_threshold);
}

static void
a_few_bytes_do_not_put_megabytes_on_the_list(G_GNUC_UNUSED void **state)
{
    g_auto(heap) h = heap_new();
    guint list = static_list(&h, "App.Host");
    add(&h, add(&h, list, "App.Entry", 16), "System.Byte[]", 1000);
    add_many(&h, list, "App.Entry", 1000, 2000);
    take_shot(&h);
    add(&h, list, "App.Entry", 16);
    take_shot(&h);
    g_autoptr(answer) a = leaks_in(&h, OPTIONS("fail-over=0"));
    assert_outline(a, NULL, "", "");
    assert_note(a, "Left out: 16 B");
    assert_true(a->table->over_threshold);
}

static void
a_chosen_type_has_every_path_with_its_objects(G_GNUC_UNUSED void **state)
{
    g_auto(heap) h = heap_new();
    add_many(&h, static_list(&h, "App.Few"), "App.Order", 32, 2);
    add_many(&h, static_list(&h, "App.Many"), "App.Order", 32, 50);
    take_shot(&h);
    take_shot(&h);
    const char *const globs[] = {"type=Order", "type=App.Ord*"};
    for (size_t i = 0; i < G_N_ELEMENTS(globs); i++) {
        g_autoptr(answer) a = leaks_in(&h, OPTIONS(globs[i]));
        assert_outline(a, "retainer", "objects bytes", "App.Order | 52 | 1664\n");
        assert_outline(a, "held_by", "objects bytes",
                       "held by static of App.Many -> List<Object> -> Object[] | 50 | 1600\n"
                       "held by static of App.Few -> List<Object> -> Object[] | 2 | 64\n");
    }
    g_autoptr(answer) none = leaks_in(&h, OPTIONS("type=Ord"));
    assert_failed(none, MPROF_ERROR_NO_DATA, "no object of a type that matches");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_growing_list_of_byte_arrays_is_told_from_a_larger_constant_one),
        cmocka_unit_test(a_full_cache_is_listed_after_a_leak_of_its_own_type_and_is_not_gated),
        cmocka_unit_test(without_allocations_a_leak_before_a_long_idle_fails_the_gate),
        cmocka_unit_test(a_few_bytes_do_not_put_megabytes_on_the_list),
        cmocka_unit_test(a_chosen_type_has_every_path_with_its_objects),
        cmocka_unit_test(a_dictionary_with_its_keys_and_values_is_one_suspect),
        cmocka_unit_test(independent_leaks_go_by_retained_size_and_slight_growth_comes_last),
        cmocka_unit_test(one_more_owner_does_not_explain_a_flood_below_it),
        cmocka_unit_test(a_flat_interval_does_not_clear_a_suspect),
        cmocka_unit_test(an_array_that_swells_is_a_suspect),
        cmocka_unit_test(objects_that_only_change_hands_are_no_growth),
        cmocka_unit_test(a_long_list_is_a_short_path_from_its_static_and_not_from_a_stack),
        cmocka_unit_test(a_list_that_grows_at_its_head_gains_every_node),
        cmocka_unit_test(a_path_through_very_many_types_is_worded_by_its_ends),
        cmocka_unit_test(a_tree_with_more_paths_than_are_kept_is_still_counted_in_full),
        cmocka_unit_test(one_shot_lists_the_largest_retainers),
        cmocka_unit_test(what_no_root_reaches_is_entered_at_its_top),
        cmocka_unit_test(the_threshold_applies_to_the_growth_of_all_suspects),
        cmocka_unit_test(a_heap_that_stays_the_same_has_no_suspect),
        cmocka_unit_test(a_small_single_step_is_cleared_only_inside_the_framework),
        cmocka_unit_test(growth_that_only_the_last_shot_lacks_is_pointed_out),
        cmocka_unit_test(a_last_shot_that_may_be_at_shutdown_does_not_meet_the_threshold),
        cmocka_unit_test(paths_that_are_too_many_to_be_exact_are_said_to_be),
        cmocka_unit_test(a_window_without_a_shot_is_named_as_the_cause),
        cmocka_unit_test(the_stacks_of_one_factory_have_their_own_shares_of_survivors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
