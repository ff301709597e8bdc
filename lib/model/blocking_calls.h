/* Which of Mono's methods block their thread. */
#ifndef MODEL_BLOCKING_CALLS_H
#define MODEL_BLOCKING_CALLS_H

#include <mprof/log.h>

/* The function is the runtime's own that the method wraps, or NULL. */
bool method_blocks(const mprof_method *method, const char *function);
/* Its own long steps are waiting, and its short ones are not. */
bool method_blocks_if_slow(const mprof_method *method);
/* It has MPROF_METHOD_WAITS, but its short calls read or write a cache, and so are running. */
bool method_mostly_copies(const mprof_method *method);
/* It runs a static constructor, or waits for the thread that does. */
bool method_awaits_initializer(const mprof_method *method);

/* Of those that block: whether it waits for a monitor's owner, and not for a signal or input. */
bool method_awaits_lock(const mprof_method *method);

#endif
