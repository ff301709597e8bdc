/* What a method's name says about it. */
#ifndef MODEL_METHOD_NAMES_H
#define MODEL_METHOD_NAMES_H

#include "lib/model/strings.h"

#include <mprof/log.h>

/* Splits the name into its parts, and adds the flags that follow from them. */
mprof_method method_from_name(const char *lasting_name, uint32_t flags, string_table *strings);

#endif
