/* Adds events up by call path, into an mprof_profile. */
#ifndef PROFILE_PROFILE_H
#define PROFILE_PROFILE_H

#include "lib/analysis/growth.h"
#include "lib/model/stacks.h"

#include <mprof/profile.h>
#include <mprof/reader.h>

/* The needs are MPROF_NEED_ flags. A lack of memory shows in the log's budget. */
mprof_profile *profile_new(mprof_log *log, uint32_t needs);
void profile_free(mprof_profile *profile);

/* Takes events with stacks, in any order that keeps each thread's own. */
void profile_add_events(mprof_profile *profile, const mprof_event *events, size_t count);
/* Where the shadow stacks may add calls up themselves, when nothing else needs their events. */
call_tally *profile_call_tally(mprof_profile *profile);
/* Takes each shot in the pipeline's window, in order. */
void profile_add_shot(mprof_profile *profile, mprof_heap *heap, const mprof_shot *shot,
                      bool is_last);
/* The log is complete by now. The flags, by thread id, tell which threads to list even if they
 * have no cost; NULL means all. */
void profile_finish(mprof_profile *profile, const bool *reported_threads);

/* What the analyses may use beyond the public struct. */
budget *profile_budget(const mprof_profile *profile);
/* NULL without MPROF_NEED_LEAKS, or if the log has no heap shot. */
const growth *profile_growth(const mprof_profile *profile);

#endif
