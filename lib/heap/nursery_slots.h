/* What was last put at each address of the nursery. */
#ifndef HEAP_NURSERY_SLOTS_H
#define HEAP_NURSERY_SLOTS_H

#include "lib/support/intmap.h"
#include "lib/support/vector.h"

enum { SLOTS_IN_PAGE = 2048, SLOT_BYTES = 8, RECENT_SLOT_PAGES = 1024 };

typedef struct {
    uint32_t birth_after; /* one more than the birth; 0 if no object starts here */
    uint32_t type;
} nursery_slot;

typedef struct {
    uint64_t number;
    nursery_slot *slots; /* or NULL */
} slot_page;

/* All zeros is an empty table. */
typedef struct {
    intmap places; /* by a page's number */
    VECTOR(nursery_slot *) pages;
    slot_page recent[RECENT_SLOT_PAGES]; /* direct-mapped */
} nursery_slots;

/* For slot_at(). */
void slots_look_page_up(budget *to_add_with, nursery_slots *table, uint64_t number);
void slots_clear(budget *b, nursery_slots *table);

/* Without a budget to add its page with, NULL if no object has been near. */
static inline nursery_slot *
slot_at(budget *to_add_with, nursery_slots *table, uint64_t address)
{
    uint64_t number = address / SLOT_BYTES / SLOTS_IN_PAGE;
    const slot_page *page = &table->recent[number % RECENT_SLOT_PAGES];
    if (page->number != number || (!page->slots && to_add_with))
        slots_look_page_up(to_add_with, table, number);
    return page->slots ? &page->slots[address / SLOT_BYTES % SLOTS_IN_PAGE] : NULL;
}

#endif
