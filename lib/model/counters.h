/* The runtime's counters, which are described once and then logged as changes. */
#ifndef MODEL_COUNTERS_H
#define MODEL_COUNTERS_H

#include "lib/model/strings.h"
#include "lib/support/intmap.h"
#include "lib/support/vector.h"

#include <mprof/event.h>

typedef struct {
    string_table names;
    intmap places;               /* by index; one more than the place */
    VECTOR(mprof_counter) known; /* "logged" holds the sum of the changes */

    /* What the estimates of time use. Each is 0 if it is not logged. */
    double user_time, system_time; /* of the process, in ns */
    int64_t last_read;             /* when those held */
    double cores, slowest_probe;   /* only record logs these */
} counters;

void counters_init(counters *c, budget *b);
void counters_clear(counters *c);
void counters_rewind(counters *c);

/* Takes descriptions, and completes values. */
void counters_resolve(counters *c, mprof_event *event);

#endif
