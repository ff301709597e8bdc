/* A reader's passes, for the pipeline as well as for mprof_reader_next(). */
#ifndef PIPELINE_READER_H
#define PIPELINE_READER_H

#include "lib/model/pass.h"

#include <mprof/reader.h>

struct mprof_reader {
    mprof_log log;
    sequence sequence;
    summarizer summarizer;
    bool time_order, with_stacks, all_frames, strict, force;
    atomic_bool cancelled;

    mprof_warning_function on_warning;
    mprof_progress_function on_progress;
    void *user;
    size_t chunks_at_last_progress;
    double done;

    unsigned holders; /* beside its opener */
    unsigned passes_begun, passes_planned;
    bool in_pass;
    pass pass;
};

/* Keeps the reader until one more mprof_reader_free(), so that a caller may free a pipeline and
 * its reader in either order. */
mprof_reader *reader_hold(mprof_reader *r);

/* The first pass is in file order, and completes the log. Later ones are in time order. */
void reader_begin_pass(mprof_reader *r, pass_setup setup, reread_chance reread);
/* Gives at least one event, which the caller may change. False at the end of the pass, and on a
 * failure, which is in the log. */
bool reader_next_events(mprof_reader *r, mprof_event **events, size_t *count);
/* Stops a pass that has not reached its end. */
void reader_abandon_pass(mprof_reader *r);

/* As log_is_sound(), and it turns a cancellation into a failure. */
bool reader_is_sound(mprof_reader *r);
void reader_report_progress(mprof_reader *r, double done);
void reader_warn(mprof_reader *r, const char *format, ...) MPROF_PRINTF(2, 3);

#endif
