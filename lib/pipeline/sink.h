/* What the pipeline may do with a sink. Each function takes NULL. */
#ifndef PIPELINE_SINK_H
#define PIPELINE_SINK_H

#include <mprof/sink.h>
#include <stdatomic.h>

/* The path that it was opened with, or NULL. */
const char *sink_path(const mprof_sink *sink);
/* While the flag is set, writing fails. NULL stops the watch. */
void sink_watch(mprof_sink *sink, const atomic_bool *cancelled);
/* Writes all that is held back, so that only putting the output in place is left to fail. */
void sink_flush(mprof_sink *sink);
/* The first failure, or NULL. */
const mprof_error *sink_failure(const mprof_sink *sink);

#endif
