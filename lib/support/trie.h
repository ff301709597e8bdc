/* The edges of a tree whose nodes the caller numbers densely. Most nodes have few children, made
 * soon after them. So the first few are in a list, which needs no hashing and lies close by. */
#ifndef SUPPORT_TRIE_H
#define SUPPORT_TRIE_H

#include "lib/support/intmap.h"
#include "lib/support/vector.h"

typedef struct {
    uint32_t label, first_child, next_sibling;
} trie_node;

/* All zeros is an empty trie. */
typedef struct {
    VECTOR(trie_node) nodes;
    intmap later_children; /* by parent and label */
} trie;

/* 0 if there is no such child. */
uint32_t trie_child(const trie *t, uint32_t parent, uint32_t label);
/* The child is new, and above its parent. False if there is no memory. */
bool trie_add(budget *b, trie *t, uint32_t parent, uint32_t label, uint32_t child);
void trie_clear(budget *b, trie *t);

#endif
