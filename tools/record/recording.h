/* One run of a program under Mono's profiler. */
#ifndef TOOLS_RECORD_RECORDING_H
#define TOOLS_RECORD_RECORDING_H

#include "tools/record/profiler_options.h"

typedef struct {
    char *mono; /* its path */
    dialect spoken;
    profiler_options *options;
    char *log_name;
    const char *const *program; /* with its arguments; NULL-terminated */
} recording;

/* Says what came of it, and gives the status to exit with. */
int recording_run(recording *r);

#endif
