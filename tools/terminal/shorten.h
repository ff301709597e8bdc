#ifndef TOOLS_TERMINAL_SHORTEN_H
#define TOOLS_TERMINAL_SHORTEN_H

#include <stddef.h>

/* Makes escaped text fit in that many columns. A name loses its type arguments, its parameters and
 * then its beginning. Release it with g_free(). */
char *shorten(const char *escaped, size_t width);

#endif
