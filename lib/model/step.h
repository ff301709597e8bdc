/* What the parts of a pass share. */
#ifndef MODEL_STEP_H
#define MODEL_STEP_H

#include "lib/decode/backtrace.h"
#include "lib/model/pass.h"

/* What one step of a run works with. */
typedef struct {
    thread_series *series;
    shadow_stack *stack; /* or NULL */
    mprof_event *out;
    const mprof_event *limit;
} step;

/* Takes a series of allocations, or of a heap shot's objects, and returns the next record. */
const record *take_objects(pass *p, step *s, const record *at, const record *end);

/* For resolve_frames(). */
void name_frames(symbols *names, backtrace *frames, int64_t time);

static inline void
resolve_frames(pass *p, const mprof_event *event)
{
    symbols *names = &p->log->symbols;
    if (!(event->flags & MPROF_EVENT_HAS_BACKTRACE) || backtrace_of(event)->named)
        return;
    name_frames(names, backtrace_of(event), event->time);
    if (event->count && event->count >= names->max_frames)
        symbols_marker(names, MARKER_CALLERS_CUT);
}

#endif
