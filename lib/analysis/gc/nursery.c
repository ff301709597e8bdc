#include "lib/analysis/gc/nursery.h"

#include "lib/decode/chunk.h"

enum { PAGE_SLOTS = 4096 };

typedef struct {
    uint32_t path, type;
    uint16_t size, round;
} young_object;

void
nursery_allocate(nursery *n, const mprof_event *allocation)
{
    const mprof_allocation_event *a = &allocation->allocation;
    if (a->size > LARGEST_SMALL_OBJECT)
        return;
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
        uint32_t place =
            intmap_number(n->budget, &n->places, intmap_pair(object->path, object->type));
        if (!place || !vector_extend(n->budget, &n->survivors, place))
            return;
        mprof_typed_cost *sum = &n->survivors.items[place - 1];
        sum->path = object->path;
        sum->type = object->type;
        sum->count++;
        sum->amount += object->size;
        object->size = 0;
    }
}

void
nursery_clear(nursery *n)
{
    page_map_clear(n->budget, &n->objects);
    intmap_clear(n->budget, &n->places);
    vector_clear(n->budget, &n->survivors);
}
