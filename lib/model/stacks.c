#include "lib/input/limits.h"
#include "lib/model/frames.h"

enum { SEARCHABLE_DEPTH = 128 };

void
stacks_init(stacks *s, mprof_log *log, bool all_frames, call_tally *tally)
{
    *s = (stacks){.log = log,
                  .tally = tally,
                  .flags_that_apply = MPROF_METHOD_WAITS | (all_frames ? 0 : MPROF_METHOD_HIDDEN)};
    log->summary.leaves_without_enter = 0;
    log->summary.enters_without_leave = 0;
    log->summary.frames_still_open = 0;
}

static void
release(stacks *s, shadow_stack *stack)
{
    vector_clear(&s->log->budget, &stack->frames);
    intmap_clear(&s->log->budget, &stack->open_methods);
}

void
stacks_clear(stacks *s)
{
    if (!s->log)
        return;
    for (size_t i = 0; i < s->by_thread.count; i++)
        release(s, &s->by_thread.items[i]);
    vector_clear(&s->log->budget, &s->by_thread);
    intmap_clear(&s->log->budget, &s->first_enters);
    vector_clear(&s->log->budget, &s->before_restart);
}

shadow_stack *
stacks_of(stacks *s, uint32_t thread)
{
    budget *b = &s->log->budget;
    if (!vector_extend(b, &s->by_thread, (size_t)thread + 1))
        return NULL;
    shadow_stack *stack = &s->by_thread.items[thread];
    if (!stack->thread) {
        stack->thread = thread;
        stack->now = stack->stretch.start = INT64_MIN;
    }
    if (!stack->frames.count &&
        !vector_push(b, &stack->frames, (frame){.path = root_of(s, thread)}))
        return NULL;
    return stack;
}

static void
count_open(stacks *s, shadow_stack *stack, uint64_t address, int change)
{
    uint32_t count = intmap_get(&stack->open_methods, address);
    intmap_put(&s->log->budget, &stack->open_methods, address, count + (uint32_t)change);
}

mprof_event *
write_return(const shadow_stack *stack, const frame *closed, unsigned flags, uint32_t base,
             mprof_event *out)
{
    if (closed->flags & MPROF_METHOD_WAITS)
        write_call(out++, MPROF_EVENT_WAIT, 0, stack, closed);
    if (!(closed->flags & MPROF_METHOD_HIDDEN))
        write_call(out++, MPROF_EVENT_LEAVE, flags, stack, closed);
    if (base) {
        write_call(out, MPROF_EVENT_BUSY, 0, stack, closed);
        out++->path = base;
    }
    return out;
}

void
tally_calls(stacks *s, const frame *f, uint32_t base, uint64_t time, uint64_t calls,
            uint64_t shortest)
{
    call_tally *t = s->tally;
    call_cost *cost = tally_at(t, f->path);
    if (cost && (f->flags & MPROF_METHOD_HIDDEN)) {
        tally_hidden_calls(t, f->path, mprof_log_method(s->log, f->method), time, calls);
    } else if (cost) {
        call_cost_add(cost, time, calls, shortest);
    }
    if (base && (cost = tally_at(t, base)))
        cost->time += time;
}

static mprof_event *
pop(stacks *s, shadow_stack *stack, unsigned flags, mprof_event *out)
{
    const frame *closed = &stack->frames.items[--stack->frames.count];
    uint32_t base = stack->frames.count == 1 ? top_of(stack)->path : 0;
    if (stack->frames.count < stack->indexed_frames) {
        stack->indexed_frames--;
        count_open(s, stack, closed->address, -1);
    }
    if (tally_overlaps(s->tally, closed->start, stack->now)) {
        tally_calls(s, closed, base, tally_clip(s->tally, closed->start, stack->now), 1,
                    (uint64_t)(stack->now - closed->start));
        if ((flags & MPROF_EVENT_STILL_OPEN) && !(closed->flags & MPROF_METHOD_HIDDEN) &&
            stack->now <= s->tally->to && tally_rare_at(s->tally, closed->path)) {
            s->tally->by_path.items[closed->path].was_left_open = true;
            tally_rare_at(s->tally, closed->path)->open_since = closed->start;
        }
    }
    return write_return(stack, closed, flags, base, out);
}

bool
stacks_close_frame(stacks *s, shadow_stack *stack, uint16_t flags, mprof_event **out)
{
    if (stack->frames.count <= 1)
        return false;
    if (flags & MPROF_EVENT_STILL_OPEN)
        s->log->summary.frames_still_open++;
    else
        s->log->summary.enters_without_leave++;
    stack->surplus_leaves--;
    *out = pop(s, stack, flags, *out);
    return true;
}

