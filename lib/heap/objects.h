/* The live objects, by address. No two overlap: what is put on top of an object proves it dead. */
#ifndef HEAP_OBJECTS_H
#define HEAP_OBJECTS_H

#include "lib/heap/page_map.h"

#include <mprof/heap.h>

enum {
    /* Beside the public MPROF_OBJECT_ flags: */
    OBJECT_MARK = 0x40,     /* the table's own: it flips when a heap shot lists the object */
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

/* The objects that start in one stretch of addresses, in order. A removed object's entry stays
 * until a sweep or a neighbour takes it, so that a removal shifts nothing. A page is in use only
 * while it has a live object. */
typedef struct object_page {
    uint64_t start;
    live_object *entries;
    uint16_t count, capacity, live, listed;
    struct object_page *lower, *higher;
} object_page;

enum { OBJECT_PAGE_BITS = 12 };

/* A place in the table, which any change but a removal through it makes invalid. */
typedef struct {
    object_page *page;
    size_t index;
} object_cursor;

typedef struct {
    budget *budget;
    page_map groups;              /* of neighbouring pages */
    GTree *ordered_pages;         /* those in use */
    uint64_t bytes[4], counts[4]; /* by space */
    uint8_t unmarked;             /* the OBJECT_MARK of what is not listed */
} object_table;

/* The struct starts zeroed. */
void objects_init(object_table *t, budget *b);
void objects_clear(object_table *t);

/* The pointers last until the table changes. */
live_object *objects_find(object_table *t, uint64_t address);
/* Starts to fetch an object that will soon be wanted. */
void objects_prefetch(object_table *t, uint64_t address);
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
live_object *objects_skip_unused(object_cursor *cursor);

static inline live_object *
objects_step(object_cursor *cursor)
{
    live_object *next = &cursor->page->entries[++cursor->index];
    return cursor->index < cursor->page->count && next->size ? next : objects_skip_unused(cursor);
}

static inline uint64_t
objects_address(const object_cursor *cursor)
{
    return cursor->page->start + cursor->page->entries[cursor->index].offset;
}

/* Removes the objects in a range of addresses that the filter does not keep. */
typedef bool (*object_filter)(void *user, uint64_t address, const live_object *object);
void objects_sweep(object_table *t, uint64_t start, uint64_t end, object_filter keeps, void *user);

/* Marks the cursor's object as one that a heap shot lists. */
static inline void
objects_list(const object_table *t, const object_cursor *cursor)
{
    live_object *object = &cursor->page->entries[cursor->index];
    if ((object->flags & OBJECT_MARK) == t->unmarked) {
        object->flags ^= OBJECT_MARK;
        cursor->page->listed++;
    }
}

/* Removes the objects that are not marked, and then the marks. Gives how many are left. */
size_t objects_keep_listed(object_table *t);

#endif
