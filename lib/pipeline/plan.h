/* Decides which passes a run makes, and what each of them does. */
#ifndef PIPELINE_PLAN_H
#define PIPELINE_PLAN_H

#include "lib/model/pass.h"

/* What a run is asked for. */
typedef struct {
    uint32_t needs; /* MPROF_NEED_ flags, with those that they imply */
    bool has_filters;
    bool has_window;
    bool has_listeners; /* which take events */
    call_mode calls;    /* as they want them */
} demands;

typedef struct {
    pass_setup first, last; /* without a tally */
    bool has_last;
    reread_chance reread;
    bool listeners_wait;    /* for the last pass */
    bool notes_heap_layout; /* in the first pass */
    bool tries_survivors;   /* in the first pass, to spare them their own */
    bool follows_heap;      /* in the last pass */
    bool recounts_calls;    /* the first pass's tally is stale */
} plan;

/* Before the first pass this goes by the log's header. Ask again after it, for the rest. */
plan plan_passes(const demands *asked, const mprof_log *log);

#endif
