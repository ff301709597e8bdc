/* A log's records, pass after pass: first in file order, and then in time order. */
#ifndef ORDER_SEQUENCE_H
#define ORDER_SEQUENCE_H

#include "lib/decode/framer.h"
#include "lib/order/braid.h"

typedef struct {
    source source;
    layout layout;
    budget *budget;
    unsigned jobs;

    /* The loader writes these, on any thread. Read them when no pass is running. */
    mprof_error failure;
    damage_record damage;
    window window;
    framer framer;
    source spool;
    decode_mode mode;
    size_t reloaded;
    _Atomic uint64_t source_position;

    bool indexing, spooling;
    bool gap_was_passed; /* a buffer came after a stretch that was lost */
    buffer_index index;
    size_t chunks_done; /* in this pass */
    feed *feed;
    merge *merge; /* NULL in the first pass */
    chunk *spent; /* the last run ended it */
} sequence;

/* The source, budget and jobs are set. Reads the file's header. */
bool sequence_open(sequence *s, bool force, mprof_summary *summary);
void sequence_close(sequence *s);

/* Whether later passes are possible without a spool. */
bool sequence_rereads_freely(const sequence *s);

void sequence_begin_first_pass(sequence *s, decode_mode mode, bool read_again);
void sequence_begin_later_pass(sequence *s, decode_mode mode);
void sequence_end_pass(sequence *s);

/* False at the end of the pass, and on failure. In the first pass a run is a whole chunk, even
 * an empty one. A chunk lasts until the call after its last run. */
bool sequence_next(sequence *s, run *r);

/* As merge_next_braid(). */
bool sequence_next_braid(sequence *s, braid *b);

/* The share of this pass that is done, or -1. */
double sequence_progress(const sequence *s);

#endif
