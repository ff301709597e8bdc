#include "lib/heap/nursery_slots.h"

#include <string.h>

static nursery_slot *
add_page(budget *b, nursery_slots *table, uint64_t number)
{
    nursery_slot *slots = budget_alloc(b, SLOTS_IN_PAGE, sizeof *slots);
    if (slots && vector_reserve(b, &table->pages, table->pages.count + 1) &&
        intmap_number(b, &table->places, number))
        return table->pages.items[table->pages.count++] = slots;
    budget_free(b, slots);
    return NULL;
}

void
slots_look_page_up(budget *to_add_with, nursery_slots *table, uint64_t number)
{
    uint32_t place = intmap_get(&table->places, number);
    nursery_slot *slots = place ? table->pages.items[place - 1] : NULL;
    if (!slots && to_add_with)
        slots = add_page(to_add_with, table, number);
    table->recent[number % RECENT_SLOT_PAGES] = (slot_page){number, slots};
}

void
slots_clear(budget *b, nursery_slots *table)
{
    for (size_t i = 0; i < table->pages.count; i++)
        budget_free(b, table->pages.items[i]);
    vector_clear(b, &table->pages);
    intmap_clear(b, &table->places);
    memset(table->recent, 0, sizeof table->recent);
}
