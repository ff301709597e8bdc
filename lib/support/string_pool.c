#include "lib/support/string_pool.h"

#include <glib.h>
#include <string.h>

/* A long string gets a block of its own, so that little is left over at a block's end. */
enum { BLOCK_SIZE = 4096, LONG_STRING = BLOCK_SIZE / 8 };

static char *
add_block(budget *b, string_pool *pool, size_t size)
{
    char *block = budget_resize(b, NULL, size, 1);
    if (block && vector_push(b, &pool->blocks, block))
        return block;
    budget_free(b, block);
    return NULL;
}

static char *
reserve(budget *b, string_pool *pool, size_t size)
{
    if (size > LONG_STRING)
        return add_block(b, pool, size);
    if (size > pool->room) {
        char *block = add_block(b, pool, BLOCK_SIZE);
        if (!block)
            return NULL;
        pool->next = block;
        pool->room = BLOCK_SIZE;
    }
    pool->room -= size;
    pool->next += size;
    return pool->next - size;
}

const char *
string_pool_add(budget *b, string_pool *pool, const char *bytes, size_t length)
{
    char *copy = length ? reserve(b, pool, length + 1) : NULL;
    if (!copy)
        return "";
    copy[length] = '\0';
    return memcpy(copy, bytes, length);
}

const char *
string_pool_take(budget *b, string_pool *pool, char *string)
{
    const char *copy = string_pool_add(b, pool, string, strlen(string));
    g_free(string);
    return copy;
}

void
string_pool_clear(budget *b, string_pool *pool)
{
    for (size_t i = 0; i < pool->blocks.count; i++)
        budget_free(b, pool->blocks.items[i]);
    vector_clear(b, &pool->blocks);
    *pool = (string_pool){0};
}
