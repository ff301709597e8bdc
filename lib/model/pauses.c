#include "lib/model/pauses.h"

#include <glib.h>

void
pause_tracker_close(pause_tracker *p)
{
    p->due = p->open;
    p->has_shot &= !p->in_shot;
    p->in_shot = false;
}

static void
join(pause_tracker *p, const mprof_event *event)
{
    if (!p->open) {
        p->open = true;
        p->start = p->end = p->last_mark = event->time;
        p->thread = event->thread;
    }
    /* The walk has no event at its start: from Mono 5 on, that of a shot precedes the collection.
     * Without phases, the collection itself is all that lies between the sync points. */
    bool ends_profilers_work = event->kind == MPROF_EVENT_HEAP_END ||
                               (event->kind == MPROF_EVENT_SYNC_POINT && p->has_phases);
    if (ends_profilers_work && event->time > p->last_mark)
        p->profiler_time += (uint64_t)(event->time - p->last_mark);
    if (event->kind != MPROF_EVENT_GC_MOVES && event->kind != MPROF_EVENT_HEAP_ROOTS)
        p->last_mark = MAX(p->last_mark, event->time);
    p->end = MAX(p->end, event->time);
}

static void
take_phase(pause_tracker *p, const mprof_event *event)
{
    unsigned phase = event->gc.phase;
    if (phase == MPROF_GC_POST_START_WORLD_UNLOCKED ||
        (phase == MPROF_GC_POST_START_WORLD && !p->open))
        return;
    /* Boehm's collections start before the world stops, and end after it has restarted. */
    bool ends_late = p->starts_early || !p->open;
    p->starts_early |= phase == MPROF_GC_PRE_STOP_WORLD && p->open;
    p->has_only_start = phase == MPROF_GC_START && !p->open;
    join(p, event);
    p->has_phases = true;
    if (phase == MPROF_GC_END)
        ++*(event->gc.generation ? &p->major : &p->minor);
    p->restarting |= phase == MPROF_GC_PRE_START_WORLD;
    if (phase == (ends_late ? MPROF_GC_END : MPROF_GC_POST_START_WORLD))
        pause_tracker_close(p);
}

static void
take_sync_point(pause_tracker *p, const mprof_event *event)
{
    if (event->sync.kind == MPROF_SYNC_WORLD_STOP) {
        join(p, event);
        p->has_sync_points = true;
    } else if (event->sync.kind == MPROF_SYNC_WORLD_START && p->open) {
        join(p, event);
        p->restarting = true;
        if (!p->has_phases)
            pause_tracker_close(p);
    }
}

static void
take_heap_event(pause_tracker *p, const mprof_event *event)
{
    join(p, event);
    if (event->kind == MPROF_EVENT_HEAP_START) {
        p->has_shot = p->in_shot = true;
        p->shot_thread = event->thread;
        p->shot_start = event->time;
    } else if (event->kind == MPROF_EVENT_HEAP_END && p->in_shot &&
               event->thread == p->shot_thread) {
        p->in_shot = false;
        p->shot_end = event->time;
        if (!p->has_phases && !p->has_sync_points)
            pause_tracker_close(p);
    }
}

/* Other threads run again before the stopping thread has logged that they do. */
static bool
shows_pause_is_over(const pause_tracker *p, const mprof_event *event)
{
    switch (event->kind) {
    case MPROF_EVENT_GC:
        return event->gc.phase == MPROF_GC_PRE_STOP_WORLD && !p->has_only_start;
    case MPROF_EVENT_HEAP_START:
        return p->has_shot && !p->in_shot;
    case MPROF_EVENT_ALLOCATION:
    case MPROF_EVENT_FINALIZE_OBJECT_START:
    case MPROF_EVENT_HANDLE_CREATED:
    case MPROF_EVENT_THROW:
    case MPROF_EVENT_MONITOR:
        return !p->in_shot && (p->restarting || (!p->has_phases && !p->has_sync_points));
    default:
        return false;
    }
}

bool
pause_tracker_take(pause_tracker *p, const mprof_event *event)
{
    if (p->open && shows_pause_is_over(p, event)) {
        pause_tracker_close(p);
        return false;
    }
    switch (event->kind) {
    case MPROF_EVENT_GC:
        take_phase(p, event);
        break;
    case MPROF_EVENT_SYNC_POINT:
        take_sync_point(p, event);
        break;
    case MPROF_EVENT_GC_MOVES:
    case MPROF_EVENT_HEAP_ROOTS:
    case MPROF_EVENT_HEAP_START:
    case MPROF_EVENT_HEAP_END:
        take_heap_event(p, event);
        break;
    case MPROF_EVENT_GAP: /* the rest of the pause may be in it */
        if (event->thread == p->thread)
            pause_tracker_close(p);
        break;
    default:
        break;
    }
    return true;
}
