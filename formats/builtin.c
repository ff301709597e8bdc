#include "formats/builtin.h"

/* A new registry starts with these, in this order. */
const mprof_emitter *const builtin_emitters[] = {
    &clrprof_emitter,
    NULL,
};
