/* Stacks of calls that keep only their tops in memory, and the rest in one temporary file. */
#ifndef FORMATS_COMMON_SPILL_H
#define FORMATS_COMMON_SPILL_H

#include "lib/support/vector.h"

#include <stdint.h>
#include <stdio.h>

typedef struct {
    uint64_t start, end;
    uint32_t method, depth;
} timed_call;

/* All zeros is a file that is not yet open. */
typedef struct {
    FILE *stream;
    budget *memory; /* for the tops */
    uint64_t block_count;
    int failure; /* the first errno, after which calls are lost */
} spill_file;

/* All zeros is an empty stack. */
typedef struct {
    VECTOR(timed_call) top;
    uint64_t block_below; /* from 1, or 0 */
} spill_stack;

void spill_push(spill_file *file, spill_stack *stack, timed_call call);
/* False if the stack is empty, or the file has failed. */
bool spill_pop(spill_file *file, spill_stack *stack, timed_call *call);

void spill_stack_clear(const spill_file *file, spill_stack *stack);
void spill_file_close(spill_file *file);

#endif
