/* The first failure of a run, kept until its caller asks. */
#ifndef INPUT_FAILURE_H
#define INPUT_FAILURE_H

#include <mprof/status.h>
#include <stdbool.h>
#include <stdint.h>

/* Each keeps an earlier failure, and returns false. */
bool fail(mprof_error *failure, mprof_status status, const char *format, ...) MPROF_PRINTF(3, 4);
bool fail_past_limit(mprof_error *failure, const char *limit_name, uint64_t limit);
bool fail_past_max_memory(mprof_error *failure, const char *what, uint64_t limit);

/* Copies a failure to the caller's error, which may be NULL. */
mprof_status failure_report(const mprof_error *failure, mprof_error *error);

#endif
