/* Finds the method that a user means. */
#ifndef ANALYSIS_METHOD_SEARCH_H
#define ANALYSIS_METHOD_SEARCH_H

#include <mprof/log.h>
#include <mprof/status.h>

/* Looks among the given methods, and lists candidates in their order if it finds none or several.
 */
mprof_status method_search(const mprof_log *log, const uint32_t *methods, size_t count,
                           const char *typed, uint32_t *found, mprof_error *error);

#endif
