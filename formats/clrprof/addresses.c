#include "formats/clrprof/addresses.h"

#include <glib.h>

enum {
    FIRST_ADDRESS = 0x10000000,
    SPACE_ALIGNMENT = 16 << 20,
    OVERHANG = 16 << 10 /* after each region, for an object that reaches past its end */
};

static uint64_t
scaled(const address_map *map, uint64_t distance)
{
    return map->stretched ? distance + distance / 2 : distance;
}

bool
address_map_init(address_map *map, const mprof_heap_layout *layout)
{
    *map = (address_map){.regions = layout->regions,
                         .packed_starts = g_try_new(uint64_t, layout->region_count + 1),
                         .stretched = layout->size_excess != 0,
                         .end = FIRST_ADDRESS};
    if (!map->packed_starts)
        return false;
    size_t region = 0;
    for (unsigned id = MPROF_SPACE_NURSERY; id <= MPROF_SPACE_LARGE; id++) {
        packed_space *space = &map->spaces[id];
        *space = (packed_space){.start = map->end, .first_region = region, .recent_region = region};
        for (; region < layout->region_count && layout->regions[region].space == id; region++) {
            map->packed_starts[region] = space->start + space->size;
            space->size += scaled(map, layout->regions[region].size) + OVERHANG;
        }
        space->end_region = region;
        map->end += (space->size / SPACE_ALIGNMENT + 2) * SPACE_ALIGNMENT;
    }
    return true;
}

void
address_map_clear(address_map *map)
{
    g_free(map->packed_starts);
}

static bool
holds(const mprof_region *region, uint64_t address)
{
    return address - region->start < region->size;
}

uint64_t
address_pack(address_map *map, uint64_t address, unsigned space_id)
{
    packed_space *space = &map->spaces[space_id % G_N_ELEMENTS(map->spaces)];
    if (space->first_region == space->end_region)
        return map->end;
    if (!holds(&map->regions[space->recent_region], address)) {
        size_t low = space->first_region, high = space->end_region;
        while (high - low > 1) {
            size_t middle = (low + high) / 2;
            if (map->regions[middle].start <= address)
                low = middle;
            else
                high = middle;
        }
        if (!holds(&map->regions[low], address))
            return map->end;
        space->recent_region = low;
    }
    size_t region = space->recent_region;
    return map->packed_starts[region] + scaled(map, address - map->regions[region].start);
}
