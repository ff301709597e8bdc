/* The heap model: each object from its allocation, through its moves, to the
 * pause where it is known to be dead. An emitter gets it with MPROF_NEED_HEAP. */
#ifndef MPROF_HEAP_H
#define MPROF_HEAP_H

#include <mprof/event.h>
#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct mprof_heap mprof_heap;

enum {
    MPROF_OBJECT_ALLOCATION_LOGGED = 1, /* else it was first seen in a heap shot */
    MPROF_OBJECT_FILTERED = 2,          /* a filter left its allocation out */
    MPROF_OBJECT_MOVED = 4,             /* in this pause */
    MPROF_OBJECT_FIRST_SEEN = 8         /* in this pause's heap shot */
};

/* A live object. Without heap shots, an old object counts as live until its address is reused. */
typedef struct mprof_object {
    uint64_t address;
    uint64_t id;   /* from 1, rising with time; it stays the same across moves */
    uint32_t size; /* as allocated, or else as first listed */
    uint32_t type;
    uint32_t path;  /* of its allocation, or 0 */
    uint16_t space; /* mprof_space */
    uint16_t flags;
    uint64_t reserved[2];
} mprof_object;

/* Finds the live object with the lowest address that is not below the given
 * one. A walk in ascending order takes constant time for each step. */
bool mprof_heap_seek(mprof_heap *heap, uint64_t address, mprof_object *object);

typedef struct mprof_region {
    uint64_t start, size;
    uint32_t space; /* mprof_space */
    uint32_t reserved;
} mprof_region;

/* What is known of the heap before its first event. */
typedef struct mprof_heap_layout {
    /* Every object starts in a region of its space, and at most 8 KiB of it lies past the
     * end. Sorted by space, then start. Regions of different spaces can overlap. */
    size_t region_count;
    const mprof_region *regions;
    /* By how many bytes a logged size can be too large, and so overlap the next object. */
    uint32_t size_excess;
} mprof_heap_layout;

const mprof_heap_layout *mprof_heap_get_layout(const mprof_heap *heap);

typedef struct mprof_shot_object {
    uint64_t address; /* mprof_heap_seek() gives its id and allocation */
    uint32_t type;
    uint32_t size;            /* of its slot in the heap, which can be more than was allocated */
    uint32_t first_reference; /* they end where the next object's begin */
    uint16_t space;           /* mprof_space */
    uint16_t reserved;
} mprof_shot_object;

typedef struct mprof_shot_reference {
    uint32_t target; /* an index of objects */
    uint32_t offset; /* of the field, in bytes: see mprof_heap_field_name() */
} mprof_shot_reference;

/* Distinct in object, kind and holder. Weak roots are left out. */
typedef struct mprof_shot_root {
    uint32_t object; /* an index of objects */
    uint32_t kind;   /* mprof_root_kind */
    uint32_t type;   /* the class of a static, from data version 15 on; or 0 */
    uint32_t thread; /* of a stack or a thread static; or 0 */
    uint32_t flags;  /* MPROF_ROOT_PINS and so on */
    uint32_t offset; /* with a type: of the first of its static fields that hold the object */
} mprof_shot_root;

/* A heap shot as a graph. Boehm's have no objects. */
typedef struct mprof_shot {
    uint32_t number; /* from 1, as in the summary */
    uint32_t object_count, reference_count, root_count;
    /* One more entry follows the last object, for its first_reference. */
    const mprof_shot_object *objects;
    const mprof_shot_reference *references;
    const mprof_shot_root *roots; /* sorted by kind, type, thread number and object */
} mprof_shot;

/* The name of a reference in the shot that is being handed out: "next", "pair.key", "[i]" or
 * "[i].value", and for a backing field its property's. It lives as long as the log, and comes from
 * the assemblies, as in source.h. The first call on a shot takes time for each of its objects.
 *
 * NULL unless the type's layout agrees with all that the shot has of it. If note is not NULL and
 * *note is, that then gets a sentence on the cause; but not with the option "no-assemblies". */
const char *mprof_heap_field_name(mprof_heap *heap, uint32_t type, uint32_t offset,
                                  const char **note);
/* The same for a static field. NULL, with no note, for a root without a type. */
const char *mprof_heap_static_name(mprof_heap *heap, const mprof_shot_root *root,
                                   const char **note);

/* Such as "static" or "GC handle". Never NULL. */
const char *mprof_root_kind_name(unsigned kind);

/* A move of an object that the model knows. */
typedef struct mprof_move {
    uint64_t from, to;
    uint32_t size;
    uint8_t from_space, to_space; /* mprof_space */
    uint16_t flags;               /* the object's */
} mprof_move;

/* One stop of the world. While it is handed out, the heap is as the pause left
 * it, so mprof_heap_seek() walks the survivors. Borrowed for the callback. */
typedef struct mprof_pause {
    int64_t time, duration;
    uint32_t thread;
    /* The collections that ended in it: none where a concurrent one only began. */
    uint32_t minor_collections, major_collections;
    size_t move_count;
    const mprof_move *moves; /* in the order they happened */
    /* By mprof_space, before and after. Upper bounds unless the pause is exact. */
    uint64_t bytes_before[4], bytes_after[4], objects_after[4];
    bool exact;             /* a heap shot told what is alive */
    bool in_window;         /* false if the pipeline's "from" or "to" leaves it out */
    const mprof_shot *shot; /* or NULL */
    /* As the "gc" analysis counts it: without the profiler's work, and 0 for a pause that the
     * profiler asked for, that is at exit or that collects nothing. */
    int64_t program_time;
} mprof_pause;

#ifdef __cplusplus
}
#endif

#endif
