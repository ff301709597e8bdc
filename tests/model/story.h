/* A log's events as text that a test can compare, one to a line:
 *
 *     thread-number time kind path [type or duration] [flags]
 *     1 30 leave Main;Work 20 unwound
 *
 * Only events that have a path, and gaps, are told. Without stacks, a call has
 * its method in place of a path. Names are looked up last, when they are final. */
#ifndef TESTS_MODEL_STORY_H
#define TESTS_MODEL_STORY_H

#include "tests/support/log_writer.h"
#include "tests/support/run.h"

/* Reads to the end or a failure. The run's text is then the story. */
test_run *read_story(GBytes *log, const char *const *options);
/* Reads to the end or a failure, and drops the events. */
test_run *read_through(GBytes *log, const char *const *options);
/* Goes on with an open run, and appends the events to the array unless that is NULL. Their
 * lists and strings are no longer valid. */
void pull_events(test_run *run, GArray *events);

/* Writes the story of what a pipeline gives its emitters, in time order. */
extern const mprof_emitter story_emitter;

#endif
