/* One pass over a log: it turns runs of records into batches of events. */
#ifndef MODEL_PASS_H
#define MODEL_PASS_H

#include "lib/model/stacks.h"
#include "lib/model/summarizer.h"
#include "lib/order/sequence.h"

/* Small enough to stay in the fastest cache between its writer and its readers. */
enum { BATCH_SIZE = 256 };

typedef struct {
    decode_mode mode;
    bool keeps_stacks; /* and gives every event its path; a partial tree needs this */
    call_tally *tally; /* for the stacks to add to; or NULL */
} pass_setup;

typedef struct {
    mprof_log *log;
    sequence *sequence;
    summarizer *summarizer; /* in the first pass; else NULL */
    pass_setup setup;
    stacks stacks;

    run run;
    bool threads_take_turns; /* at allocating, to judge by the last runs */
    bool records_ended;
    size_t stacks_closed;
    mprof_event events[BATCH_SIZE + MOST_EVENTS_OF_A_STEP];
} pass;

void pass_begin(pass *p, mprof_log *log, sequence *records, summarizer *totals, pass_setup setup,
                bool all_frames);
/* The sequence's range_check, with the pass as its user. */
bool pass_check_range(void *user, chunk *first, bool is_new);
void pass_end(pass *p);

/* Fills the events, and gives their number, which can be 0. False at the end. */
bool pass_next(pass *p, size_t *count);

#endif
