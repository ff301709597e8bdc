/* What a method's name says about it. */
#ifndef MODEL_METHOD_NAMES_H
#define MODEL_METHOD_NAMES_H

#include "lib/model/strings.h"

#include <mprof/log.h>

/* Splits the name into its parts, and sets the flags that follow from them. */
mprof_method method_from_name(const char *lasting_name, string_table *strings);
/* A name that has no parts. */
mprof_method method_without_parts(const char *lasting_name, uint32_t flags);

/* Methods and classes spell a type differently. This gives both spellings one key. */
void type_key(const char *name, GString *key);

#endif
