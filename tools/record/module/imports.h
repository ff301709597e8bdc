/* Redirects the calls that one loaded library makes to others. Unlike LD_PRELOAD, this leaves the
 * rest of the process alone. */
#ifndef TOOLS_RECORD_MODULE_IMPORTS_H
#define TOOLS_RECORD_MODULE_IMPORTS_H

#include <stdbool.h>

typedef void (*any_function)(void);

/* Whether a library is loaded whose file's name starts so. */
bool library_is_loaded(const char *library);
/* False if the library does not import the function. */
bool redirect_import(const char *library, const char *function, any_function replacement);

#endif
