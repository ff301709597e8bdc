/* Gathers the events of a stop of the world. The pause is the unit to work with: its last moves
 * come after its collection's end, and in Mono 4.8 even after its heap shot. */
#ifndef HEAP_PAUSES_H
#define HEAP_PAUSES_H

#include "lib/model/log.h"

#include <mprof/heap.h>

typedef struct {
    mprof_log *log;
    bool keeps_references;
    uint32_t count; /* of the pauses that mattered, with the one that is due */
    size_t shots_passed;

    bool open, due;
    bool has_phases, has_sync_points, restarting;
    int64_t start, end;
    uint32_t thread, minor, major;
    VECTOR(mprof_logged_move) moves;
    VECTOR(mprof_logged_root) roots;

    uint32_t shot_number; /* 0 unless a whole shot is here, or on its way */
    bool in_shot;
    uint32_t shot_thread;
    VECTOR(mprof_shot_object) objects;
    VECTOR(uint64_t) targets;
    VECTOR(uint32_t) offsets;
} pause_recorder;

void pauses_init(pause_recorder *p, mprof_log *log, bool keeps_references);
void pauses_clear(pause_recorder *p);

/* Takes an event in time order that is no call and no heap shot's object. If it shows that the
 * pause is over without belonging to it, it is refused: handle the pause that is now due, and offer
 * it again. While no pause is open, allocations can be left out. */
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
    return p->minor || p->major;
}

#endif
