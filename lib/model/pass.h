/* One pass over a log: it turns runs of records into batches of events. */
#ifndef MODEL_PASS_H
#define MODEL_PASS_H

#include "lib/model/stacks.h"
#include "lib/model/survey.h"
#include "lib/order/sequence.h"

/* Small enough to stay in the fastest cache between its writer and its readers. */
enum { BATCH_SIZE = 256 };

typedef enum {
    CALLS_AND_OBJECTS_LEFT_OUT, /* for the first pass; bundles stand for the objects */
    CALLS_LEFT_OUT, /* in the first pass, bundles stand for the old objects of heap shots */
    CALLS_AS_LOGGED,
    CALLS_WITH_STACKS,    /* and paths for every event */
    CALLS_WITH_FEW_LEAVES /* the same, but most leaves, waits and busy spells are missing */
} call_treatment;

typedef struct {
    mprof_log *log;
    sequence *sequence;
    survey *survey; /* in the first pass; else NULL */
    call_treatment calls;
    bool names_frames; /* a later pass without calls cannot */
    stacks stacks;

    run run;
    bool expects_braid;
    bool records_ended;
    size_t stacks_closed;
    mprof_event events[BATCH_SIZE + MOST_EVENTS_OF_A_STEP];
} pass;

/* The sequence has begun its pass. */
void pass_begin(pass *p, mprof_log *log, sequence *records, survey *totals, call_treatment calls,
                bool all_frames);
void pass_end(pass *p);

/* Fills the events, and gives their number, which can be 0. False at the end. */
bool pass_next(pass *p, size_t *count);

#endif
