#include "lib/heap/heap_layout.h"

enum {
    GRANULE_BITS = HEAP_GRANULE_BITS,
    NURSERY_REACH = 4 /* granules without an allocation that can lie inside the nursery */
};

typedef struct {
    uint64_t allocations;
    bool moved_into;
} granule;

#define LARGEST_NURSERY ((uint64_t)1 << 36)

void
heap_layout_init(heap_layout *h, budget *b)
{
    *h = (heap_layout){.budget = b};
}

static void
clear_observations(heap_layout *h)
{
    page_map_clear(h->budget, &h->granules);
    vector_clear(h->budget, &h->large);
    vector_clear(h->budget, &h->pauses);
}

void
heap_layout_clear(heap_layout *h)
{
    clear_observations(h);
    vector_clear(h->budget, &h->regions);
}

static span
granules_of(uint64_t address, uint64_t size)
{
    return (span){address >> GRANULE_BITS << GRANULE_BITS,
                  (((address + size - 1) >> GRANULE_BITS) + 1) << GRANULE_BITS};
}

static void
widen(span *s, span added)
{
    if (!s->end)
        *s = added;
    else if (added.end)
        *s = (span){MIN(s->start, added.start), MAX(s->end, added.end)};
}

static inline void
mark(heap_layout *h, uint64_t address, uint32_t allocations, bool moved_into)
{
    granule *g = page_map_get(h->budget, &h->granules, address >> GRANULE_BITS, sizeof *g);
    if (g) {
        g->allocations += allocations;
        g->moved_into |= moved_into;
    }
}

static int
compare_starts(const void *left, const void *right, void *unused)
{
    (void)unused;
    return COMPARE(((const span *)left)->start, ((const span *)right)->start);
}

static void
merge_large(heap_layout *h)
{
    vector_sort(&h->large, compare_starts, NULL);
    size_t kept = 0;
    for (size_t i = 0; i < h->large.count; i++) {
        if (kept && h->large.items[i].start <= h->large.items[kept - 1].end)
            widen(&h->large.items[kept - 1], h->large.items[i]);
        else
            h->large.items[kept++] = h->large.items[i];
    }
    h->large.count = h->large_merged = kept;
}

static void
note_large(heap_layout *h, uint64_t address, uint32_t size)
{
    if (h->large.count > 2 * h->large_merged + 1024)
        merge_large(h);
    (void)vector_push(h->budget, &h->large, granules_of(address, size));
}

/* All that matters of a coalesced run's members is that they are small. */
static uint32_t
size_of_each(const mprof_event *event, uint32_t size)
{
    return event->flags & EVENT_IS_COALESCED ? LARGEST_SMALL_OBJECT : size;
}

static void
note_allocation(heap_layout *h, const mprof_event *event)
{
    uint64_t address = event->allocation.address;
    uint32_t size = size_of_each(event, event->allocation.size);
    if (size > LARGEST_SMALL_OBJECT)
        note_large(h, address, size);
    if (size <= LARGEST_SLOT)
        mark(h, address, size <= LARGEST_SMALL_OBJECT ? event_members(event) : 0, false);
}

static void
note_listed(heap_layout *h, const mprof_event *event)
{
    const mprof_heap_object_event *object = &event->heap_object;
    uint32_t size = size_of_each(event, object->size);
    if (size > LARGEST_SLOT)
        note_large(h, object->address, size);
    else
        mark(h, object->address, 0, false);
    if (object->generation == 0 && size <= LARGEST_SLOT)
        widen(&h->nursery, granules_of(object->address, 1));
}

static void
note_collector(heap_layout *h, const mprof_event *event)
{
    if (!vector_extend(h->budget, &h->pauses, (size_t)event->thread + 1))
        return;
    pause_sources *pause = &h->pauses.items[event->thread];
    if (event->kind == MPROF_EVENT_GC_MOVES) {
        for (const mprof_logged_move *m = event->moves; m < event->moves + event->count; m++) {
            if (!is_heap_address(m->from) || !is_heap_address(m->to))
                continue;
            h->has_moves = true;
            widen(&pause->sources, granules_of(m->from, 1));
            mark(h, m->to, 0, true);
        }
    } else if (event->kind == MPROF_EVENT_GAP) {
        pause->major = true; /* for all we know */
    } else if (event->gc.phase == MPROF_GC_START || event->gc.phase == MPROF_GC_END) {
        *(event->gc.generation ? &pause->major : &pause->minor) = true;
    } else if (event->gc.phase == MPROF_GC_POST_START_WORLD) {
        if (pause->minor && !pause->major)
            widen(&h->nursery, pause->sources);
        *pause = (pause_sources){0};
    }
}

