#include "lib/support/ranges.h"

#include "lib/support/vector.h"

enum { RANGE_COST = sizeof(range) + 64 }; /* with the tree's node */

int
compare_leading_numbers(const void *left, const void *right, void *unused)
{
    (void)unused;
    return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

void *
tree_floor(GTree *tree, uint64_t number)
{
    GTreeNode *above = g_tree_upper_bound(tree, &number);
    GTreeNode *node = above ? g_tree_node_previous(above) : g_tree_node_last(tree);
    return node ? g_tree_node_value(node) : NULL;
}

void
ranges_put(budget *b, ranges *set, range added)
{
    if (!set->tree)
        set->tree = g_tree_new_full(compare_leading_numbers, NULL, NULL, g_free);
    ranges_remove(b, set, added.start);
    if (!budget_charge(b, RANGE_COST))
        return;
    range *copy = g_memdup2(&added, sizeof added);
    g_tree_insert(set->tree, copy, copy);
}

void
ranges_remove(budget *b, ranges *set, uint64_t start)
{
    if (set->tree && g_tree_remove(set->tree, &start))
        budget_refund(b, RANGE_COST);
}

const range *
ranges_find(const ranges *set, uint64_t number)
{
    const range *found = set->tree ? tree_floor(set->tree, number) : NULL;
    return found && number - found->start < found->size ? found : NULL;
}

void
ranges_clear(budget *b, ranges *set)
{
    if (set->tree)
        budget_refund(b, (size_t)g_tree_nnodes(set->tree) * RANGE_COST);
    g_clear_pointer(&set->tree, g_tree_destroy);
}
