#include "lib/heap/pages.h"

#include "lib/support/ranges.h"

enum {
    TREE_NODE_COST = 48,
    MOST_SPARES = 1024 /* the default nursery */
};

void
objects_init(object_table *t, budget *b)
{
    t->budget = b;
    t->ordered_pages = g_tree_new_with_data(compare_leading_numbers, NULL);
}

static void
free_page(object_table *t, object_page *page)
{
    budget_refund(t->budget, TREE_NODE_COST);
    budget_free(t->budget, page->entries);
    budget_free(t->budget, page);
}

void
objects_clear(object_table *t)
{
    for (size_t i = 0; i < t->pages.count; i++)
        free_page(t, t->pages.items[i]);
    for (object_page *spare; (spare = t->spares); free_page(t, spare))
        t->spares = spare->higher;
    vector_clear(t->budget, &t->pages);
    intmap_clear(t->budget, &t->page_numbers);
    g_tree_destroy(t->ordered_pages);
}

object_page *
look_page_up(object_table *t, uint64_t address)
{
    uint32_t place = intmap_get(&t->page_numbers, page_start(address));
    return place ? *recent_slot_of(t, address) = t->pages.items[place - 1] : NULL;
}

object_page *
first_page_from(object_table *t, uint64_t address)
{
    uint64_t start = page_start(address);
    GTreeNode *node = g_tree_lower_bound(t->ordered_pages, &start);
    return node ? g_tree_node_value(node) : NULL;
}

static object_page *
new_page(object_table *t, bool of_nursery)
{
    object_page *page = of_nursery ? t->spares : NULL;
    if (!page)
        return budget_charge(t->budget, TREE_NODE_COST) ? budget_alloc(t->budget, 1, sizeof *page)
                                                        : NULL;
    t->spares = page->higher;
    t->spare_count--;
    return page;
}

/* The nursery's pages empty at each pause, and are soon wanted again. */
static void
release_page(object_table *t, object_page *page)
{
    if (!page->of_nursery || t->spare_count == MOST_SPARES) {
        free_page(t, page);
        return;
    }
    page->count = 0;
    page->higher = t->spares;
    t->spares = page;
    t->spare_count++;
}

object_page *
add_page(object_table *t, uint64_t address, bool of_nursery)
{
    budget *b = t->budget;
    object_page *page =
        vector_reserve(b, &t->pages, t->pages.count + 1) ? new_page(t, of_nursery) : NULL;
    if (!page)
        return NULL;
    if (!intmap_put(b, &t->page_numbers, page_start(address), (uint32_t)t->pages.count + 1)) {
        free_page(t, page);
        return NULL;
    }
    page->of_nursery = of_nursery;
    *recent_slot_of(t, address) = page;
    t->pages.items[t->pages.count++] = page;
    page->start = page_start(address);
    page->lower = page->start ? find_page(t, page->start - 1) : NULL;
    if (!page->lower)
        page->lower = tree_floor(t->ordered_pages, address);
    page->higher = page->lower ? page->lower->higher : first_page_from(t, address);
    if (page->lower)
        page->lower->higher = page;
    if (page->higher)
        page->higher->lower = page;
    g_tree_insert(t->ordered_pages, page, page);
    return page;
}

void
remove_page(object_table *t, object_page *page)
{
    if (page->lower)
        page->lower->higher = page->higher;
    if (page->higher)
        page->higher->lower = page->lower;
    g_tree_remove(t->ordered_pages, page);
    uint32_t place = intmap_get(&t->page_numbers, page->start);
    object_page *last = t->pages.items[--t->pages.count];
    t->pages.items[place - 1] = last;
    intmap_put(t->budget, &t->page_numbers, last->start, place);
    intmap_put(t->budget, &t->page_numbers, page->start, 0);
    *recent_slot_of(t, page->start) = NULL;
    release_page(t, page);
}

bool
resize_page(object_table *t, object_page *page, size_t capacity)
{
    live_object *entries = budget_resize(t->budget, page->entries, capacity, sizeof *entries);
    if (entries) {
        page->entries = entries;
        page->capacity = (uint16_t)capacity;
    }
    return entries != NULL;
}
