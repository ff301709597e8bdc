/* Runs the heap model over a log, and shows each pause to a test. */
#ifndef TESTS_HEAP_WATCH_H
#define TESTS_HEAP_WATCH_H

#include "tests/support/run.h"

typedef void (*pause_watcher)(void *user, mprof_job *job, const mprof_pause *pause);

/* Fails the test if the run fails. */
void watch_pauses(GBytes *log, pause_watcher watcher, void *user);

#endif
