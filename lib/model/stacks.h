/* A shadow stack for each thread. It turns the log's enters and leaves, which need not match,
 * into balanced ones with paths and durations. */
#ifndef MODEL_STACKS_H
#define MODEL_STACKS_H

#include "lib/decode/partial_tree.h"
#include "lib/model/call_tally.h"
#include "lib/model/log.h"
#include "lib/model/pauses.h"
#include "lib/support/likely.h"

enum { MOST_EVENTS_OF_A_STEP = 3 }; /* a wait, a leave and a busy spell */

/* Flags of a sample, since filters can change the path that shows the same. */
enum { EVENT_SAMPLE_WAITS = 0x2000, EVENT_SAMPLE_IS_BARE = 0x1000 /* it has no managed frame */ };

enum { FRAME_IS_DEEPEST = 0x1000 }; /* it is at calldepth, so its callees are not logged */

typedef struct {
    uint64_t address; /* of the method, as the log has it */
    int64_t start;
    uint32_t path; /* of its caller, if it is hidden */
    uint32_t method;
    uint32_t flags; /* the one above, and the method's HIDDEN and WAITS as far as they apply */
} frame;

typedef struct {
    /* The first frame is no call: it holds the root. */
    VECTOR(frame) frames;
    uint32_t thread;
    int64_t now;           /* never goes back, so that no duration is negative */
    uint32_t path_in_tree; /* the innermost call's, while that is in a partial tree; or 0 */
    bool is_in_tree_call, tree_call_is_deepest;
    int64_t surplus_leaves; /* Mono counts depth by enters and leaves, whether they match or not */

    stretch stretch;     /* the one that is going on, without its end, method and path */
    pause_tracker pause; /* one that this thread makes */
    paused_time pause_counted;

    int64_t handover; /* of a full buffer to the profiler's writer: the latest, or 0 */
    bool buffer_was_full;

    /* How often each address is in the first frames. It is built only for a deep stack with
     * unmatched leaves, each of which would otherwise search all of it. */
    intmap open_methods;
    size_t indexed_frames;

    struct {
        bool pending;
        int64_t since;
        uint32_t path;
    } contention;
} shadow_stack;

typedef struct {
    mprof_log *log;
    call_tally *tally; /* or NULL */
    uint32_t flags_that_apply;
    VECTOR(shadow_stack) by_thread;
    intmap first_enters;            /* by thread and address, after a long step */
    VECTOR(stretch) before_restart; /* the steps across a pause whose end is not yet known */
} stacks;

void stacks_init(stacks *s, mprof_log *log, bool all_frames, call_tally *tally);
void stacks_clear(stacks *s);

/* NULL if there is no memory. The pointer lasts until the next call. */
shadow_stack *stacks_of(stacks *s, uint32_t thread);

/* The functions below write events at *out and advance it. The caller keeps room for
 * MOST_EVENTS_OF_A_STEP events past the limit. */

/* Takes call records until one is no call, or the limit is reached. Returns the next record. */
const record *stacks_follow_calls(stacks *s, shadow_stack *stack, const record *at,
                                  const record *end, mprof_event **out, const mprof_event *limit);
/* The same for the records of a chunk's partial tree. */
const record *stacks_graft(stacks *s, shadow_stack *stack, chunk *c, const record *at,
                           const record *end, mprof_event **out, const mprof_event *limit);
/* After the last record of a chunk that has a tree. */
void stacks_finish_graft(stacks *s, chunk *c);
/* Whether each of the tree's nodes is one method, and the tally can take it whole or not at all. */
bool stacks_can_graft(const stacks *s, const partial_tree *tree);
/* Closes the innermost frame with a leave that has these flags. False if none is open. */
bool stacks_close_frame(stacks *s, shadow_stack *stack, uint16_t flags, mprof_event **out);
/* The path of an event that is no call. Its frames are method ids by now. */
uint32_t stacks_path_of(stacks *s, const shadow_stack *stack, const mprof_event *event);
/* Gives any other event its path, and writes it. */
void stacks_place_event(stacks *s, shadow_stack *stack, const mprof_event *event,
                        mprof_event **out);

/* Comes before the first record of each of the thread's chunks. */
void stacks_begin_buffer(shadow_stack *stack, const chunk *c);
/* For stacks_step_to(). */
void stacks_take_long_step(stacks *s, shadow_stack *stack, int64_t end, uint64_t entered);
/* These two need a tally. They take events that are no calls, once the stack has their time. */
void stacks_time_event(stacks *s, shadow_stack *stack, const mprof_event *event);
void stacks_count_probes(stacks *s, const shadow_stack *stack, uint64_t count);

/* Moves a stack to its thread's next event. If that is an enter, give its method's address. */
static inline void
stacks_step_to(stacks *s, shadow_stack *stack, int64_t time, uint64_t entered)
{
    if (UNLIKELY(time - LONG_STEP >= stack->now) && s->tally)
        stacks_take_long_step(s, stack, time, entered);
    stack->now = MAX(stack->now, time);
}

#endif
