/* Connects the fast text writer to a job's sink. */
#ifndef FORMATS_OUTPUT_H
#define FORMATS_OUTPUT_H

#include "lib/support/text.h"

#include <mprof/emitter.h>

static inline void
drain_to_sink(void *sink, const void *bytes, size_t size)
{
    mprof_sink_write(sink, bytes, size);
}

static inline void
output_init(text *out, const mprof_job *job)
{
    text_init(out, drain_to_sink, job->sink);
}

#endif
