/* Has Mono load the module in tools/record/module, which loads the log profiler in turn. */
#ifndef TOOLS_RECORD_MODULE_SETUP_H
#define TOOLS_RECORD_MODULE_SETUP_H

#include "tools/record/recording.h"

/* Its name for --profile. */
const char *module_name(dialect spoken);
/* Release it with g_free(). */
char *module_folder(dialect spoken);

typedef enum { MODULE_WORKS, MODULE_LACKS_PROFILER, MODULE_DOES_NOT_LOAD } module_state;
/* Tries it in the recording's Mono, which runs no program and opens no port. */
module_state module_check(const recording *r);

/* Ours, with what the module needs. Release it with g_strfreev(). */
char **module_environment(const recording *r);
void set_variable(char ***environment, const char *name, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

#endif
