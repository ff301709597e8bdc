/* Puts the events of parallel runs in time order. */
#ifndef ORDER_INTERLEAVE_H
#define ORDER_INTERLEAVE_H

#include "lib/order/merge.h"

/* There is an event for each record, one run's after another's. */
void interleave_events(const parallel_runs *parallel, const mprof_event *by_run,
                       mprof_event *by_time);

#endif
