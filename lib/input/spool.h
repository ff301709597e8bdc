/* A nameless temporary file, for input that must be read twice but cannot seek. */
#ifndef INPUT_SPOOL_H
#define INPUT_SPOOL_H

#include "lib/input/source.h"

/* The spool is a source, whose size grows. Close it like any other. */
bool spool_open(source *spool, mprof_error *failure);
bool spool_append(source *spool, const void *bytes, size_t size, uint64_t limit,
                  mprof_error *failure);

#endif
