/* The first pass's totals: the summary, and the damage that only events show. */
#ifndef MODEL_SUMMARIZER_H
#define MODEL_SUMMARIZER_H

#include "lib/input/damage.h"
#include "lib/model/log.h"

/* The first pass coalesces objects, as chunk.h tells, if it hands out no events. */
enum { EVENT_IS_COALESCED = 0x4000 };

static inline void
event_mark_coalesced(mprof_event *event, uint32_t members)
{
    event->flags |= EVENT_IS_COALESCED;
    event->path = members;
}

static inline uint32_t
event_members(const mprof_event *event)
{
    return event->flags & EVENT_IS_COALESCED ? event->path : 1;
}

typedef struct {
    bool open;
    uint64_t offset;
    mprof_heapshot_totals totals;
} open_heapshot;

typedef struct {
    mprof_log *log;
    damage_record damage;
    mprof_kind_totals kinds[LOGGED_KIND_COUNT];
    VECTOR(mprof_heapshot_totals) heapshots;
    VECTOR(open_heapshot) open_shots; /* by thread */
    VECTOR(int64_t) last_majors;      /* by thread: when it last began a major collection, or 0 */
    mprof_damage published[DAMAGE_KIND_COUNT];
} summarizer;

void summarizer_init(summarizer *s, mprof_log *log);
void summarizer_clear(summarizer *s);

void summarizer_chunk(summarizer *s, const chunk *c);
/* Takes a series of one thread's allocations, or of its heap shot's objects. */
void summarizer_objects(summarizer *s, const mprof_event *events, size_t count);
/* Takes every other event but the calls. */
void summarizer_event(summarizer *s, const mprof_event *event);
/* Completes the log, with the damage that was met on the way to its buffers. */
void summarizer_finish(summarizer *s, const damage_record *of_input);

#endif
