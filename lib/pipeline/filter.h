/* Applies a selection to events with stacks, and keeps their enters and leaves balanced. */
#ifndef PIPELINE_FILTER_H
#define PIPELINE_FILTER_H

#include "lib/pipeline/selection.h"

typedef struct {
    uint32_t open_path; /* the calls that began before the window */
    bool in_window;
} filtered_thread;

typedef struct {
    const selection *selection;
    mprof_log *log;
    bool all_frames;
    bool maps_paths;              /* which takes a complete log */
    VECTOR(uint32_t) shown_paths; /* by path: what is left of it */
    VECTOR(filtered_thread) threads;
    VECTOR(mprof_event) events;
} filter;

void filter_clear(filter *f);

/* By path: what is left of it, with the names that came late. NULL if each is itself, and if there
 * is no memory. */
const uint32_t *filter_shown_paths(filter *f);

/* Fills f->events. A call that is left out is dropped; any other event gets EVENT_FILTERED,
 * since the heap must see it. */
void filter_apply(filter *f, const mprof_event *events, size_t count);
/* Removes the events that have EVENT_FILTERED, and returns how many are left. */
size_t filter_drop_marked(mprof_event *events, size_t count);

#endif
