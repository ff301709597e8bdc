#include "lib/decode/chunk.h"

#include "lib/decode/cursor.h"
#include "lib/decode/partial_tree.h"

/* A small buffer gets a chunk of its own size, since thousands of idle threads can each hold one.
 */
enum { LARGE_BUFFER = 32 << 10 };

static void
free_blocks(budget *b, chunk_block *block)
{
    while (block) {
        chunk_block *older = block->older;
        budget_free(b, block);
        block = older;
    }
}

static void
destroy(chunk *c)
{
    vector_clear(c->budget, &c->bytes);
    vector_clear(c->budget, &c->records);
    vector_clear(c->budget, &c->short_calls);
    vector_clear(c->budget, &c->objects);
    vector_clear(c->budget, &c->events);
    free_blocks(c->budget, c->blocks);
    budget_free(c->budget, c);
}

void
chunk_pool_init(chunk_pool *pool, budget *b)
{
    *pool = (chunk_pool){.budget = b};
    os_monitor_init(&pool->monitor);
}

void
chunk_pool_empty(chunk_pool *pool)
{
    for (chunk *c; (c = pool->spares); destroy(c))
        pool->spares = c->next;
}

void
chunk_pool_destroy(chunk_pool *pool)
{
    chunk_pool_empty(pool);
    os_monitor_destroy(&pool->monitor);
}

chunk *
chunk_new(chunk_pool *pool, size_t size)
{
    chunk *c = NULL;
    if (size >= LARGE_BUFFER) {
        os_lock(&pool->monitor);
        if ((c = pool->spares))
            pool->spares = c->next;
        os_unlock(&pool->monitor);
    }
    if (!c && !(c = budget_alloc(pool->budget, 1, sizeof *c)))
        return NULL;
    c->next = NULL;
    c->pool = pool;
    c->budget = pool->budget;
    c->is_displaced = c->was_inspected = false;
    c->bytes.count = size;
    if (vector_reserve(c->budget, &c->bytes, size + size / 64 + CURSOR_PADDING))
        return c;
    destroy(c);
    return NULL;
}

void
chunk_free(chunk *c)
{
    if (!c)
        return;
    g_clear_pointer(&c->tree, partial_tree_release);
    if (c->bytes.capacity < LARGE_BUFFER) {
        destroy(c);
        return;
    }
    chunk_pool *pool = c->pool;
    os_lock(&pool->monitor);
    c->next = pool->spares;
    pool->spares = c;
    os_unlock(&pool->monitor);
}

void
chunk_free_range(chunk *first)
{
    for (chunk *c; (c = first); chunk_free(c))
        first = c->next;
}

void
chunk_rewind(chunk *c)
{
    g_clear_pointer(&c->tree, partial_tree_release);
    c->records.count = c->short_calls.count = c->objects.count = c->events.count = 0;
    c->fault = c->broken_limit = NULL;
    c->start = INT64_MAX;
    c->end = INT64_MIN;
    c->steps_back = false;
    c->before_wrap = c->after_wrap = c->furthest_reading = 0;
    memset(c->totals, 0, sizeof c->totals);
    memset(c->bytes.items + c->bytes.count, 0, CURSOR_PADDING);
    if (c->blocks) {
        /* The newest block is the largest, so soon it is the only one needed. */
        free_blocks(c->budget, g_steal_pointer(&c->blocks->older));
        c->blocks->used = 0;
    }
}

bool
chunk_add_block(chunk *c, size_t bytes)
{
    size_t size = MAX(bytes, c->blocks ? c->blocks->size * 2 : 256);
    chunk_block *block = budget_resize(c->budget, NULL, 1, sizeof *block + size);
    if (block) {
        *block = (chunk_block){.older = c->blocks, .size = size};
        c->blocks = block;
    }
    return block != NULL;
}
