/* The first pass's totals: the summary, and the damage that only events show. */
#ifndef MODEL_SURVEY_H
#define MODEL_SURVEY_H

#include "lib/input/damage.h"
#include "lib/model/log.h"

/* The first pass gives bundles of objects, as chunk.h tells, if it hands out no events. */
enum { EVENT_IS_BUNDLE = 0x4000 };

static inline void
event_make_bundle(mprof_event *event, uint32_t members)
{
    event->flags |= EVENT_IS_BUNDLE;
    event->path = members;
}

static inline uint32_t
event_members(const mprof_event *event)
{
    return event->flags & EVENT_IS_BUNDLE ? event->path : 1;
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
} survey;

void survey_init(survey *s, mprof_log *log);
void survey_clear(survey *s);

void survey_chunk(survey *s, const chunk *c);
/* Takes a series of one thread's allocations, or of its heap shot's objects. */
void survey_objects(survey *s, const mprof_event *events, size_t count);
/* Takes every other event but the calls. */
void survey_event(survey *s, const mprof_event *event);
/* Completes the log, with the damage that was met on the way to its buffers. */
void survey_finish(survey *s, const damage_record *of_input);

#endif
