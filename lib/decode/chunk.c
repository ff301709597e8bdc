#include "lib/decode/chunk.h"

#include "lib/decode/cursor.h"

chunk *
chunk_new(budget *b)
{
    chunk *c = budget_alloc(b, 1, sizeof *c);
    if (c)
        c->budget = b;
    return c;
}

static void
free_blocks(budget *b, chunk_block *block)
{
    while (block) {
        chunk_block *older = block->older;
        budget_free(b, block);
        block = older;
    }
}

void
chunk_free(chunk *c)
{
    if (!c)
        return;
    vector_clear(c->budget, &c->bytes);
    vector_clear(c->budget, &c->records);
    vector_clear(c->budget, &c->objects);
    vector_clear(c->budget, &c->events);
    free_blocks(c->budget, c->blocks);
    budget_free(c->budget, c);
}

uint8_t *
chunk_prepare(chunk *c, size_t size)
{
    c->records.count = c->objects.count = c->events.count = 0;
    c->fault = c->broken_limit = NULL;
    memset(c->totals, 0, sizeof c->totals);
    if (c->blocks) {
        /* The newest block is the largest, so soon it is the only one needed. */
        free_blocks(c->budget, g_steal_pointer(&c->blocks->older));
        c->blocks->used = 0;
    }
    if (!vector_reserve(c->budget, &c->bytes, size + CURSOR_PADDING))
        return NULL;
    c->bytes.count = size;
    memset(c->bytes.items + size, 0, CURSOR_PADDING);
    return c->bytes.items;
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