void
heap_layout_note(heap_layout *h, const mprof_event *events, size_t count)
{
    for (const mprof_event *event = events; event < events + count; event++) {
        if (event->kind == MPROF_EVENT_ALLOCATION) {
            if (is_heap_address(event->allocation.address))
                note_allocation(h, event);
        } else if (event->kind == MPROF_EVENT_HEAP_OBJECT) {
            if (is_heap_address(event->heap_object.address) && event->heap_object.size)
                note_listed(h, event);
        } else if (event->kind == MPROF_EVENT_GC || event->kind == MPROF_EVENT_GC_MOVES ||
                   event->kind == MPROF_EVENT_GAP) {
            note_collector(h, event);
        }
    }
}

static span
busiest_granule(const heap_layout *h)
{
    uint64_t best = 0, most = 0;
    for (size_t i = 0; i < h->granules.pages.count; i++) {
        uint64_t number = h->granules.pages.items[i].number;
        const granule *g = h->granules.pages.items[i].data;
        if (!g->moved_into &&
            (g->allocations > most || (g->allocations == most && number < best))) {
            best = number;
            most = g->allocations;
        }
    }
    return most ? granules_of(best << GRANULE_BITS, 1) : (span){0};
}

/* The last granule of small allocations that short steps lead to. Promoted objects end the way,
 * since they are in the major heap. */
static uint64_t
walk_allocations(heap_layout *h, uint64_t edge, int direction)
{
    uint64_t step = (uint64_t)(int64_t)direction;
    for (uint64_t at = edge + step, empty = 0; empty < NURSERY_REACH; at += step, empty++) {
        const granule *g = page_map_find(&h->granules, at);
        if (g && g->moved_into)
            break;
        if (g && g->allocations) {
            edge = at;
            empty = UINT64_MAX;
        }
    }
    return edge;
}

static span
find_nursery(heap_layout *h)
{
    span seed = h->nursery;
    if (!seed.end || seed.end - seed.start > LARGEST_NURSERY)
        seed = busiest_granule(h);
    if (!h->has_moves || !seed.end)
        return (span){0};
    return (span){walk_allocations(h, seed.start >> GRANULE_BITS, -1) << GRANULE_BITS,
                  (walk_allocations(h, (seed.end >> GRANULE_BITS) - 1, 1) + 1) << GRANULE_BITS};
}

static void
add_region(heap_layout *h, span s, mprof_space space)
{
    (void)vector_push(h->budget, &h->regions, (mprof_region){s.start, s.end - s.start, space, 0});
}

static int
compare_regions(const void *left, const void *right, void *unused)
{
    (void)unused;
    const mprof_region *a = left, *b = right;
    return a->space != b->space ? COMPARE(a->space, b->space) : COMPARE(a->start, b->start);
}

static void
join_adjacent_regions(heap_layout *h)
{
    vector_sort(&h->regions, compare_regions, NULL);
    mprof_region *regions = h->regions.items;
    size_t kept = 0;
    for (size_t i = 0; i < h->regions.count; i++) {
        if (kept && regions[kept - 1].space == regions[i].space &&
            regions[kept - 1].start + regions[kept - 1].size == regions[i].start)
            regions[kept - 1].size += regions[i].size;
        else
            regions[kept++] = regions[i];
    }
    h->regions.count = kept;
}

void
heap_layout_finalize(heap_layout *h)
{
    h->nursery = find_nursery(h);
    for (size_t i = 0; i < h->granules.pages.count; i++) {
        uint64_t address = h->granules.pages.items[i].number << GRANULE_BITS;
        const granule *g = h->granules.pages.items[i].data;
        add_region(h, granules_of(address, 1), heap_space_of(h, address, 0, 0));
        h->has_moves_into_nursery |= g->moved_into && in_nursery(h, address);
    }
    merge_large(h);
    for (size_t i = 0; i < h->large.count; i++)
        add_region(h, h->large.items[i], MPROF_SPACE_LARGE);
    join_adjacent_regions(h);
    clear_observations(h);
}
