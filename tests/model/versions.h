/* Runs a test once for each data version and pointer size, with a new writer. */
#ifndef TESTS_MODEL_VERSIONS_H
#define TESTS_MODEL_VERSIONS_H

#include "tests/model/story.h"
#include "tests/support/check.h"

typedef struct versioned_test {
    void (*check)(log_writer *w);
    unsigned first, last;
} versioned_test;

void run_versioned_test(void **state);

/* An entry for cmocka's table of tests. */
#define IN_VERSIONS(check, first, last)                                                            \
    {                                                                                              \
#check, run_versioned_test, NULL, NULL, &(versioned_test)                                  \
        {                                                                                          \
            check, first, last                                                                     \
        }                                                                                          \
    }
#define IN_EVERY_VERSION(check) IN_VERSIONS(check, LOG_OLDEST, LOG_NEWEST)

/* Finishes the log, checks that all of it can be read, and gives its first event of a kind. That
 * lasts until the next call, and read_log() names its ids. */
const mprof_event *read_back(log_writer *w, mprof_event_kind kind);
/* The following event of that kind. */
const mprof_event *read_next(mprof_event_kind kind);
const mprof_log *read_log(void);

/* An address in the upper half of what the runtime's pointers can hold. */
uint64_t high_address(const log_writer *w, uint32_t offset);

#endif
