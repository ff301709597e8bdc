/* The state of one CLRProfiler log, in the dialect that PerfView reads too.
 * docs/clrprofiler-log.md gives the viewer's rules, which the comments here refer to. */
#ifndef FORMATS_CLRPROF_WRITER_H
#define FORMATS_CLRPROF_WRITER_H

#include "formats/clrprof/addresses.h"
#include "formats/clrprof/definitions.h"

typedef struct {
    uint64_t to, from;
    uint32_t size, sequence;
} packed_move;

typedef VECTOR(packed_move) move_list;

/* What the viewer's Call Tree remembers of a thread. */
typedef struct {
    uint32_t number; /* 0 until its first line */
    bool has_calls;  /* written */
    uint32_t frame_room;
    uint8_t prefix_length;
    char prefix[16]; /* "c 7 " */
} viewer_thread;

enum { KNOWN_ALLOCATION_BITS = 13 };

typedef struct {
    uint32_t path, type, size; /* the size is 0 in an empty slot */
    uint32_t depth;            /* of its call stack */
    defined_path stack;
} known_allocation;

/* Chosen by the output's extension. The last two are PerfView's. */
typedef enum { FILE_LOG, FILE_ALLOC_STACKS, FILE_GC_HEAP } file_kind;

typedef struct {
    mprof_job *job;
    file_kind kind;
    text out;
    definitions defined;
    known_allocation known_allocations[1 << KNOWN_ALLOCATION_BITS]; /* direct-mapped */
    address_map addresses;
    VECTOR(viewer_thread) threads;
    bool writes_calls, log_has_allocations;
    bool shot_was_introduced; /* in a log without allocations, by "a" lines */
    bool *chosen_shots;
    VECTOR(uint64_t) shot_addresses; /* packed, by object */
    uint32_t assemblies_loaded;

    int64_t tick;         /* the last "i" line, in ms */
    int64_t next_tick_at; /* in ns */
    uint64_t ticks;

    move_list moves, spare_moves; /* a batch to be sorted */
    intmap granules;              /* the granules that the batch leaves and enters */

    /* To be said at the end. */
    bool live_is_upper_bound, clamped_size, left_out_of_call_tree, dump_lacks_roots;
} clrprof_writer;

static inline void
end_line(text *out)
{
    text_string(out, "\r\n");
}

static inline void
put_number(text *out, uint64_t value)
{
    char *at = text_room(out, 1 + TEXT_NUMBER_SIZE);
    *at = ' ';
    text_advance(out, format_decimal(at + 1, value));
}

static inline void
put_address(text *out, uint64_t value)
{
    char *at = text_room(out, 1 + TEXT_NUMBER_SIZE);
    *at = ' ';
    text_advance(out, format_hex(at + 1, value));
}

/* Starts a tick at that time, or 1 ms after the last one if that is later. */
void write_tick(clrprof_writer *w, int64_t time);

void write_events(clrprof_writer *w, const mprof_batch *batch);
void write_collections(clrprof_writer *w, const mprof_pause *pause);
void write_dump(clrprof_writer *w, const mprof_pause *pause);

/* The viewer cannot hold an object that is smaller than its own record of it. */
enum { SMALLEST_TRACKED_OBJECT = 12 };

static inline uint32_t
viewer_size(uint32_t size)
{
    return size > INT32_MAX ? INT32_MAX / 8 * 8 : size;
}

#endif
