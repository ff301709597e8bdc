/* The pages of an object table: by address, and in order. */
#ifndef HEAP_PAGES_H
#define HEAP_PAGES_H

#include "lib/heap/objects.h"

/* The page is empty, and the caller fills it at once. NULL if there is no memory. */
object_page *add_page(object_table *t, uint64_t address, bool of_nursery);
void remove_page(object_table *t, object_page *page);
bool resize_page(object_table *t, object_page *page, size_t capacity);
object_page *first_page_from(object_table *t, uint64_t address);
/* For find_page(). */
object_page *look_page_up(object_table *t, uint64_t address);

static inline uint64_t
page_start(uint64_t address)
{
    return address >> OBJECT_PAGE_BITS << OBJECT_PAGE_BITS;
}

static inline object_page **
recent_slot_of(object_table *t, uint64_t address)
{
    return &t->recent[(address >> OBJECT_PAGE_BITS) % RECENT_PAGES];
}

static inline object_page *
find_page(object_table *t, uint64_t address)
{
    object_page *recent = *recent_slot_of(t, address);
    return G_LIKELY(recent && recent->start == page_start(address)) ? recent
                                                                    : look_page_up(t, address);
}

#endif
