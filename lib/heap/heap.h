/* Follows each object from its allocation to its death. */
#ifndef HEAP_HEAP_H
#define HEAP_HEAP_H

#include "lib/heap/field_names.h"
#include "lib/heap/objects.h"
#include "lib/heap/survivors.h"

/* On an event that a filter leaves out. The heap must still see it. */
enum { EVENT_FILTERED = 0x8000 };

/* A GC handle that keeps its object alive. */
typedef struct {
    uint64_t object; /* its id; 0 if the handle is freed or filtered, or the object unknown */
    uint32_t path;   /* that made the handle */
} strong_handle;

struct mprof_heap {
    mprof_log *log;
    heap_layout layout;          /* takes the first pass */
    survivor_analysis survivors; /* takes a pass of its own, if heap_needs_survivor_pass() */
    mprof_heap_layout public_layout;

    object_table objects;
    uint64_t last_id;
    ranges root_ranges;
    VECTOR(strong_handle) handles;
    intmap handle_numbers; /* from Mono's, which it reuses, to a place in handles, from 1 */
    pause_recorder pauses;

    /* The pause that is handed out. */
    bool in_pause;
    mprof_pause pause;
    VECTOR(mprof_move) moves;
    mprof_shot shot;
    VECTOR(mprof_shot_root) roots;
    field_names fields;

    /* Where mprof_heap_seek() last stopped, until the objects change. */
    object_cursor cursor;
};

mprof_heap *heap_new(mprof_log *log);
void heap_free(mprof_heap *heap);

/* Ends the first pass. */
void heap_finalize_layout(mprof_heap *heap);
bool heap_needs_survivor_pass(const mprof_heap *heap);

/* Takes events in time order, adds what it knows of their objects, and returns how many it
 * took. It stops where a pause ends: call heap_begin_pause() before giving it more. */
size_t heap_follow(mprof_heap *heap, mprof_event *events, size_t count);
/* Applies the pause that has ended and returns it, or NULL if none has. */
mprof_pause *heap_begin_pause(mprof_heap *heap);
void heap_end_pause(mprof_heap *heap);

#endif
