/* Recognizes the stops of the world. The pause is the unit to work with: its last moves come after
 * its collection's end, and in Mono 4.8 even after its heap shot. */
#ifndef MODEL_PAUSES_H
#define MODEL_PAUSES_H

#include <mprof/event.h>
#include <stdbool.h>

/* It starts zeroed. Zero it again once a pause that is due has been read. */
typedef struct {
    int64_t start, end;
    uint32_t thread, minor, major; /* the collections that ended in it */
    bool has_shot;                 /* one that ended, if the pause is due */
    int64_t shot_start, shot_end;  /* the profiler's walk of the heap */
    uint64_t profiler_time;        /* that walk, and writing out every thread's buffer */

    int64_t last_mark; /* the latest event but for moves and roots, which not every user passes */
    bool open, due;
    bool has_phases, has_sync_points, restarting, in_shot, has_only_start, starts_early;
    uint32_t shot_thread;
} pause_tracker;

/* Takes events in time order. It needs the GC events, the sync points and the starts and ends of
 * heap shots; moves, roots and signs of running threads refine a pause's end. An event that shows
 * the pause to be over is refused: read the pause that is now due, and offer the event again. */
bool pause_tracker_take(pause_tracker *p, const mprof_event *event);
/* For the log's end: makes an open pause due. */
void pause_tracker_close(pause_tracker *p);

/* What the pause would have taken without the profiler, but for the logging of moves and roots.
 * Every analysis means this by a pause's length. */
static inline uint64_t
pause_program_time(const pause_tracker *p)
{
    return (uint64_t)(p->end - p->start) - p->profiler_time;
}

#endif
