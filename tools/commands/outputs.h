/* Works out from -f and -o what convert writes, and where. */
#ifndef TOOLS_COMMANDS_OUTPUTS_H
#define TOOLS_COMMANDS_OUTPUTS_H

#include "tools/command.h"

typedef struct {
    const mprof_emitter *format;
    char *path;       /* "-" is standard output */
    bool named_by_us; /* so it must not replace a file */
    bool has_unknown_extension;
    mprof_sink *sink; /* discarded with the array, unless it is taken out */
} planned_output;

/* An array of planned_output, or NULL after a usage error. */
GArray *plan_outputs(const arguments *args);

/* NULL if it declares none. */
const char *default_extension(const mprof_emitter *format);

#endif
