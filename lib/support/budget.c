#include "lib/support/budget.h"

#include "lib/support/os.h"

#include <glib.h>

enum {
    LARGE_BLOCK = 4 << 20,
    MALLOC_OVERHEAD = 16 /* its own header, and rounding */
};

/* Each block starts with what it was charged, so that callers need not remember it. */
typedef struct {
    _Alignas(16) size_t bytes;
} block_header;

static void *
refuse(budget *b)
{
    if (b)
        b->exceeded = true;
    return NULL;
}

bool
budget_charge(budget *b, size_t bytes)
{
    if (!b)
        return true;
    if (bytes <= b->limit) {
        if (atomic_fetch_add(&b->used, bytes) <= b->limit - bytes)
            return true;
        b->used -= bytes;
    }
    refuse(b);
    return false;
}

void
budget_refund(budget *b, size_t bytes)
{
    if (b)
        b->used -= bytes;
}

static bool
block_bytes(size_t count, size_t size, size_t *bytes)
{
    return g_size_checked_mul(bytes, count, size) &&
           g_size_checked_add(bytes, *bytes, sizeof(block_header) + MALLOC_OVERHEAD);
}

static void *
hand_out(budget *b, block_header *header, size_t bytes, size_t old_bytes)
{
    budget_refund(b, header ? old_bytes : bytes);
    if (!header)
        return refuse(b);
    if (bytes >= LARGE_BLOCK)
        os_advise_large_pages(header, bytes - MALLOC_OVERHEAD);
    header->bytes = bytes;
    return header + 1;
}

void *
budget_alloc(budget *b, size_t count, size_t size)
{
    size_t bytes;
    if (!block_bytes(count, size, &bytes) || !budget_charge(b, bytes))
        return refuse(b);
    return hand_out(b, g_try_malloc0(bytes - MALLOC_OVERHEAD), bytes, 0);
}

void *
budget_resize(budget *b, void *block, size_t count, size_t size)
{
    block_header *old = block ? (block_header *)block - 1 : NULL;
    size_t old_bytes = old ? old->bytes : 0;
    size_t bytes;
    if (!block_bytes(count, size, &bytes) || !budget_charge(b, bytes))
        return refuse(b);
    return hand_out(b, g_try_realloc(old, bytes - MALLOC_OVERHEAD), bytes, old_bytes);
}

void
budget_free(budget *b, void *block)
{
    if (!block)
        return;
    block_header *header = (block_header *)block - 1;
    budget_refund(b, header->bytes);
    g_free(header);
}
