/* Watches whether a log's pauses come out in file order as they do in time order, with the same
 * allocations between them. They do if each pause flushed the buffers of all threads. */
#ifndef HEAP_FILE_ORDER_H
#define HEAP_FILE_ORDER_H

#include "lib/model/pauses.h"

#include <glib.h>

typedef struct {
    int64_t latest_use;      /* of an object: its allocation, or a sign that it lives */
    int64_t latest_of_pause; /* among the events that make pauses */
    int64_t restart;         /* from when on the last pause would be over, for an allocation */
    bool differs;
} file_order;

#define FILE_ORDER_START ((file_order){INT64_MIN, INT64_MIN, INT64_MIN, false})

/* Each takes an event before the recorder does. */
static inline void
file_order_note_use(file_order *order, const mprof_event *event)
{
    order->latest_use = MAX(order->latest_use, event->time);
    order->differs |= event->time <= order->restart;
}

/* False if the recorder must not get the event. */
bool file_order_note_other(file_order *order, const pause_tracker *pause, const mprof_event *event);

#endif
