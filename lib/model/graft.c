/* Grafts a partial tree onto the call paths: each node is named once, whatever its calls. */
#include "lib/model/frames.h"
#include "lib/model/short_calls.h"

enum { RECORDS_AHEAD = 64 };

bool
stacks_can_graft(const stacks *s, const partial_tree *tree)
{
    const call_tally *t = s->tally;
    if (tally_overlaps(t, tree->start, tree->end) && (tree->start < t->from || tree->end > t->to))
        return false;
    const bindings *methods = &s->log->symbols.bound[ADDRESS_OF_METHOD];
    for (size_t i = 1; methods->reused && i < tree->nodes.count; i++)
        if (bindings_change(methods, tree->nodes.items[i].address, tree->nodes.items[i].first_use,
                            tree->end))
            return false;
    return true;
}

/* Names the chunk's nodes up to its next root, which must wait for its record. The methods have a
 * loop of their own, in which no cache miss waits for another. */
static void
name_nodes(stacks *s, shadow_stack *stack, chunk *c)
{
    symbols *names = &s->log->symbols;
    const tree_node *nodes = c->tree->nodes.items;
    grafted_node *grafted = c->tree->grafted;
    uint32_t end = c->first_node;
    for (; end < c->end_node && nodes[end].parent; end++) {
        grafted[end].method = symbols_method(names, nodes[end].address, c->tree->end);
        __builtin_prefetch(&names->methods.items[grafted[end].method].flags);
    }
    for (; c->first_node < end; c->first_node++) {
        grafted_node *node = &grafted[c->first_node], caller = grafted[nodes[c->first_node].parent];
        frame f = stacks_frame_for(s, caller.path, caller.depth, node->method);
        f.flags |= caller.depth == 1 ? NODE_IS_OUTERMOST : 0;
        *node = (grafted_node){f.path, f.method, f.flags, caller.depth + 1};
        stacks_make_room(s, stack, caller.depth + 1);
    }
}

static frame
frame_of(const partial_tree *tree, uint64_t node)
{
    const grafted_node *g = &tree->grafted[node];
    const tree_node *n = &tree->nodes.items[node];
    return (frame){n->address, n->start, g->path, g->method, g->flags};
}

/* The empty stack's path if the node's calls are outermost, and else 0. */
static uint32_t
base_of(const partial_tree *tree, uint64_t node)
{
    return tree->grafted[node].depth == 2 ? tree->grafted[tree->nodes.items[node].parent].path : 0;
}

/* Hands the calls that a subtree leaves open to the shadow stack. */
static void
end_subtree(stacks *s, shadow_stack *stack, const partial_tree *tree, uint64_t node)
{
    size_t depth = tree->grafted[node].depth;
    stack->path_in_tree = 0;
    stack->is_in_tree_call = false;
    if (!stacks_make_room(s, stack, depth))
        return;
    stack->frames.count = depth;
    for (; tree->nodes.items[node].parent; node = tree->nodes.items[node].parent)
        stack->frames.items[--depth] = frame_of(tree, node);
}

/* The loop that every call passes on its way to an emitter. It leaves waits and outermost leaves.
 */
static const record *
take_calls(const partial_tree *tree, uint32_t thread, const record *at, const record *end,
           mprof_event **out)
{
    const grafted_node *grafted = tree->grafted;
    mprof_event *event = *out;
    for (unsigned kind; at < end && (kind = record_kind(at) - TREE_ENTER) <= MPROF_EVENT_LEAVE;
         at++) {
        __builtin_prefetch(at + RECORDS_AHEAD); /* another core wrote them */
        grafted_node g = grafted[(uint32_t)at->operand];
        if (UNLIKELY(g.flags & (NODE_IS_OUTERMOST | MPROF_METHOD_WAITS)) &&
            kind == MPROF_EVENT_LEAVE)
            break;
        int64_t now = record_time(at);
        frame f = {0, now - (int64_t)(at->operand >> DURATION_SHIFT), g.path, g.method, 0};
        write_span(event, kind, thread, now, &f);
        event += !(g.flags & MPROF_METHOD_HIDDEN);
    }
    *out = event;
    return at;
}

