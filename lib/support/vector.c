#include "lib/support/vector.h"

#include <glib.h>
#include <string.h>

bool
vector_grow(budget *b, void *items_pointer, size_t *capacity, size_t wanted, size_t size)
{
    size_t roomy = MAX(wanted, *capacity + *capacity / 2 + 4);
    void *items;
    memcpy(&items, items_pointer, sizeof items);
    items = budget_resize(b, items, roomy, size);
    if (!items)
        return false;
    memcpy(items_pointer, &items, sizeof items);
    *capacity = roomy;
    return true;
}

bool
vector_zero_to(void *items, size_t *count, size_t wanted, size_t size)
{
    memset((char *)items + *count * size, 0, (wanted - *count) * size);
    *count = wanted;
    return true;
}
