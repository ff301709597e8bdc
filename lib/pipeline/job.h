/* One emitter writing one output. */
#ifndef PIPELINE_JOB_H
#define PIPELINE_JOB_H

#include "lib/pipeline/reader.h"

#include <mprof/emitter.h>

typedef struct {
    mprof_job public; /* first, so that the two convert */
    mprof_emitter emitter;
    char **options;
    mprof_error error;
    /* While it runs. */
    mprof_reader *reader;
    GHashTable *warnings; /* given so far, by all of the pipeline's jobs */
} output_job;

/* Checks the options and configures the emitter. NULL on failure. */
output_job *job_new(const mprof_emitter *emitter, mprof_sink *sink, const char *const *options,
                    mprof_error *error);
void job_free(output_job *j);

/* Takes what a callback returned. If that or the sink failed, so does the run. */
void job_check(output_job *j, mprof_status status);

#endif
