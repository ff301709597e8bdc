/* The "heapshot" option: which of a log's heap shots to write. */
#ifndef FORMATS_COMMON_HEAPSHOT_CHOICE_H
#define FORMATS_COMMON_HEAPSHOT_CHOICE_H

#include <mprof/emitter.h>

/* A choice is "all", or numbers and "last" with commas between. For configure(). */
mprof_status heapshot_choice_check(mprof_job *job, const char *choice);

/* For begin(). Gives a flag for each shot, by its number, which the caller releases with
 * g_free(). "all" and "last" keep to the time window, and "last" to the usable shots. Fails for a
 * number that the log lacks. */
mprof_status heapshot_choice_resolve(mprof_job *job, const char *choice, bool **chosen);

/* For an output that shows the last usable shot. */
void heapshot_warn_if_at_shutdown(mprof_job *job);

#endif
