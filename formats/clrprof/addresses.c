#include "formats/clrprof/addresses.h"

#include <glib.h>

enum {
    FIRST_ADDRESS = 0x10000000,
    SPACE_ALIGNMENT = 16 << 20,
    OVERHANG = 16 << 10 /* after each region, for an object that reaches past its end */
};

bool
address_map_init(address_map *map, budget *b, const mprof_heap_layout *layout)
{
    map->regions = layout->regions;
    map->packed_starts = budget_alloc(b, layout->region_count + 1, sizeof(uint64_t));
    map->stretched = layout->size_excess != 0;
    map->end = FIRST_ADDRESS;
    if (!map->packed_starts)
        return false;
    size_t region = 0;
    for (unsigned id = MPROF_SPACE_NURSERY; id <= MPROF_SPACE_LARGE; id++) {
        packed_space *space = &map->spaces[id];
        space->start = map->end;
        space->first_region = region;
        for (; region < layout->region_count && layout->regions[region].space == id; region++) {
            map->packed_starts[region] = space->start + space->size;
            space->size += address_scaled(map, layout->regions[region].size) + OVERHANG;
        }
        space->end_region = region;
        map->end += (space->size / SPACE_ALIGNMENT + 2) * SPACE_ALIGNMENT;
    }
    return true;
}

void
address_map_clear(address_map *map, budget *b)
{
    budget_free(b, map->packed_starts);
}

/* The last region of the space that starts at or before the address, or else its first. */
static size_t
nearest_region(const address_map *map, const packed_space *space, uint64_t address)
{
    size_t low = space->first_region;
    for (size_t count = space->end_region - low; count > 1; count -= count / 2)
        low += map->regions[low + count / 2].start <= address ? count / 2 : 0;
    return low;
}

bool
address_find_region(const address_map *map, packed_space *space, uint64_t address)
{
    if (space->first_region == space->end_region)
        return false;
    size_t nearest = nearest_region(map, space, address);
    const mprof_region *region = &map->regions[nearest];
    space->recent = (packed_region){region->start, region->size, map->packed_starts[nearest]};
    return address - region->start < region->size;
}

size_t
address_region_from(const address_map *map, const packed_space *space, uint64_t address)
{
    size_t nearest = nearest_region(map, space, address);
    return nearest + (nearest < space->end_region &&
                      map->regions[nearest].start + map->regions[nearest].size <= address);
}
