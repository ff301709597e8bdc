/* Ranges of numbers that carry a value, found by any number inside them. */
#ifndef SUPPORT_RANGES_H
#define SUPPORT_RANGES_H

#include "lib/support/budget.h"

#include <glib.h>
#include <stdint.h>

typedef struct {
    uint64_t start, size, detail;
    uint32_t value;
} range;

/* All zeros is an empty set. */
typedef struct {
    GTree *tree;
} ranges;

/* Replaces a range with the same start. A lack of memory shows in the budget. */
void ranges_put(budget *b, ranges *set, range added);
void ranges_remove(budget *b, ranges *set, uint64_t start);
/* The range that starts last at or before the number, if it holds it; or NULL. */
const range *ranges_find(const ranges *set, uint64_t number);
void ranges_clear(budget *b, ranges *set);

/* For a GTree whose keys start with a uint64_t. */
int compare_leading_numbers(const void *left, const void *right, void *unused);
/* The value of the last key that is not above the number, or NULL. */
void *tree_floor(GTree *tree, uint64_t number);

#endif
