/* The live objects, by address. No two overlap: what is put on top of an object proves it dead. */
#ifndef MODEL_HEAP_OBJECTS_H
#define MODEL_HEAP_OBJECTS_H

#include "lib/support/intmap.h"
#include "lib/support/vector.h"

#include <glib.h>
#include <mprof/heap.h>

enum {
    /* Beside the public MPROF_OBJECT_ flags: */
    OBJECT_LISTED = 0x40,   /* in this pause's heap shot */
    OBJECT_OVERSIZED = 0x80 /* its last 8 bytes may be the next object's */
};

typedef struct {
    uint64_t id;
    uint32_t size; /* 0 in an entry that is no longer used */
    uint32_t type, path;
    uint32_t birth;      /* the number of pauses before it came to this address */
    uint32_t shot_index; /* in the last heap shot that listed it */
    uint16_t offset;     /* in its page */
    uint8_t space, flags;
} live_object;

typedef struct object_page object_page;

/* A place in the table, which any change but a removal through it makes invalid. */
typedef struct {
    object_page *page;
    size_t index;
} object_cursor;

typedef struct {
    budget *budget;
    intmap page_numbers; /* an address's page, to one more than its place in pages */
    VECTOR(object_page *) pages;
    GTree *ordered_pages;
    object_page *recent[2];       /* a move has two ends */
    uint64_t bytes[4], counts[4]; /* by space */
} object_table;

void objects_init(object_table *t, budget *b);
void objects_clear(object_table *t);

/* The pointers last until the table changes. */
live_object *objects_find(object_table *t, uint64_t address);
/* The same for up to OBJECTS_AT_ONCE scattered addresses, whose cache misses then overlap. */
enum { OBJECTS_AT_ONCE = 32 };
void objects_find_many(object_table *t, const uint64_t *addresses, size_t count,
                       live_object **found);
/* Gives an entry for objects_identify() to complete, or NULL if there is no memory. */
live_object *objects_put(object_table *t, uint64_t address, uint32_t size, uint8_t space,
                         uint8_t flags);
/* False if no object starts there. */
bool objects_take(object_table *t, uint64_t address, live_object *taken);

static inline void
objects_identify(live_object *entry, uint64_t id, uint32_t type, uint32_t path, uint32_t birth)
{
    if (!entry)
        return;
    entry->id = id;
    entry->type = type;
    entry->path = path;
    entry->birth = birth;
}

/* Each moves the cursor to an object, and returns it or NULL. */
live_object *objects_seek(object_table *t, uint64_t lowest_address, object_cursor *cursor);
live_object *objects_step(object_cursor *cursor);
uint64_t objects_address(const object_cursor *cursor);

/* Removes the objects in a range of addresses that the judge does not keep. */
typedef bool (*object_judge)(void *user, uint64_t address, live_object *object);
void objects_sweep(object_table *t, uint64_t start, uint64_t end, object_judge keeps, void *user);

#endif
