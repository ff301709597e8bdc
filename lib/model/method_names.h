/* What a method's name says about it. */
#ifndef MODEL_METHOD_NAMES_H
#define MODEL_METHOD_NAMES_H

#include "lib/model/strings.h"

#include <mprof/log.h>

/* Splits the name into its parts, and adds the flags that follow from them. */
mprof_method method_from_name(const char *lasting_name, uint32_t flags, string_table *strings);

/* What its time adds to the own time of the allocator wrappers: 1 for those, -1 for their callees,
 * and else 0. */
int method_part_in_allocator(const mprof_method *method);

#endif
