/* A typed, growing array on a budget. Unlike a GArray, it can fail instead of aborting. */
#ifndef SUPPORT_VECTOR_H
#define SUPPORT_VECTOR_H

#include "lib/support/budget.h"

#include <stdint.h>

/* All zeros is an empty vector. */
#define VECTOR(type)                                                                               \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        size_t count, capacity;                                                                    \
    }

#define vector_item_size(v) sizeof(__typeof__(*(v)->items))

/* Makes room for that many items in all. False if there is no memory. */
#define vector_reserve(b, v, wanted)                                                               \
    ((wanted) <= (v)->capacity ||                                                                  \
     vector_grow(b, &(v)->items, &(v)->capacity, wanted, vector_item_size(v)))

/* Appends a value, which may be a compound literal. False if there is no memory. */
#define vector_push(b, v, ...)                                                                     \
    (vector_reserve(b, v, (v)->count + 1) ? ((v)->items[(v)->count++] = (__VA_ARGS__), true)       \
                                          : false)

/* Lengthens the vector with zeroed items until it has at least that many. */
#define vector_extend(b, v, wanted)                                                                \
    ((wanted) <= (v)->count ||                                                                     \
     (vector_reserve(b, v, wanted) &&                                                              \
      vector_zero_to((v)->items, &(v)->count, wanted, vector_item_size(v))))

#define vector_sort(v, compare, user)                                                              \
    vector_sort_items((v)->items, (v)->count, vector_item_size(v), compare, user)

#define vector_clear(b, v)                                                                         \
    (budget_free(b, (v)->items), (v)->items = NULL, (v)->count = (v)->capacity = 0)

/* -1, 0 or 1, for comparison functions. */
#define COMPARE(left, right) (((left) > (right)) - ((left) < (right)))

/* Stops at the maximum, since a log can hold any number. */
static inline void
accumulate(uint64_t *sum, uint64_t more)
{
    *sum = *sum + more < more ? UINT64_MAX : *sum + more;
}

bool vector_grow(budget *b, void *items_pointer, size_t *capacity, size_t wanted, size_t size);
bool vector_zero_to(void *items, size_t *count, size_t wanted, size_t size);
/* Stable. */
void vector_sort_items(void *items, size_t count, size_t size,
                       int (*compare)(const void *, const void *, void *), void *user);

#endif
