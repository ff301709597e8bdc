/* Packs the heap into three dense spaces. The viewer's memory grows with the addresses that its
 * ranges cover, and SGen scatters a small heap over a wide span. */
#ifndef FORMATS_CLRPROF_ADDRESSES_H
#define FORMATS_CLRPROF_ADDRESSES_H

#include "lib/support/budget.h"

#include <mprof/heap.h>

typedef struct {
    uint64_t start, size, packed_start;
} packed_region;

typedef struct {
    uint64_t start, size; /* in the viewer */
    size_t first_region, end_region;
    packed_region recent;
} packed_space;

typedef struct {
    const mprof_region *regions;
    uint64_t *packed_starts; /* by region */
    packed_space spaces[4];  /* by mprof_space */
    /* Half a byte of room is added for each byte where logged sizes are too large, since the
     * viewer would take an overlap for a death. */
    bool stretched;
    uint64_t end; /* above every space */
} address_map;

/* The map starts zeroed. */
bool address_map_init(address_map *map, budget *b, const mprof_heap_layout *layout);
void address_map_clear(address_map *map, budget *b);

/* Makes the region that holds the address the recent one. False if there is none. */
bool address_find_region(const address_map *map, packed_space *space, uint64_t address);

/* The first region of a space that ends above the address, or else the space's end_region. */
size_t address_region_from(const address_map *map, const packed_space *space, uint64_t address);

static inline uint64_t
address_scaled(const address_map *map, uint64_t distance)
{
    return map->stretched ? distance + distance / 2 : distance;
}

/* An address in no region, which only damage gives, goes to the map's end. */
static inline uint64_t
address_pack(address_map *map, uint64_t address, unsigned space_id)
{
    packed_space *space = &map->spaces[space_id % 4];
    const packed_region *region = &space->recent;
    if (address - region->start >= region->size && !address_find_region(map, space, address))
        return map->end;
    return region->packed_start + address_scaled(map, address - region->start);
}

#endif
