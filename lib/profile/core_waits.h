/* Where more threads run than there are cores, a part of each one's time is waiting for one. */
#ifndef PROFILE_CORE_WAITS_H
#define PROFILE_CORE_WAITS_H

#include "lib/model/call_tally.h"
#include "lib/profile/probe_cost.h"

/* Fills the tally's core_waits from its slices, if the log has the counters for that. The paths'
 * times are what the known parts leave. Nothing is taken from them. */
void find_core_waits(call_tally *t, const mprof_log *log, const probed_paths *paths);

#endif
