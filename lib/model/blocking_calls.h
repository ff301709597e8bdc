/* Which of Mono's methods block their thread. */
#ifndef MODEL_BLOCKING_CALLS_H
#define MODEL_BLOCKING_CALLS_H

#include <mprof/log.h>

/* The function is the runtime's own that the method wraps, or NULL. */
bool method_blocks(const mprof_method *method, const char *function);

#endif
