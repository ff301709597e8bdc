/* The built-in formats. */
#ifndef FORMATS_BUILTIN_H
#define FORMATS_BUILTIN_H

#include <mprof/emitter.h>

extern const mprof_emitter clrprof_emitter;
extern const mprof_emitter offview_emitter;
extern const mprof_emitter offtree_emitter;
extern const mprof_emitter linker_emitter;
extern const mprof_emitter pprof_emitter;
extern const mprof_emitter speedscope_emitter;
extern const mprof_emitter folded_emitter;
extern const mprof_emitter callgrind_emitter;
extern const mprof_emitter trace_emitter;
extern const mprof_emitter heapsnapshot_emitter;
extern const mprof_emitter lcov_emitter;
extern const mprof_emitter html_emitter;

#endif
