/* The calls of a range, added up by path while it is decoded. It needs no name and nothing that
 * came before, so ranges are walked in parallel.
 *
 * A thread's calls go into a subtree for as long as every leave matches its enter. Anything else
 * ends the subtree and stays a record, for the shadow stacks to judge. So nothing is guessed. */
#ifndef DECODE_PARTIAL_TREE_H
#define DECODE_PARTIAL_TREE_H

#include "lib/decode/chunk.h"

#include <glib.h>

/* Node 0 is none. A root has no parent, and is no call. */
typedef struct {
    uint64_t address; /* of the method */
    uint32_t parent;
    uint32_t similar; /* the next node in its bucket */
    int64_t start;    /* of the call that is open */
    uint64_t time;    /* of those that have returned, with their callees' */
    uint32_t calls, shortest;
    int64_t first_use;
} tree_node;

typedef struct partial_tree {
    budget *budget;
    VECTOR(tree_node) nodes;
    int64_t start, end;          /* all its calls lie between */
    bool has_enters, has_leaves; /* as records */
    size_t holders;              /* chunks */

    /* For the model. */
    size_t chunks_to_graft;
    struct grafted_node *grafted;
} partial_tree;

/* What a thread that decodes keeps from range to range. It starts zeroed. */
enum { TREE_BUCKET_BITS = 13, SEEN_METHOD_BITS = 13 };
typedef union {
    uint32_t buckets[1 << TREE_BUCKET_BITS]; /* nodes, by parent and address */
    uint64_t seen[1 << SEEN_METHOD_BITS];    /* in a pass that wants only first uses */
} call_cache;

/* Where one thread of the program stands in a range. */
typedef struct {
    partial_tree *tree;
    uint32_t *buckets;
    chunk *chunk;   /* its latest */
    int64_t now;    /* at the end of its earlier chunks */
    int64_t before; /* the time of the event before the one at hand */
    uint32_t node;  /* 0 between subtrees */
    bool has_moved; /* since the last record that gave its node */
} tree_walk;

/* The operand of a call's record. An enter has no duration. */
enum { DURATION_SHIFT = 32 };

static inline uint64_t
call_operand(uint64_t node, uint64_t duration)
{
    return duration << DURATION_SHIFT | node;
}

static inline void
tree_node_add_call(tree_node *node, uint64_t duration)
{
    node->time += duration;
    node->calls++;
    node->shortest = (uint32_t)MIN(node->shortest, duration);
}

/* The caller holds it. NULL if there is no memory. */
partial_tree *partial_tree_new(budget *b);
void partial_tree_release(partial_tree *tree);

/* False if the call must stay a record. */
bool tree_walk_call(tree_walk *w, unsigned kind, int64_t time, uint64_t address);
/* They have been written after the chunk's others, and have ended by that time. */
void tree_walk_short_calls(tree_walk *w, int64_t time, const short_call *end);
/* Comes before the record of any other event. */
void tree_walk_event(tree_walk *w, unsigned kind);
void tree_walk_end(tree_walk *w);

/* Finds or adds the node of a call. 0 if there is no memory. */
uint32_t tree_walk_child(tree_walk *w, uint32_t parent, uint64_t address, int64_t time);

static inline size_t
tree_bucket(uint64_t parent, uint64_t address)
{
    return (size_t)((address + (parent << 24)) * 0x9e3779b97f4a7c15U >> (64 - TREE_BUCKET_BITS));
}

#endif
