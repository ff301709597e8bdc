/* Whose code a name belongs to, and how people write it. */
#ifndef ANALYSIS_NAMES_H
#define ANALYSIS_NAMES_H

#include <mprof/log.h>

/* Of the class library or the host, and not of the program. So is what has no name. */
bool type_is_framework(const mprof_log *log, uint32_t type);
bool method_is_framework(const mprof_log *log, uint32_t method);

#endif
