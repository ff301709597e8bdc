/* Estimates the time of compiling and loading. Mono logs when either has ended, but not when it
 * began. */
#ifndef MODEL_COMPILING_H
#define MODEL_COMPILING_H

#include "lib/model/stacks.h"

/* The stack has the time of that kind of event. */
void compiling_note_load(stacks *s, shadow_stack *stack, unsigned kind);
/* The enter of the method at that address ends a long step. */
void compiling_note_enter(stacks *s, const shadow_stack *stack, int64_t end, uint64_t entered);
/* Once the log is complete, since a method's name and size can come after its first call. */
void compiling_finish(call_tally *t, const mprof_log *log, method_test is_framework);

#endif
