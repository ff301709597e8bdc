/* Gives a reader its bytes as a pipe would: in pieces, once, and perhaps without end. */
#ifndef TESTS_MODEL_FEED_H
#define TESTS_MODEL_FEED_H

#include "tests/support/run.h"

typedef struct feed {
    GBytes *head;
    GBytes *repeated; /* follows the head for ever; or NULL */
    size_t piece;     /* the most that one read gives; or 0 */
    int failure;      /* the errno that follows the head; or 0 */
    uint64_t given;
} feed;

/* Like open_log(). The feed must outlive the run. */
test_run *open_feed(feed *source, const char *const *options);

#endif
