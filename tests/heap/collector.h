/* A simulated SGen: it allocates, pins, moves and drops objects at random, writes the log that
 * Mono would, and remembers what was really alive after each pause. */
#ifndef TESTS_HEAP_COLLECTOR_H
#define TESTS_HEAP_COLLECTOR_H

#include "tests/support/log_writer.h"

#include <mprof/event.h>

typedef struct {
    uint64_t id; /* the ordinal of its allocation */
    uint64_t address;
    uint32_t size;
    unsigned type, site; /* "Sim.Type0", "Sim:Site0 ()" */
    mprof_space space;
    bool pinned, dropped;
} simulated_object;

typedef struct {
    GArray *objects; /* left by the pause, by address; old garbage only until a major one */
    size_t moves;
    bool major, has_shot;
} simulated_pause;

typedef struct {
    log_writer *writer;
    GRand *random;
    bool logs_roots;
    GArray *objects, *pauses;
    GArray *free_slots, *free_large_slots; /* the last one freed is the first one used */
    uint64_t next_id, nursery_top;
} collector;

/* Runs a whole program, which ends with a heap shot. The seed also picks the data version, the
 * pointer size, and whether roots are logged without a heap shot. */
collector *collector_run(guint32 seed);
void collector_free(collector *c);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(collector, collector_free)

#endif
