/* The logs of --children. Each Mono process creates its own, and adds its path to a list. */
#ifndef TOOLS_RECORD_CHILD_LOGS_H
#define TOOLS_RECORD_CHILD_LOGS_H

#include "tools/record/recording.h"

/* Makes every Mono with this environment record. Gives the list's path, or prints why not. */
char *child_logs_prepare(const recording *r, char ***environment);
/* The paths of the logs, in order of their start. Removes the list. */
GPtrArray *child_logs_collect(const char *list);

#endif
