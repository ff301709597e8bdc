#include "lib/model/code_map.h"

void
code_map_define(budget *b, code_map *map, uint64_t start, uint32_t size, int64_t time,
                uint32_t method)
{
    (void)vector_push(b, &map->waiting, (range){start, size, (uint64_t)time, method});
}

static void
sort_in(budget *b, code_map *map, range code)
{
    const range *old = ranges_find(&map->code, code.start);
    if (old && old->start == code.start) {
        bindings_define(b, &map->by_start, code.start, (int64_t)old->detail, old->value);
        bindings_define(b, &map->by_start, code.start, (int64_t)code.detail, code.value);
        code.size = MAX(code.size, old->size);
    }
    ranges_put(b, &map->code, code);
}

uint32_t
code_map_find(budget *b, code_map *map, uint64_t instruction, int64_t time)
{
    for (size_t i = 0; i < map->waiting.count; i++)
        sort_in(b, map, map->waiting.items[i]);
    vector_clear(b, &map->waiting);
    const range *code = ranges_find(&map->code, instruction);
    if (!code)
        return 0;
    uint32_t of_its_time = bindings_find(&map->by_start, code->start, time);
    return of_its_time ? of_its_time : code->value;
}

void
code_map_clear(budget *b, code_map *map)
{
    vector_clear(b, &map->waiting);
    ranges_clear(b, &map->code);
    bindings_clear(b, &map->by_start);
}
