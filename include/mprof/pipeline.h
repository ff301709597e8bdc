/* Runs any number of emitters over one reading of a log. */
#ifndef MPROF_PIPELINE_H
#define MPROF_PIPELINE_H

#include <mprof/emitter.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct mprof_pipeline mprof_pipeline;

/* The options are filters. They choose what is reported; a heap graph stays whole.
 *
 *   thread=N|NAME       May repeat. A name may have * and ? in it.
 *   from=TIME, to=TIME  Such as "1.5s" or "200ms". A call is clipped to the window.
 *   include=GLOB        Keep only frames whose method or assembly matches. May repeat.
 *   mine                Keep only the program's own frames, and any that "include" names.
 *   exclude=GLOB        Hide such frames. A hidden frame's cost goes to its caller.
 *   max-depth=N         Hide frames deeper than N.
 *   raw-time=yes        Keep the log's own times in the profile: estimate nothing.
 *
 * A call that is open at "from" gets an enter of that time, just before its thread's next
 * event. A filter that matches nothing fails the run with MPROF_ERROR_NO_DATA. */
mprof_pipeline *mprof_pipeline_new(const char *const *options, mprof_error *error);
void mprof_pipeline_free(mprof_pipeline *pipeline);

/* The sink stays the caller's: close it after a good run, or else discard it. It may be NULL,
 * for no output. The options are the emitter's own, and are copied.
 * One more, "file-name=NAME", gives job->extension to an output that has no path. */
mprof_status mprof_pipeline_add(mprof_pipeline *pipeline, const mprof_emitter *emitter,
                                mprof_sink *sink, const char *const *options, mprof_error *error);

/* Asks for a profile without an emitter. The needs are MPROF_NEED_ flags. */
void mprof_pipeline_require(mprof_pipeline *pipeline, uint32_t needs);

/* Runs once, on a reader that has given no batch. With no emitter and no need it only
 * completes the summary, which is the fastest way to it. Damage is no failure. */
mprof_status mprof_pipeline_run(mprof_pipeline *pipeline, mprof_reader *reader, mprof_error *error);

/* After a good run that needed one; or NULL. */
const mprof_profile *mprof_pipeline_profile(const mprof_pipeline *pipeline);

#ifdef __cplusplus
}
#endif

#endif