static bool
is_open(stacks *s, shadow_stack *stack, uint64_t address)
{
    if (stack->frames.count <= SEARCHABLE_DEPTH) {
        for (size_t i = stack->frames.count - 1; i; i--)
            if (stack->frames.items[i].address == address)
                return true;
        return false;
    }
    for (size_t *i = &stack->indexed_frames; *i < stack->frames.count; ++*i)
        if (*i)
            count_open(s, stack, stack->frames.items[*i].address, 1);
    return intmap_get(&stack->open_methods, address) != 0;
}

/* If the method is on the stack, the frames above it lost their leaves. If not, it never had an
 * enter. Returns whether the record is done with, or must be tried again. */
static bool
leave(stacks *s, shadow_stack *stack, const record *r, mprof_event **out)
{
    if (stack->frames.count > 1 && top_of(stack)->address == r->operand) {
        bool unwound = record_kind(r) == MPROF_EVENT_EXCEPTION_LEAVE;
        *out = pop(s, stack, unwound ? MPROF_EVENT_UNWOUND : 0, *out);
        return true;
    }
    if (is_open(s, stack, r->operand) && stacks_close_frame(s, stack, MPROF_EVENT_REPAIRED, out))
        return false;
    symbols_method(&s->log->symbols, r->operand, stack->now); /* it may lack a name */
    s->log->summary.leaves_without_enter++;
    stack->surplus_leaves++;
    return true;
}

bool
stacks_make_room(stacks *s, shadow_stack *stack, size_t frames)
{
    if (frames - 1 > LIMIT_STACK_DEPTH)
        return fail_past_limit(&s->log->failure, "stack depth", LIMIT_STACK_DEPTH);
    return vector_reserve(&s->log->budget, &stack->frames, frames);
}

/* Mono logs one level more than it is told, and gives no sign of what that level calls. */
static bool
cuts_callees(stacks *s, uint32_t path, uint32_t method, size_t depth)
{
    mprof_log *log = s->log;
    const shadow_stack *stack = &s->by_thread.items[log->paths.nodes.items[path].thread];
    int64_t level = (int64_t)depth - 1 - stack->surplus_leaves;
    if (LIKELY(level < 0 || (uint64_t)level < log->symbols.call_depth))
        return false;
    log->symbols.reaches_call_depth = true;
    log->symbols.passes_call_depth |= (uint64_t)level > log->symbols.call_depth;
    if ((uint64_t)level > log->symbols.call_depth ||
        strcmp(mprof_log_method(log, method)->wrapper, "alloc") == 0)
        return false;
    uint32_t cut = path_of_cut_callees(s, path);
    if (s->tally)
        tally_at(s->tally, cut); /* so that it follows a late name */
    return true;
}

frame
stacks_frame_for(stacks *s, uint32_t caller, size_t depth, uint32_t method)
{
    uint32_t flags = s->log->symbols.methods.items[method].flags & s->flags_that_apply;
    if (flags & MPROF_METHOD_WAITS) /* a wait within a wait counts once */
        flags &= ~(s->log->symbols.methods.items[s->log->paths.nodes.items[caller].method].flags &
                   MPROF_METHOD_WAITS);
    uint32_t path =
        flags & MPROF_METHOD_HIDDEN ? caller : paths_child(&s->log->paths, caller, method);
    flags |= cuts_callees(s, path, method, depth) ? FRAME_IS_DEEPEST : 0;
    return (frame){.path = path, .method = method, .flags = flags};
}

static mprof_event *
enter(stacks *s, shadow_stack *stack, uint64_t address, mprof_event *out)
{
    if (!stacks_make_room(s, stack, stack->frames.count + 1))
        return out;
    frame opened = stacks_frame_for(s, top_of(stack)->path, stack->frames.count,
                                    symbols_method(&s->log->symbols, address, stack->now));
    opened.address = address;
    opened.start = stack->now;
    if (!(opened.flags & MPROF_METHOD_HIDDEN))
        write_call(out++, MPROF_EVENT_ENTER, 0, stack, &opened);
    stack->frames.items[stack->frames.count++] = opened;
    return out;
}

const record *
stacks_follow_calls(stacks *s, shadow_stack *stack, const record *at, const record *end,
                    mprof_event **out, const mprof_event *limit)
{
    while (at < end && *out < limit && kind_is_call(record_kind(at))) {
        bool enters = record_kind(at) == MPROF_EVENT_ENTER;
        stacks_step_to(s, stack, record_time(at), enters ? at->operand : 0);
        stacks_begin_stretch(stack, stack->now);
        if (enters)
            *out = enter(s, stack, at++->operand, *out);
        else
            at += leave(s, stack, at, out);
    }
    return at;
}
