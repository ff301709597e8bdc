/* Estimates, from the log itself, how much of each path's time went to logging its events. */
#ifndef PROFILE_PROBE_COST_H
#define PROFILE_PROBE_COST_H

#include "lib/model/log.h"

enum { ENOUGH_STEPS = 1000 /* for an estimate */ };

/* A path's own time, without pauses and compiling. A step is the time from one of the thread's
 * events to its next, and so holds one probe. */
typedef struct {
    uint64_t calls;
    uint16_t shortest_step; /* if each call is one step; else UINT16_MAX */
    uint64_t short_steps, short_time;
    uint64_t long_time;  /* real work, or the thread was taken off its processor */
    uint64_t other_time; /* that is left out of those */
    uint64_t allocator_steps, allocator_time; /* its hidden wrappers' own */
    bool is_whole; /* no step, or part of one, went to waiting or compiling */
} path_steps;

typedef struct {
    void *state;
    path_steps (*steps_of)(const void *state, size_t path);
    /* Gets each path's result, after which its steps are not asked for again. */
    void (*take)(void *state, size_t path, uint64_t probe_time, uint64_t error);
} probed_paths;

/* A lack of memory shows in the log's budget. */
void estimate_probe_times(mprof_log *log, const probed_paths *paths);

#endif
