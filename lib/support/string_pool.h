/* Copies of strings that are freed together. Unlike a GStringChunk, it is on a budget. */
#ifndef SUPPORT_STRING_POOL_H
#define SUPPORT_STRING_POOL_H

#include "lib/support/vector.h"

/* All zeros is an empty pool. */
typedef struct {
    VECTOR(char *) blocks;
    char *next;
    size_t room;
} string_pool;

/* A copy with a NUL after it, or "" if there is no memory. */
const char *string_pool_add(budget *b, string_pool *pool, const char *bytes, size_t length);
/* The same for a whole string, which it releases with g_free(). */
const char *string_pool_take(budget *b, string_pool *pool, char *string);
void string_pool_clear(budget *b, string_pool *pool);

#endif
