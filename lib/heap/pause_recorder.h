/* Gathers the moves, roots and heap shot of a pause. */
#ifndef HEAP_PAUSE_RECORDER_H
#define HEAP_PAUSE_RECORDER_H

#include "lib/model/log.h"
#include "lib/model/pauses.h"

#include <mprof/heap.h>

typedef struct {
    mprof_log *log;
    bool keeps_references;
    uint32_t count; /* of the pauses that mattered, with the one that is due */
    size_t shots_passed;

    pause_tracker pause;
    bool collects; /* a collection begins or ends in it */
    VECTOR(mprof_logged_move) moves;
    VECTOR(mprof_logged_root) roots;

    uint32_t shot_number; /* 0 unless a whole shot is here, or on its way */
    VECTOR(mprof_shot_object) objects;
    VECTOR(uint64_t) targets;
    VECTOR(uint32_t) offsets;
} pause_recorder;

void pauses_init(pause_recorder *p, mprof_log *log, bool keeps_references);
void pauses_clear(pause_recorder *p);

/* As pause_tracker_take(). While no pause is open, allocations can be left out. */
bool pauses_take(pause_recorder *p, const mprof_event *event);

/* Takes the objects of heap shots that the events start with, and gives their number. */
size_t pauses_take_objects(pause_recorder *p, const mprof_event *events, size_t count);

/* Makes a pause due that the log's end has left open. */
void pauses_end_of_log(pause_recorder *p);
/* Forgets the pause that was due. */
void pauses_reset(pause_recorder *p);

/* Whether it tells what left the nursery, and so what died there. */
static inline bool
pause_empties_nursery(const pause_recorder *p)
{
    return p->pause.minor || p->pause.major;
}

#endif