/* The stack gives the thread and the time. */
static mprof_event *
write_node_return(const shadow_stack *stack, const partial_tree *tree, uint32_t node,
                  uint64_t duration, unsigned flags, mprof_event *out)
{
    const grafted_node *g = &tree->grafted[node];
    frame closed = {0, stack->now - (int64_t)duration, g->path, g->method, g->flags};
    return write_return(stack, &closed, flags, base_of(tree, node), out);
}

size_t
short_call_events(const mprof_event *series, const short_call *call,
                  mprof_event events[MOST_EVENTS_OF_A_STEP])
{
    shadow_stack at_end;
    at_end.thread = series->thread;
    at_end.now = short_call_end(call, series->time);
    const partial_tree *tree = event_short_calls(series).tree;
    return (size_t)(write_node_return(&at_end, tree, call->node, call->duration, 0, events) -
                    events);
}

static void
take_record(stacks *s, shadow_stack *stack, chunk *c, const record *r, mprof_event **out)
{
    partial_tree *tree = c->tree;
    if (record_kind(r) == TREE_STEP) {
        stacks_step_to(s, stack, record_time(r), r->operand);
        return;
    }
    if (record_kind(r) != TREE_END) /* which can have the time of the next event */
        stack->now = MAX(stack->now, record_time(r));
    if (record_kind(r) == TREE_BEGIN) {
        tree->grafted[r->operand] = (grafted_node){.path = top_of(stack)->path,
                                                   .flags = top_of(stack)->flags,
                                                   .depth = (uint32_t)stack->frames.count};
        c->first_node++;
        name_nodes(s, stack, c);
    } else if (record_kind(r) == TREE_POSITION) {
        stack->path_in_tree = tree->grafted[r->operand].path;
        stack->is_in_tree_call = tree->grafted[r->operand].depth > 1;
        stack->tree_call_is_deepest = tree->grafted[r->operand].flags & FRAME_IS_DEEPEST;
        stacks_begin_stretch(stack, stack->now);
    } else if (record_kind(r) == TREE_SHORT_CALLS) {
        const short_call *first = c->short_calls.items + (r->operand >> 32);
        **out =
            (mprof_event){.kind = EVENT_SHORT_CALLS, .thread = stack->thread, .time = stack->now};
        event_set_short_calls((*out)++, (short_calls){first, first + (uint32_t)r->operand, tree});
    } else if (record_kind(r) == TREE_END) {
        end_subtree(s, stack, tree, r->operand);
    } else {
        unsigned flags = record_kind(r) == TREE_EXCEPTION_LEAVE ? MPROF_EVENT_UNWOUND : 0;
        *out = write_node_return(stack, tree, (uint32_t)r->operand, r->operand >> DURATION_SHIFT,
                                 flags, *out);
    }
}

const record *
stacks_graft(stacks *s, shadow_stack *stack, chunk *c, const record *at, const record *end,
             mprof_event **out, const mprof_event *limit)
{
    partial_tree *tree = c->tree;
    if (!tree->grafted &&
        !(tree->grafted = budget_alloc(tree->budget, tree->nodes.count, sizeof *tree->grafted)))
        return end;
    name_nodes(s, stack, c);
    while (at < end && *out < limit && record_kind(at) >= TREE_ENTER) {
        const record *first = at, *fitting = at + MIN(end - at, limit - *out);
        at = take_calls(tree, stack->thread, at, fitting, out);
        if (at > first)
            stack->now = MAX(stack->now, record_time(at - 1));
        else
            take_record(s, stack, c, at++, out);
    }
    return at;
}

void
stacks_finish_graft(stacks *s, chunk *c)
{
    partial_tree *tree = c->tree;
    if (--tree->chunks_to_graft || !tree->grafted ||
        !tally_overlaps(s->tally, tree->start, tree->end))
        return;
    for (size_t i = 1; i < tree->nodes.count; i++) {
        frame f = frame_of(tree, i);
        const tree_node *node = &tree->nodes.items[i];
        if (node->calls)
            tally_calls(s, &f, base_of(tree, i), node->time, node->calls, node->shortest);
    }
}
