/* Finds the method that a user means. */
#ifndef ANALYSIS_METHOD_SEARCH_H
#define ANALYSIS_METHOD_SEARCH_H

#include <mprof/log.h>
#include <mprof/status.h>

/* Looks among the given methods, and lists candidates in their order if it finds none or several.
 */
mprof_status method_search(const mprof_log *log, const uint32_t *methods, size_t count,
                           const char *typed, uint32_t *found, mprof_error *error);

/* Whether it is the body of an async method or an iterator, which the method itself only starts. */
bool method_is_state_machine(const mprof_method *method);
/* That body among the methods, or the method itself if it has no single one. */
uint32_t method_search_body(const mprof_log *log, const uint32_t *methods, size_t count,
                            uint32_t method);

#endif
