/* The built-in formats. */
#ifndef FORMATS_BUILTIN_H
#define FORMATS_BUILTIN_H

#include <mprof/emitter.h>

extern const mprof_emitter clrprof_emitter;

#endif
