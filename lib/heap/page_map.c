#include "lib/heap/page_map.h"

#include <string.h>

void *
page_map_look_up(budget *b, page_map *map, uint64_t number, size_t size)
{
    uint32_t place = intmap_get(&map->places, number);
    mapped_page page = {number, place ? map->pages.items[place - 1].data : NULL};
    if (!place && size) {
        page.data = budget_alloc(b, 1, size);
        if (!page.data || !vector_reserve(b, &map->pages, map->pages.count + 1) ||
            !intmap_number(b, &map->places, number)) {
            budget_free(b, page.data);
            return NULL;
        }
        map->pages.items[map->pages.count++] = page;
    }
    map->recent[number % RECENT_PAGES] = page;
    return page.data;
}

void
page_map_clear(budget *b, page_map *map)
{
    for (size_t i = 0; i < map->pages.count; i++)
        budget_free(b, map->pages.items[i].data);
    vector_clear(b, &map->pages);
    intmap_clear(b, &map->places);
    memset(map->recent, 0, sizeof map->recent);
}
