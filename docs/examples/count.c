/* A plug-in: the format "count", which writes the number of calls in a log. */
#include <inttypes.h>
#include <mprof/mprof.h>

static const char *
lacks_calls(const mprof_summary *summary)
{
    return summary->calls ? NULL : "calls";
}

static mprof_status
count_calls(mprof_job *job, const mprof_batch *batch)
{
    uint64_t *calls = job->state;
    for (size_t i = 0; i < batch->count; i++)
        *calls += batch->events[i].kind == MPROF_EVENT_ENTER;
    return MPROF_OK;
}

static mprof_status
write_total(mprof_job *job)
{
    const uint64_t *calls = job->state;
    const char *label = mprof_job_option(job, "label");
    mprof_sink_printf(job->sink, "%s: %" PRIu64 "\n", label ? label : "Total number of calls",
                      *calls);
    return MPROF_OK;
}

const mprof_emitter mprof_plugin = {
    .abi = MPROF_EMITTER_ABI,
    .size = sizeof(mprof_emitter),
    .name = "count",
    .summary = "The number of calls, as one line of text",
    .extensions = (const char *const[]){".count", NULL},
    .options = (const mprof_option[]){{"label", "TEXT", "What to write before the number"}, {0}},
    .state_size = sizeof(uint64_t),
    .lacks = lacks_calls,
    .events = count_calls,
    .finish = write_total,
};
