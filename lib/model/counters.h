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
    double cores;                /* that the program could use, if record logged that; else 0 */
} counters;

void counters_init(counters *c, budget *b);
void counters_clear(counters *c);
void counters_rewind(counters *c);

/* Takes descriptions, and completes values. */
void counters_resolve(counters *c, mprof_event *event);

#endif
