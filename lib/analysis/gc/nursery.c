#include "lib/analysis/gc/nursery.h"

#include "lib/decode/chunk.h"

enum { PAGE_SLOTS = 4096 };

typedef struct {
    uint32_t path, type;
    uint16_t size, round;
} young_object;

static bool
is_in_window(const nursery *n, const mprof_event *event)
{
    return event->time >= n->from && event->time <= n->to;
}

static void
add_object(nursery *n, object_sums *sums, uint32_t path, uint32_t type, uint64_t size)
{
    uint32_t place = intmap_number(n->budget, &sums->places, intmap_pair(path, type));
    if (!place || !vector_extend(n->budget, &sums->list, place))
        return;
    mprof_typed_cost *sum = &sums->list.items[place - 1];
    sum->path = path;
    sum->type = type;
    sum->count++;
    accumulate(&sum->amount, size);
}

void
nursery_allocate(nursery *n, const mprof_event *allocation)
{
    const mprof_allocation_event *a = &allocation->allocation;
    bool counts = is_in_window(n, allocation);
    if (a->size > LARGEST_SMALL_OBJECT) {
        accumulate(&n->so_far.large, a->size);
        if (counts)
            add_object(n, &n->large, allocation->path, a->type, a->size);
        return;
    }
    n->so_far.young += a->size;
    n->used.start = n->used.end ? MIN(n->used.start, a->address) : a->address;
    n->used.end = MAX(n->used.end, a->address + a->size);
    n->young_in_window += counts ? a->size : 0;
    uint64_t slot = a->address >> n->slot_bits;
    young_object *page =
        page_map_get(n->budget, &n->objects, slot / PAGE_SLOTS, PAGE_SLOTS * sizeof *page);
    if (page)
        page[slot % PAGE_SLOTS] =
            (young_object){allocation->path, a->type, (uint16_t)a->size, n->round};
}

void
nursery_begin_collection(nursery *n)
{
    n->round++;
}

void
nursery_move(nursery *n, const mprof_event *moves)
{
    for (size_t i = 0; i < moves->count; i++) {
        uint64_t slot = moves->moves[i].from >> n->slot_bits;
        young_object *page = page_map_find(&n->objects, slot / PAGE_SLOTS);
        young_object *object = page ? &page[slot % PAGE_SLOTS] : NULL;
        if (!object || !object->size || (uint16_t)(object->round + 1) != n->round)
            continue;
        n->so_far.survived += object->size;
        if (is_in_window(n, moves))
            add_object(n, &n->survivors, object->path, object->type, object->size);
        object->size = 0;
    }
}

static void
clear_sums(nursery *n, object_sums *sums)
{
    intmap_clear(n->budget, &sums->places);
    vector_clear(n->budget, &sums->list);
}

void
nursery_clear(nursery *n)
{
    page_map_clear(n->budget, &n->objects);
    clear_sums(n, &n->survivors);
    clear_sums(n, &n->large);
}
