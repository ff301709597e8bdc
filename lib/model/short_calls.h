/* With CALLS_WITH_LEAVES, one event stands for a series of a thread's leaves. It never reaches an
 * emitter. */
#ifndef MODEL_SHORT_CALLS_H
#define MODEL_SHORT_CALLS_H

#include "lib/model/stacks.h"

#include <string.h>

enum { EVENT_SHORT_CALLS = 0x100 };

typedef struct grafted_node {
    uint32_t path, method, flags; /* as in a frame, but for the flag below */
    uint32_t depth;               /* the frames of its stack */
} grafted_node;

/* The call of a node without these is one plain leave. */
enum {
    NODE_IS_OUTERMOST = 0x2000,
    NODE_IS_SPECIAL = NODE_IS_OUTERMOST | MPROF_METHOD_HIDDEN | MPROF_METHOD_WAITS
};

typedef struct {
    const short_call *first, *end;
    const partial_tree *tree;
} short_calls;

static inline void
event_set_short_calls(mprof_event *event, short_calls calls)
{
    _Static_assert(sizeof calls <= sizeof event->allocation, "they take the place of its fields");
    memcpy(&event->allocation, &calls, sizeof calls);
}

static inline short_calls
event_short_calls(const mprof_event *event)
{
    short_calls calls;
    memcpy(&calls, &event->allocation, sizeof calls);
    return calls;
}

/* The series' own time is that of its last event. */
static inline int64_t
short_call_end(const short_call *call, int64_t series_time)
{
    return series_time - (uint32_t)((uint32_t)series_time - call->end);
}

/* Writes the events that a call stands for, and gives their number. */
size_t short_call_events(const mprof_event *series, const short_call *call,
                         mprof_event events[MOST_EVENTS_OF_A_STEP]);

#endif
