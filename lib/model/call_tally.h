/* What the calls on each path cost, as the shadow stacks and the partial trees add it up. */
#ifndef MODEL_CALL_TALLY_H
#define MODEL_CALL_TALLY_H

#include "lib/model/log.h"
#include "lib/support/vector.h"

#include <glib.h>
#include <stdint.h>

/* In ns, with an interrupt or a change of buffer, which are part of its cost. */
enum { LONGEST_PROBE = 250000 };

typedef struct {
    uint64_t collecting;
    uint64_t walking; /* the profiler's: a heap shot, the handover of a buffer, or the exit */
} paused_time;

/* What few paths have. A step is the time from one of a thread's events to its next. */
typedef struct {
    uint64_t long_steps, long_time; /* too long for a probe, even without the three below */
    uint64_t slow_time;             /* of all steps of LONG_STEP or more */
    uint64_t lock_wait;             /* outside the calls that always block */
    uint64_t compiling;
    paused_time paused;
    /* The own steps of its hidden allocator wrappers, which hold little but a probe. */
    uint64_t allocator_steps, allocator_time;
    int64_t open_since; /* of the call that was left open */
} rare_cost;

typedef struct {
    uint64_t time; /* with the callees' */
    uint64_t calls;
    uint64_t other_probes; /* events that end a step here, and are no call of a visible method */
    uint32_t rare;         /* one more than the place of its rare_cost; or 0 */
    uint16_t shortest;     /* call, as far as that fits */
    bool was_left_open;
} call_cost;

static inline void
call_cost_add(call_cost *cost, uint64_t time, uint64_t calls, uint64_t shortest)
{
    uint16_t before = cost->calls ? cost->shortest : UINT16_MAX;
    cost->shortest = calls && shortest < before ? (uint16_t)shortest : before;
    cost->time += time;
    cost->calls += calls;
}

/* One of a pause's parts: stopping the world, collecting, or restarting the world. */
typedef struct {
    int64_t start, walk, end; /* from the second on, it is the profiler's */
    paused_time before;       /* of all earlier parts */
    bool is_restart;
} world_pause;

/* Steps of a thread without a call, a load or a pause of its own between them. */
typedef struct {
    int64_t start, end;
    uint64_t long_time;
    uint64_t entered; /* the address of the method whose enter ends them */
    uint32_t path;
    bool follows_load;
} stretch;

/* Of one thread alone. */
typedef struct {
    int64_t end;
    uint64_t time;
    uint32_t path;
} interruption;

/* A step that is long enough to hold a wait for a core. */
typedef struct {
    int64_t start, end;
    uint64_t long_time;
    uint32_t path;
} slice;

/* In a log without sync points, a pause counts only for the thread that made it. */
typedef struct {
    world_pause pause;
    uint32_t thread;
} own_pause;

/* Start with the first four. */
typedef struct call_tally {
    budget *budget;
    int64_t from, to;  /* calls are cut to this window */
    bool is_raw;       /* the log's own times are wanted */
    bool knows_pauses; /* from an earlier pass */
    VECTOR(call_cost) by_path;
    VECTOR(rare_cost) rare;
    VECTOR(world_pause) pauses; /* in order */
    VECTOR(own_pause) own_pauses;
    /* Those that may have compiled their method. Its name and size can come later. */
    VECTOR(stretch) before_first_enters;
    VECTOR(stretch) stalls;            /* what is left of long steps that end in compiling */
    VECTOR(interruption) compilations; /* of a method, or the loading of a class or an assembly */
    VECTOR(interruption) handovers; /* of a full buffer to its writer, or of a core amid probes */
    VECTOR(slice) slices;
    VECTOR(interruption) core_waits; /* which a profile finds in those */
    VECTOR(stretch) last_halts;      /* by thread: its last step of many ms, or across a pause */
} call_tally;

/* NULL if there is no memory. The pointer lasts until the next call. */
rare_cost *tally_rare_at(call_tally *t, uint32_t path);

/* The pointer lasts until the next tally_rare_at(). */
static inline const rare_cost *
tally_rare_of(const call_tally *t, const call_cost *cost)
{
    static const rare_cost none;
    return cost->rare ? &t->rare.items[cost->rare - 1] : &none;
}

typedef bool (*method_test)(const mprof_log *log, uint32_t method);

/* Calls of a hidden method, which that path made. */
void tally_hidden_calls(call_tally *t, uint32_t path, const mprof_method *method, uint64_t time,
                        uint64_t calls);

/* Forgets the costs, for a pass that counts them again. */
void tally_rewind(call_tally *t);
void tally_clear(call_tally *t);
/* Once the log is complete. It can add paths. */
void tally_finish(call_tally *t, mprof_log *log, bool all_frames, method_test is_framework);

/* Of the part in the window. */
paused_time tally_paused_between(const call_tally *t, int64_t start, int64_t end);

/* The last that began by that time, or NULL. */
static inline const world_pause *
tally_latest_pause(const call_tally *t, int64_t time)
{
    size_t low = 0, high = t->pauses.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (t->pauses.items[middle].start <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &t->pauses.items[low - 1] : NULL;
}

/* NULL if there is no memory. */
static inline call_cost *
tally_at(call_tally *t, uint32_t path)
{
    return vector_extend(t->budget, &t->by_path, (size_t)path + 1) ? &t->by_path.items[path] : NULL;
}

static inline bool
tally_overlaps(const call_tally *t, int64_t start, int64_t end)
{
    return t && end >= t->from && start <= t->to;
}

static inline uint64_t
tally_clip(const call_tally *t, int64_t start, int64_t end)
{
    return (uint64_t)(MIN(end, t->to) - MAX(start, t->from));
}

static inline uint64_t
tally_part_in_window(const call_tally *t, int64_t start, int64_t end)
{
    return start < end && tally_overlaps(t, start, end) ? tally_clip(t, start, end) : 0;
}

#endif
