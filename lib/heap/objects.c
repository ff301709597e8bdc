#include "lib/heap/objects.h"

#include "lib/support/ranges.h"

enum { NURSERY_PAGE_CAPACITY = 96, PAGES_IN_GROUP = 64, TREE_NODE_COST = 48 };

_Static_assert(sizeof(live_object) == 32, "the heap model's memory is mostly these");

static inline uint64_t
page_start(uint64_t address)
{
    return address >> OBJECT_PAGE_BITS << OBJECT_PAGE_BITS;
}

/* NULL unless it is in use. */
static inline object_page *
find_page(object_table *t, uint64_t address)
{
    uint64_t number = address >> OBJECT_PAGE_BITS;
    object_page *group = page_map_find(&t->groups, number / PAGES_IN_GROUP);
    return group && group[number % PAGES_IN_GROUP].live ? &group[number % PAGES_IN_GROUP] : NULL;
}

static object_page *
first_page_from(object_table *t, uint64_t address)
{
    uint64_t start = page_start(address);
    GTreeNode *node = g_tree_lower_bound(t->ordered_pages, &start);
    return node ? g_tree_node_value(node) : NULL;
}

/* The page is empty, and the caller fills it at once. NULL if there is no memory. */
static object_page *
add_page(object_table *t, uint64_t address)
{
    uint64_t number = address >> OBJECT_PAGE_BITS;
    object_page *group = page_map_get(t->budget, &t->groups, number / PAGES_IN_GROUP,
                                      PAGES_IN_GROUP * sizeof *group);
    if (!group || !budget_charge(t->budget, TREE_NODE_COST))
        return NULL;
    object_page *page = &group[number % PAGES_IN_GROUP];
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

static void
remove_page(object_table *t, object_page *page)
{
    if (page->lower)
        page->lower->higher = page->higher;
    if (page->higher)
        page->higher->lower = page->lower;
    g_tree_remove(t->ordered_pages, page);
    budget_refund(t->budget, TREE_NODE_COST);
    /* The nursery's pages empty at each pause, and are soon wanted again. */
    if (page->count && page->entries->space == MPROF_SPACE_NURSERY) {
        page->count = 0;
        return;
    }
    budget_free(t->budget, page->entries);
    *page = (object_page){0};
}

static bool
resize_page(object_table *t, object_page *page, size_t capacity)
{
    live_object *entries = budget_resize(t->budget, page->entries, capacity, sizeof *entries);
    if (entries) {
        page->entries = entries;
        page->capacity = (uint16_t)capacity;
    }
    return entries != NULL;
}

void
objects_init(object_table *t, budget *b)
{
    t->budget = b;
    t->ordered_pages = g_tree_new_with_data(compare_leading_numbers, NULL);
}

void
objects_clear(object_table *t)
{
    for (size_t i = 0; i < t->groups.pages.count; i++)
        for (size_t k = 0; k < PAGES_IN_GROUP; k++)
            budget_free(t->budget, ((object_page *)t->groups.pages.items[i].data)[k].entries);
    budget_refund(t->budget, (size_t)g_tree_nnodes(t->ordered_pages) * TREE_NODE_COST);
    page_map_clear(t->budget, &t->groups);
    g_tree_destroy(t->ordered_pages);
}

/* Objects are spread evenly enough for this to be a step or two from the address's entry. */
static inline size_t
guess_index(const object_page *page, uint64_t address)
{
    return (size_t)((address - page->start) * page->count >> OBJECT_PAGE_BITS);
}

/* The index of the first entry that is not below the address. */
static inline size_t
lower_bound(const object_page *page, uint64_t address)
{
    uint64_t offset = address - page->start;
    size_t at = guess_index(page, address);
    while (at < page->count && page->entries[at].offset < offset)
        at++;
    while (at && page->entries[at - 1].offset >= offset)
        at--;
    return at;
}

static uint64_t
address_of(const object_page *page, const live_object *entry)
{
    return page->start + entry->offset;
}

static uint64_t
extent_of(const live_object *object)
{
    return object->size - (object->flags & OBJECT_OVERSIZED ? 8U : 0U);
}

static void
drop_entry(object_table *t, object_page *page, live_object *entry)
{
    t->bytes[entry->space] -= entry->size;
    t->counts[entry->space]--;
    entry->size = 0;
    page->live--;
    if ((entry->flags & OBJECT_MARK) != t->unmarked)
        page->listed--;
}

static inline live_object *
find_in_page(const object_page *page, uint64_t address)
{
    if (!page)
        return NULL;
    live_object *entry = &page->entries[lower_bound(page, address)];
    bool found = entry < page->entries + page->count && address_of(page, entry) == address;
    return found && entry->size ? entry : NULL;
}

live_object *
objects_find(object_table *t, uint64_t address)
{
    return find_in_page(find_page(t, address), address);
}

void
objects_prefetch(object_table *t, uint64_t address)
{
    const object_page *page = find_page(t, address);
    if (page)
        __builtin_prefetch(&page->entries[guess_index(page, address)]);
}

bool
objects_take(object_table *t, uint64_t address, live_object *taken)
{
    object_page *page = find_page(t, address);
    live_object *entry = find_in_page(page, address);
    if (!entry)
        return false;
    *taken = *entry;
    drop_entry(t, page, entry);
    if (!page->live)
        remove_page(t, page);
    return true;
}

/* Drops the object before the index, in this page or a lower one, if it reaches the address. */
static void
drop_overlap_below(object_table *t, object_page *home, size_t index, uint64_t address)
{
    for (object_page *page = home; page; page = page->lower, index = page ? page->count : 0) {
        while (index && !page->entries[index - 1].size)
            index--;
        if (!index)
            continue;
        live_object *entry = &page->entries[index - 1];
        if (address_of(page, entry) + extent_of(entry) > address)
            drop_entry(t, page, entry);
        if (!page->live && page != home)
            remove_page(t, page);
        return;
    }
}

static void
drop_overlap_above(object_table *t, object_page *home, size_t index, uint64_t end)
{
    for (object_page *page = home, *higher; page && page->start < end; page = higher, index = 0) {
        for (; index < page->count && address_of(page, &page->entries[index]) < end; index++)
            if (page->entries[index].size)
                drop_entry(t, page, &page->entries[index]);
        higher = page->higher;
        if (!page->live && page != home)
            remove_page(t, page);
    }
}

/* An entry at the index, or just before it, that keeps the order. */
static live_object *
make_entry(object_table *t, object_page *page, size_t index, uint32_t size)
{
    if (index < page->count && !page->entries[index].size)
        return &page->entries[index];
    if (index && !page->entries[index - 1].size)
        return &page->entries[index - 1];
    /* A block of the major heap has objects of one size, and so a known number of them. */
    size_t full = (1U << OBJECT_PAGE_BITS) / size + 1;
    if (page->count == page->capacity &&
        !resize_page(t, page,
                     full > page->count ? MIN(4U * page->count + 2, full)
                                        : page->count + page->count / 2U + 2))
        return NULL;
    if (index < page->count)
        memmove(page->entries + index + 1, page->entries + index,
                (page->count - index) * sizeof(live_object));
    page->count++;
    return &page->entries[index];
}

static live_object *
make_room_for(object_table *t, object_page *page, uint64_t address, live_object shape)
{
    /* The nursery fills up at once, and what stays is trimmed at the next sweep. */
    if (!page->capacity && shape.space == MPROF_SPACE_NURSERY && shape.size < 256)
        resize_page(t, page, NURSERY_PAGE_CAPACITY);
    size_t index = lower_bound(page, address);
    drop_overlap_below(t, page, index, address);
    drop_overlap_above(t, page, index, address + extent_of(&shape));
    live_object *entry = make_entry(t, page, index, shape.size);
    if (!entry && !page->live)
        remove_page(t, page);
    return entry;
}

static inline live_object *
fill_entry(object_table *t, object_page *page, live_object *entry, uint64_t address, uint32_t size,
           uint8_t space, uint8_t flags)
{
    entry->size = size;
    entry->offset = (uint16_t)(address - page->start);
    entry->space = space;
    entry->flags = (uint8_t)((flags & ~OBJECT_MARK) | t->unmarked);
    page->live++;
    t->bytes[space] += size;
    t->counts[space]++;
    return entry;
}

static __attribute__((noinline)) live_object *
put_anywhere(object_table *t, uint64_t address, uint32_t size, uint8_t space, uint8_t flags)
{
    object_page *page = find_page(t, address);
    if (!page && !(page = add_page(t, address)))
        return NULL;
    live_object *entry = make_room_for(t, page, address,
                                       (live_object){.size = size, .space = space, .flags = flags});
    return entry ? fill_entry(t, page, entry, address, size, space, flags) : NULL;
}

/* The usual case: the object comes after the last one of its page, and overlaps nothing. */
static inline bool
appends_cleanly(const object_page *page, uint64_t address, uint32_t size)
{
    if (!page || page->count == page->capacity)
        return false;
    const live_object *last = &page->entries[page->count - 1];
    return last->size && address_of(page, last) + extent_of(last) <= address &&
           address + size <= page->start + (1 << OBJECT_PAGE_BITS);
}

live_object *
objects_put(object_table *t, uint64_t address, uint32_t size, uint8_t space, uint8_t flags)
{
    object_page *page = find_page(t, address);
    if (!appends_cleanly(page, address, size))
        return put_anywhere(t, address, size, space, flags);
    return fill_entry(t, page, &page->entries[page->count++], address, size, space, flags);
}

live_object *
objects_skip_unused(object_cursor *cursor)
{
    for (; cursor->page; *cursor = (object_cursor){cursor->page->higher, 0})
        for (; cursor->index < cursor->page->count; cursor->index++)
            if (cursor->page->entries[cursor->index].size)
                return &cursor->page->entries[cursor->index];
    return NULL;
}

live_object *
objects_seek(object_table *t, uint64_t lowest_address, object_cursor *cursor)
{
    object_page *page = find_page(t, lowest_address);
    *cursor = page ? (object_cursor){page, lower_bound(page, lowest_address)}
                   : (object_cursor){first_page_from(t, lowest_address), 0};
    return objects_skip_unused(cursor);
}

/* Closes up the entries that are no longer used, and gives back spare room. */
static void
compact_page(object_table *t, object_page *page)
{
    if (!page->live) {
        remove_page(t, page);
        return;
    }
    for (uint16_t from = 0, kept = 0; page->count > page->live && kept < page->live; from++)
        if (page->entries[from].size)
            page->entries[kept++] = page->entries[from];
    page->count = page->live;
    if (page->capacity > page->count + page->count / 8)
        resize_page(t, page, page->count);
}

void
objects_sweep(object_table *t, uint64_t start, uint64_t end, object_filter keeps, void *user)
{
    for (object_page *page = first_page_from(t, start), *higher; page && page->start < end;
         page = higher) {
        higher = page->higher;
        for (live_object *entry = page->entries; entry < page->entries + page->count; entry++)
            if (entry->size && !keeps(user, address_of(page, entry), entry))
                drop_entry(t, page, entry);
        compact_page(t, page);
    }
}

size_t
objects_keep_listed(object_table *t)
{
    size_t kept = 0;
    for (object_page *page = first_page_from(t, 0), *higher; page; page = higher) {
        higher = page->higher;
        for (live_object *entry = page->entries; page->live > page->listed; entry++)
            if (entry->size && (entry->flags & OBJECT_MARK) == t->unmarked)
                drop_entry(t, page, entry);
        kept += page->live;
        page->listed = 0;
        compact_page(t, page);
    }
    t->unmarked ^= OBJECT_MARK;
    return kept;
}
