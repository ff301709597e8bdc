/* Connects the fast text writer to a job's sink, and has the other small things that emitters
 * share. */
#ifndef FORMATS_COMMON_OUTPUT_H
#define FORMATS_COMMON_OUTPUT_H

#include "lib/support/budget.h"
#include "lib/support/text.h"

#include <mprof/budget.h>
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

/* Writes 1234 with 2 decimals as "12.34". */
static inline void
text_fixed(text *out, uint64_t value, unsigned decimals)
{
    uint64_t one = 1;
    while (decimals--)
        one *= 10;
    text_decimal(out, value / one);
    char *point = text_room(out, TEXT_NUMBER_SIZE);
    text_advance(out, format_decimal(point, one + value % one));
    *point = '.';
}

static inline uint64_t
events_of_kind(const mprof_summary *summary, size_t kind)
{
    return kind < summary->kind_count ? summary->kinds[kind].events : 0;
}

/* For all that grows with the log. NULL in the release() of a job that never ran. */
static inline budget *
job_budget(const mprof_job *job)
{
    return job->log ? mprof_log_budget(job->log) : NULL;
}

static inline mprof_status
fail_without_memory(mprof_job *job)
{
    return mprof_fail(
        job->error, MPROF_ERROR_LIMIT,
        "writing the output needs more than the system or the limit max-memory allows");
}

#endif
