#include "lib/decode/partial_tree.h"

/* A node that is not found is added again, and the graft joins the two. So no pattern of
 * addresses makes a search long. */
enum { LONGEST_SEARCH = 6 };

partial_tree *
partial_tree_new(budget *b)
{
    partial_tree *tree = budget_alloc(b, 1, sizeof *tree);
    if (!tree)
        return NULL;
    *tree = (partial_tree){.budget = b, .start = INT64_MAX, .end = INT64_MIN, .holders = 1};
    if (!vector_extend(b, &tree->nodes, 1))
        g_clear_pointer(&tree, partial_tree_release);
    return tree;
}

void
partial_tree_release(partial_tree *tree)
{
    if (--tree->holders)
        return;
    vector_clear(tree->budget, &tree->nodes);
    budget_free(tree->budget, tree->grafted);
    budget_free(tree->budget, tree);
}

static uint32_t
add_node(partial_tree *tree, tree_node node)
{
    return vector_push(tree->budget, &tree->nodes, node) ? (uint32_t)tree->nodes.count - 1 : 0;
}

uint32_t
tree_walk_child(tree_walk *w, uint32_t parent, uint64_t address, int64_t time)
{
    tree_node *nodes = w->tree->nodes.items;
    uint32_t *bucket = &w->buckets[tree_bucket(parent, address)], *link = bucket, found;
    for (int steps = 0; (found = *link) && steps < LONGEST_SEARCH; steps++) {
        if (nodes[found].address == address && nodes[found].parent == parent) {
            *link = nodes[found].similar;
            nodes[found].similar = *bucket;
            return *bucket = found;
        }
        link = &nodes[found].similar;
    }
    return *bucket = add_node(w->tree, (tree_node){address, parent, *bucket, .shortest = UINT32_MAX,
                                                   .first_use = time});
}

static void
add_record(tree_walk *w, unsigned kind, int64_t time, uint64_t operand)
{
    chunk *c = w->chunk;
    if (!c->tree) {
        c->tree = w->tree;
        c->tree->holders++;
        c->tree->chunks_to_graft++;
    }
    w->tree->start = MIN(w->tree->start, time);
    w->tree->end = MAX(w->tree->end, time);
    (void)vector_push(c->budget, &c->records, record_make(kind, (uint64_t)time, operand));
}

static void
give_position(tree_walk *w)
{
    if (w->has_moved)
        add_record(w, TREE_POSITION, w->before, w->node);
    w->has_moved = false;
}

void
tree_walk_end(tree_walk *w)
{
    give_position(w);
    if (w->node)
        add_record(w, TREE_END, MAX(w->now, w->chunk->end), w->node);
    w->node = 0;
}

bool
tree_walk_call(tree_walk *w, unsigned kind, int64_t time, uint64_t address)
{
    uint32_t called = w->node;
    uint64_t duration = 0;
    if (time - LONG_STEP >= w->before) {
        give_position(w);
        add_record(w, TREE_STEP, time, kind == MPROF_EVENT_ENTER ? address : 0);
    }
    if (kind == MPROF_EVENT_ENTER) {
        if (!w->node && (w->node = add_node(w->tree, (tree_node){0})))
            add_record(w, TREE_BEGIN, time, w->node);
        if (!w->node || !(called = tree_walk_child(w, w->node, address, time)))
            return true;
        w->tree->nodes.items[called].start = time;
        w->node = called;
    } else {
        tree_node *open = &w->tree->nodes.items[called];
        duration = (uint64_t)(time - open->start);
        if (!open->parent || open->address != address || duration > UINT32_MAX) {
            tree_walk_end(w);
            return false;
        }
        tree_node_add_call(open, duration);
        w->node = open->parent;
    }
    if (kind == MPROF_EVENT_ENTER ? w->tree->has_enters : w->tree->has_leaves)
        add_record(w, TREE_ENTER + kind, time, call_operand(called, duration));
    w->has_moved = true;
    return true;
}

void
tree_walk_short_calls(tree_walk *w, int64_t time, const short_call *end)
{
    uint64_t first = w->chunk->short_calls.count;
    uint64_t count = (uint64_t)(end - w->chunk->short_calls.items) - first;
    if (count)
        add_record(w, TREE_SHORT_CALLS, time, first << 32 | count);
    w->chunk->short_calls.count += (size_t)count;
}

void
tree_walk_event(tree_walk *w, unsigned kind)
{
    /* These look at more of the stack than its innermost path. */
    if (kind == MPROF_EVENT_MONITOR || kind == MPROF_EVENT_GAP ||
        kind == MPROF_EVENT_THREAD_START || kind == MPROF_EVENT_THREAD_END)
        tree_walk_end(w);
    else
        give_position(w);
}
