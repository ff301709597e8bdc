#include "lib/heap/file_order.h"

static bool
is_phase(const mprof_event *event, unsigned phase)
{
    return event->kind == MPROF_EVENT_GC && event->gc.phase == phase;
}

/* These only close a pause that is restarting, as an allocation would. */
static bool
confirms_restart(const mprof_event *event)
{
    return is_phase(event, MPROF_GC_POST_START_WORLD) ||
           (event->kind == MPROF_EVENT_SYNC_POINT && event->sync.kind == MPROF_SYNC_WORLD_START);
}

static bool
makes_pause(const mprof_event *event)
{
    switch (event->kind) {
    case MPROF_EVENT_GC:
        return !is_phase(event, MPROF_GC_POST_START_WORLD_UNLOCKED);
    case MPROF_EVENT_SYNC_POINT:
        return event->sync.kind != MPROF_SYNC_PERIODIC;
    case MPROF_EVENT_GC_MOVES:
    case MPROF_EVENT_HEAP_ROOTS:
    case MPROF_EVENT_HEAP_START:
    case MPROF_EVENT_HEAP_END:
        return true;
    default:
        return false;
    }
}

bool
file_order_note_other(file_order *order, const pause_tracker *pause, const mprof_event *event)
{
    order->differs |= event->kind == MPROF_EVENT_GAP;
    if (!makes_pause(event))
        return true;
    /* It follows its own pause's last flush, so the next pause can have begun in the file. */
    if (confirms_restart(event) && event->time < order->latest_of_pause)
        return false;
    order->differs |= event->time < order->latest_of_pause;
    order->latest_of_pause = event->time;
    if (is_phase(event, MPROF_GC_PRE_STOP_WORLD) || confirms_restart(event)) {
        order->differs |= pause->open && !pause->restarting;
    } else if (!pause->has_phases) {
        order->differs = true; /* any allocation would end such a pause */
    } else if (pause->restarting || is_phase(event, MPROF_GC_PRE_START_WORLD)) {
        order->differs |= event->time <= order->latest_use;
        order->restart = event->time;
    }
    return true;
}
