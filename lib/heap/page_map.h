/* A sparse map of pages: zeroed blocks of one size, by number. They stay until it is cleared. */
#ifndef HEAP_PAGE_MAP_H
#define HEAP_PAGE_MAP_H

#include "lib/support/intmap.h"
#include "lib/support/likely.h"
#include "lib/support/vector.h"

#include <glib.h>

enum { RECENT_PAGES = 1024 };

typedef struct {
    uint64_t number;
    void *data;
} mapped_page;

/* All zeros is an empty map. */
typedef struct {
    intmap places; /* by number: one more than the index in pages */
    VECTOR(mapped_page) pages;
    mapped_page recent[RECENT_PAGES]; /* direct-mapped; also of pages that are absent */
} page_map;

void page_map_clear(budget *b, page_map *map);
/* For the two below. A size of 0 adds nothing. */
void *page_map_look_up(budget *b, page_map *map, uint64_t number, size_t size);

/* NULL if it is absent. */
static inline void *
page_map_find(page_map *map, uint64_t number)
{
    const mapped_page *page = &map->recent[number % RECENT_PAGES];
    return LIKELY(page->number == number) ? page->data : page_map_look_up(NULL, map, number, 0);
}

/* Adds the page if it is absent. NULL if there is no memory. */
static inline void *
page_map_get(budget *b, page_map *map, uint64_t number, size_t size)
{
    void *data = page_map_find(map, number);
    return LIKELY(data) ? data : page_map_look_up(b, map, number, size);
}

#endif
