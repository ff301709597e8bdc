/* One buffer of a log: its bytes, and what they decode to. */
#ifndef DECODE_CHUNK_H
#define DECODE_CHUNK_H

#include "lib/decode/layout.h"
#include "lib/support/os.h"
#include "lib/support/vector.h"

#include <mprof/event.h>
#include <mprof/log.h>

enum { BUFFER_HEADER_SIZE = 48, LOGGED_KIND_COUNT = MPROF_EVENT_GAP };

/* Records that stand for calls in a partial tree. Their operand is a node, and a leave's
 * has the call's duration too. */
enum {
    TREE_ENTER = 128, /* these three are in the order of the events that they stand for */
    TREE_LEAVE,
    TREE_EXCEPTION_LEAVE,
    TREE_SHORT_CALLS, /* the operand is their first place in the chunk's, and their count */
    TREE_BEGIN,       /* a subtree begins, whose root is the thread's innermost open call */
    TREE_POSITION,    /* the thread is in this node now */
    TREE_STEP,        /* a call may follow a long step; the operand is an enter's method, or 0 */
    TREE_END          /* the subtree ends, with the calls down to this node still open */
};

/* In ns. A step of time this long has three bytes, and leaves the tuned loops. */
enum { LONG_STEP = 1 << 14 };

/* An event's place in the order. Times keep 56 bits, which is 417 days either way. */
typedef struct {
    uint64_t stamp;   /* the time, above a byte of kind */
    uint64_t operand; /* a call's method, or else an index of the chunk's objects or events */
} record;

static inline record
record_make(unsigned kind, uint64_t time, uint64_t operand)
{
    return (record){time << 8 | kind, operand};
}

static inline unsigned
record_kind(const record *r)
{
    return r->stamp & 0xff;
}

static inline int64_t
record_time(const record *r)
{
    return (int64_t)r->stamp >> 8;
}

static inline bool
kind_is_call(unsigned kind)
{
    return kind <= MPROF_EVENT_EXCEPTION_LEAVE;
}

static inline bool
kind_is_object(unsigned kind)
{
    return kind == MPROF_EVENT_ALLOCATION || kind == MPROF_EVENT_HEAP_OBJECT;
}

/* The others carry the time that they refer to, not the time at which their thread wrote them. */
static inline bool
kind_keeps_order(unsigned kind)
{
    return kind != MPROF_EVENT_JIT && kind != MPROF_EVENT_SAMPLE &&
           kind != MPROF_EVENT_COUNTER_VALUES && kind != MPROF_EVENT_GAP;
}

/* A call in a partial tree that has returned, in fewer bytes than a record. */
typedef struct {
    uint32_t end; /* the low bits of the time */
    uint16_t node, duration;
} short_call;

/* An allocation, or an object of a heap shot, in fewer bytes than an event. */
typedef struct {
    uint64_t address, type_address;
    union {
        struct backtrace *frames; /* of an allocation; or NULL */
        const mprof_logged_reference *references;
    };
    uint32_t size, reference_count;
    uint16_t members; /* 0 unless it is a coalesced run */
    uint8_t generation;
} logged_object;

/* A coalesced run stands for several objects in a row, and has the sums of their sizes and
 * references. They are small, of one generation, and start in one granule of the heap. */
enum { LARGEST_SMALL_OBJECT = 8000, HEAP_GRANULE_BITS = 14 };

/* Where a buffer is. */
typedef struct {
    uint64_t offset;      /* in the log; known only in the first pass */
    uint64_t stored_at;   /* in the file or spool that it can be read from */
    uint32_t size;        /* with its header */
    uint32_t gaps_before; /* how many stretches of the log were lost ahead of it */
    uint32_t number;      /* among the buffers, once each thread's are in order */
    /* For a clock that wraps: its period, or 0, and how often it has done so at the buffer's start.
     */
    int32_t wraps;
    int64_t period;
} chunk_place;

typedef struct chunk_block {
    struct chunk_block *older;
    size_t used, size;
    _Alignas(8) uint8_t bytes[];
} chunk_block;

/* Keeps large chunks for use again, which spares their page faults. Threads may share one. */
typedef struct {
    budget *budget;
    os_monitor monitor;
    struct chunk *spares;
} chunk_pool;

/* A range is a list of chunks that follow one another, and are decoded together. */
typedef struct chunk {
    struct chunk *next;
    chunk_pool *pool;
    budget *budget;
    chunk_place place;
    VECTOR(uint8_t) bytes;
    uint64_t thread_id;
    uint32_t series;                  /* for the model: where it keeps that id's threads */
    bool was_inspected, is_displaced; /* while its thread's buffers are put in order */

    VECTOR(record) records;
    VECTOR(short_call) short_calls;
    VECTOR(logged_object) objects;
    VECTOR(mprof_event) events; /* without ids; an event's frames are a backtrace's */
    chunk_block *blocks;        /* hold the events' lists */
    mprof_kind_totals totals[LOGGED_KIND_COUNT];

    /* If records refer to it: the range's tree, and the nodes that this chunk added. */
    struct partial_tree *tree;
    uint32_t first_node, end_node;

    int64_t first_time, last_time; /* of the first event, and of the last */
    int64_t start, end; /* of the events that keep order. Without any, start is the greater. */
    bool steps_back;    /* one of those is earlier than another before it */
    int64_t before_wrap, after_wrap; /* clock readings that fall from over 0 to under it; or 0 */
    int64_t furthest_reading;        /* from 0 */

    /* Decoding stopped early, and the last record is a gap. */
    const char *fault;
    size_t fault_position;
    const char *broken_limit; /* the fault is a limit of this name */
    uint64_t broken_limit_value;
} chunk;

void chunk_pool_init(chunk_pool *pool, budget *b);
/* While no other thread uses it. */
void chunk_pool_empty(chunk_pool *pool);
void chunk_pool_destroy(chunk_pool *pool);

/* With room for a buffer of that size, header included. NULL if there is no memory. */
chunk *chunk_new(chunk_pool *pool, size_t size);
void chunk_free(chunk *c);
void chunk_free_range(chunk *first);
/* Forgets what the bytes decoded to. */
void chunk_rewind(chunk *c);

/* For chunk_room(). */
bool chunk_add_block(chunk *c, size_t bytes);

/* Memory that lasts until the next chunk_rewind(). NULL if there is none. */
static inline void *
chunk_room(chunk *c, size_t bytes)
{
    bytes = (bytes + 7) & ~(size_t)7;
    if ((!c->blocks || c->blocks->size - c->blocks->used < bytes) && !chunk_add_block(c, bytes))
        return NULL;
    c->blocks->used += bytes;
    return c->blocks->bytes + c->blocks->used - bytes;
}

#endif
