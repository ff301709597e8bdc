/* Memory whose amount the input decides: counted against a limit, and able to fail. */
#ifndef SUPPORT_BUDGET_H
#define SUPPORT_BUDGET_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

/* Threads may share one. A NULL budget has no limit. */
typedef struct mprof_budget {
    size_t limit;
    atomic_size_t used;
    atomic_bool exceeded; /* stays set, so that one check can follow many allocations */
} budget;

/* Zeroed memory, or NULL. */
void *budget_alloc(budget *b, size_t count, size_t size);
/* Like realloc(): new bytes are not zeroed, and a failure leaves the block as it was. */
void *budget_resize(budget *b, void *block, size_t count, size_t size);
void budget_free(budget *b, void *block);

/* Counts memory that something else allocates. */
bool budget_charge(budget *b, size_t bytes);
void budget_refund(budget *b, size_t bytes);

#endif
