/* A log's records, pass after pass: first in file order, and then in time order. */
#ifndef ORDER_SEQUENCE_H
#define ORDER_SEQUENCE_H

#include "lib/order/clock.h"
#include "lib/order/merge.h"
#include "lib/order/prefetch.h"
#include "lib/order/reorder.h"

/* Whether a later pass will follow the first. Gzip and piped input must be spooled for that. */
typedef enum { REREAD_NEVER, REREAD_UNLIKELY, REREAD_LIKELY } reread_chance;

/* Sees each range before its records. False asks for each of its buffers as a range of its own,
 * which is not new, and then for a record of every event. */
typedef bool (*range_check)(void *user, chunk *first, bool is_new);

typedef struct {
    source source;
    layout layout;
    budget *budget;
    unsigned jobs;
    size_t range_bytes; /* at which a range of calls ends; 0 leaves all calls to the stacks */
    decode_mode mode;
    chunk_pool pool;

    /* The loader writes these, on any thread. Read them when no pass is running. */
    mprof_error failure;
    damage_record damage;
    window window;
    framer framer;
    reorder_queue reorder;
    source spool;
    reread_chance reread; /* NEVER once a spool is given up */
    uint32_t loaded;
    _Atomic uint64_t source_position;

    log_clock clock;
    bool indexing;
    bool gap_was_passed; /* a buffer came after a stretch that was lost */
    buffer_index index;
    size_t chunks_done; /* in this pass */

    prefetch_queue *queue;
    range_check check;
    void *user;
    chunk *range; /* what is left of the current one */
    merge *merge; /* NULL in the first pass */
    chunk *spent; /* the last run ended it */
} sequence;

enum { USUAL_RANGE_BYTES = 1 << 20 };

/* The source, budget, jobs and range_bytes are set. Reads the file's header. */
bool sequence_open(sequence *s, bool force, mprof_summary *summary);
void sequence_close(sequence *s);

/* The chance is for the first pass to know. */
void sequence_begin_pass(sequence *s, decode_mode mode, reread_chance reread, range_check check,
                         void *user);
void sequence_end_pass(sequence *s);

/* False at the end of the pass, and on failure. In the first pass a run is a whole chunk, even
 * an empty one. A chunk lasts until the call after its last run. */
bool sequence_next(sequence *s, run *r);
/* In time order and without gaps, as merge_next_parallel(). */
bool sequence_next_parallel(sequence *s, parallel_runs *found);

/* The share of this pass that is done, or -1. */
double sequence_progress(const sequence *s);

#endif
