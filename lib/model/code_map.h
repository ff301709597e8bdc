/* Which method's code holds an instruction, over time. */
#ifndef MODEL_CODE_MAP_H
#define MODEL_CODE_MAP_H

#include "lib/model/bindings.h"
#include "lib/support/ranges.h"

/* All zeros is an empty map. */
typedef struct {
    VECTOR(range) waiting; /* to be sorted in: a log without samples never asks */
    ranges code;           /* with the time of its definition */
    bindings by_start;     /* the code of a method that was freed can become another's */
} code_map;

void code_map_define(budget *b, code_map *map, uint64_t start, uint32_t size, int64_t time,
                     uint32_t method);
/* 0 if none does. */
uint32_t code_map_find(budget *b, code_map *map, uint64_t instruction, int64_t time);
void code_map_clear(budget *b, code_map *map);

#endif
