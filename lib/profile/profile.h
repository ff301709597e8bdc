/* Adds events up by call path, into an mprof_profile. */
#ifndef PROFILE_PROFILE_H
#define PROFILE_PROFILE_H

#include "lib/model/call_tally.h"
#include "lib/model/log.h"

#include <mprof/heap.h>
#include <mprof/profile.h>
#include <mprof/reader.h>

/* The needs are MPROF_NEED_ flags. A lack of memory shows in the log's budget. */
mprof_profile *profile_new(mprof_log *log, uint32_t needs, call_tally *calls);
void profile_free(mprof_profile *profile);

/* Takes events with stacks, in any order that keeps each thread's own. Calls count for nothing
 * here: the stacks add them up. */
void profile_add_events(mprof_profile *profile, const mprof_event *events, size_t count);
/* For MPROF_NEED_TIMELINE: takes the same with their leaves, and before any filter. */
void profile_follow_calls(mprof_profile *profile, const mprof_event *events, size_t count);
/* Once the tally is complete: finishes it, and splits each path's own time into its parts. It does
 * nothing a second time. */
void profile_take_calls(mprof_profile *profile, bool all_frames);
/* From then until the profile is finished: the ns that each of a path's steps goes to a probe, */
uint32_t profile_probe_time(const mprof_profile *profile, uint32_t path);
/* and the probes that an allocation has, with those of its hidden wrappers. */
uint32_t profile_probes_of_allocation(const mprof_profile *profile);
/* Takes the live metrics from this shot, if they are needed. */
void profile_add_live(mprof_profile *profile, mprof_heap *heap, const mprof_shot *shot);
/* The calls have been taken by now. Each path's costs go to the path that is shown in its place,
 * and only the reported threads keep theirs. Both arrays are by id, and NULL changes nothing. */
void profile_finish(mprof_profile *profile, const uint32_t *shown_paths,
                    const bool *reported_threads);

/* What the analyses may use beyond the public struct. */
bool profile_has_raw_times(const mprof_profile *profile);
/* The estimated part of the waiting that is for a core, whatever the thread and frame filters. */
uint64_t profile_core_wait(const mprof_profile *profile);
budget *profile_budget(const mprof_profile *profile);
/* The log cannot tell the own time of a call at calldepth from its callees'. Gives the path that
 * takes it, or 0. */
uint32_t profile_cut_callees(const mprof_log *log, uint32_t path);
/* During a run, in no order. */
const mprof_typed_cost *profile_typed_so_far(const mprof_profile *profile, size_t *count);
/* Keeps something for as long as the profile. */
void profile_attach(mprof_profile *profile, void *attachment, GDestroyNotify release);
void *profile_attachment(const mprof_profile *profile);

#endif
