#ifndef TOOLS_TERMINAL_SHORTEN_H
#define TOOLS_TERMINAL_SHORTEN_H

#include <stddef.h>

/* Makes escaped text fit in that many columns. Names of methods and types in it lose their
 * parameters, wrapper prefix, type arguments and namespaces, in that order, and then their
 * beginning: a method's own name goes last. Release it with g_free(). */
char *shorten(const char *escaped, size_t width);

#endif
