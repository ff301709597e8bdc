#include "formats/builtin.h"

/* A new registry starts with these, in this order. */
const mprof_emitter *const builtin_emitters[] = {
    &clrprof_emitter,
    &offview_emitter,
    &offtree_emitter,
    &linker_emitter,
    &pprof_emitter,
    &speedscope_emitter,
    &folded_emitter,
    &callgrind_emitter,
    &trace_emitter,
    &heapsnapshot_emitter,
    &lcov_emitter,
    &html_emitter,
    NULL,
};
