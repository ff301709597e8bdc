/* One buffer of a log: its bytes, and what they decode to. */
#ifndef DECODE_CHUNK_H
#define DECODE_CHUNK_H

#include "lib/decode/layout.h"
#include "lib/support/vector.h"

#include <mprof/event.h>
#include <mprof/log.h>

enum { BUFFER_HEADER_SIZE = 48, LOGGED_KIND_COUNT = MPROF_EVENT_GAP };

_Static_assert(MPROF_EVENT_GAP < 256, "a kind fits in a record");

/* An event's place in the order. Calls are most of a log, and fit in here whole: that keeps a
 * chunk small enough to pass between cores. Times keep 56 bits, which is 417 days either way. */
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

/* Whether such a record is surely not earlier than one before it in its chunk. */
static inline bool
kind_keeps_order(unsigned kind)
{
    return kind_is_call(kind) || kind_is_object(kind);
}

/* An allocation, or an object of a heap shot, in fewer bytes than an event. */
typedef struct {
    uint64_t address, type_address;
    union {
        struct backtrace *frames; /* of an allocation; or NULL */
        const mprof_logged_reference *references;
    };
    uint32_t size, reference_count;
    uint16_t members; /* 0 unless it is a bundle */
    uint8_t generation;
} logged_object;

/* A bundle stands for several objects in a row, and has the sums of their sizes and references.
 * They are small, of one generation, and start in one granule of the heap. */
enum { LARGEST_SMALL_OBJECT = 8000, HEAP_GRANULE_BITS = 14 };

/* Where a buffer is. */
typedef struct {
    uint64_t offset;      /* in the log; known only in the first pass */
    uint64_t stored_at;   /* in the file or spool that it can be read from */
    uint32_t size;        /* with its header */
    uint32_t gaps_before; /* how many stretches of the log were lost ahead of it */
} chunk_place;

typedef struct chunk_block {
    struct chunk_block *older;
    size_t used, size;
    _Alignas(8) uint8_t bytes[];
} chunk_block;

typedef struct {
    budget *budget;
    chunk_place place;
    VECTOR(uint8_t) bytes;

    uint64_t thread_id;
    VECTOR(record) records;
    VECTOR(logged_object) objects;
    /* Without ids or times. An event's frames are a backtrace's. */
    VECTOR(mprof_event) events;
    chunk_block *blocks; /* hold the events' lists */
    mprof_kind_totals totals[LOGGED_KIND_COUNT];

    /* Decoding stopped early, and the last record is a gap. */
    const char *fault;
    size_t fault_position;
    const char *broken_limit; /* the fault is a limit of this name */
    uint64_t broken_limit_value;
} chunk;

chunk *chunk_new(budget *b);
void chunk_free(chunk *c);

/* Room for a buffer of that size, header included. The bytes in it are kept. NULL if there is no
 * memory. */
uint8_t *chunk_prepare(chunk *c, size_t size);
/* For chunk_room(). */
bool chunk_add_block(chunk *c, size_t bytes);

/* Memory that lasts until the next chunk_prepare(). NULL if there is none. */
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
