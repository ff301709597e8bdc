#include "lib/support/trie.h"

enum { LISTED_CHILDREN = 4 };

uint32_t
trie_child(const trie *t, uint32_t parent, uint32_t label)
{
    size_t passed = 0;
    uint32_t child = parent < t->nodes.count ? t->nodes.items[parent].first_child : 0;
    for (; child; child = t->nodes.items[child].next_sibling, passed++)
        if (t->nodes.items[child].label == label)
            return child;
    return passed < LISTED_CHILDREN ? 0
                                    : intmap_get(&t->later_children, intmap_pair(parent, label));
}

bool
trie_add(budget *b, trie *t, uint32_t parent, uint32_t label, uint32_t child)
{
    if (child <= parent || !vector_extend(b, &t->nodes, (size_t)child + 1))
        return false;
    uint32_t *link = &t->nodes.items[parent].first_child;
    size_t passed = 0;
    for (; *link; passed++)
        link = &t->nodes.items[*link].next_sibling;
    if (passed == LISTED_CHILDREN)
        return intmap_put(b, &t->later_children, intmap_pair(parent, label), child);
    t->nodes.items[child].label = label;
    *link = child;
    return true;
}

void
trie_clear(budget *b, trie *t)
{
    vector_clear(b, &t->nodes);
    intmap_clear(b, &t->later_children);
}
