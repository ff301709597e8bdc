/* A shadow stack for each thread. It turns the log's enters and leaves, which need not match,
 * into balanced ones with paths and durations. */
#ifndef MODEL_STACKS_H
#define MODEL_STACKS_H

#include "lib/model/log.h"

/* The tuned loop takes as many records as are sure to fit, and most make no event. Without this
 * much room, it would fill a batch in ever shorter steps. */
enum { MOST_EVENTS_OF_A_STEP = 128 };

typedef struct {
    uint64_t address; /* of the method, as the log has it */
    int64_t start;
    uint32_t path; /* of its caller, if it is hidden */
    uint32_t method;
    uint32_t flags; /* the method's HIDDEN and WAITS, as far as they apply */
} frame;

typedef struct {
    /* The first frame is no call: it holds the root. */
    VECTOR(frame) frames;
    uint32_t thread;
    int64_t now;  /* never goes back, so that no duration is negative */
    uint64_t key; /* for the known calls: the sum of the frames' addresses, and the thread's salt */

    /* How often each method is in the first frames. It is built only for a deep stack with
     * unmatched leaves, each of which would otherwise search all of it. */
    intmap open_methods;
    size_t indexed_frames;

    struct {
        bool pending;
        int64_t since;
        uint32_t path;
    } contention;
} shadow_stack;

/* What entering a method from a path came to before. */
typedef struct {
    uint64_t address;
    uint32_t caller; /* its path; or 0, which no stack has, in an empty slot */
    uint32_t path, method, flags;
} known_call;

/* Side by side, since every call adds to both. The time includes the callees'. */
typedef struct {
    uint64_t time, calls;
} call_cost;

typedef VECTOR(call_cost) call_tally;

typedef struct {
    mprof_log *log;
    known_call *known_calls; /* direct-mapped */
    /* If set, most calls are added up in here by path, and make no events. */
    call_tally *tally;
    bool omits_leaves; /* most calls make only an enter */
    uint32_t flags_that_apply;
    VECTOR(shadow_stack) by_thread;
} stacks;

void stacks_init(stacks *s, mprof_log *log, bool all_frames);
void stacks_clear(stacks *s);

/* NULL if there is no memory. The pointer lasts until the next call. */
shadow_stack *stacks_of(stacks *s, uint32_t thread);

/* The functions below write events at *out and advance it. The caller keeps room for
 * MOST_EVENTS_OF_A_STEP events past the limit. */

/* Takes call records until one is no call, or the limit is reached. Returns the next record. */
const record *stacks_follow_calls(stacks *s, shadow_stack *stack, const record *at,
                                  const record *end, mprof_event **out, const mprof_event *limit);
/* Closes the innermost frame with a leave that has these flags. False if none is open. */
bool stacks_close_frame(stacks *s, shadow_stack *stack, uint16_t flags, mprof_event **out);
/* The path of an event that is no call. Its frames are method ids by now. */
uint32_t stacks_path_of(stacks *s, const shadow_stack *stack, const mprof_event *event);
/* Gives any other event its path, and writes it. */
void stacks_place_event(stacks *s, shadow_stack *stack, const mprof_event *event,
                        mprof_event **out);

#endif
