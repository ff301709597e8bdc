/* One run of a program under Mono's profiler. */
#ifndef TOOLS_RECORD_RECORDING_H
#define TOOLS_RECORD_RECORDING_H

#include "tools/command.h"
#include "tools/record/profiler_options.h"

typedef struct {
    const arguments *args;
    char *mono; /* its path */
    dialect spoken;
    profiler_options *options;
    char *log_name;
    const char *const *program; /* with its arguments; NULL-terminated */
    char *launcher;             /* the program's path, if it runs without Mono in front */
    bool children, opens_port, forces_collections, wants_exceptions;
} recording;

bool takes_shots_on_demand(const recording *r);
/* Says what came of it, and gives the status to exit with. */
int recording_run(recording *r);

#endif
