#include "lib/model/bindings.h"

#include <glib.h>

/* Real definitions are a few places out of order at most. The bound keeps made-up ones linear. */
enum { MOST_DISORDER = 64 };

static void
insert_by_time(binding_history *history)
{
    size_t at = history->count - 1;
    binding added = history->items[at];
    for (; at && history->items[at - 1].time > added.time; at--) {
        if (history->count - at > MOST_DISORDER) {
            added.time = history->items[at - 1].time;
            break;
        }
        history->items[at] = history->items[at - 1];
    }
    history->items[at] = added;
}

void
bindings_define(budget *b, bindings *table, uint64_t address, int64_t time, uint32_t id)
{
    uint32_t place = intmap_get(&table->addresses, address);
    if (!id)
        return;
    if (!place) {
        place = (uint32_t)table->histories.count + 1;
        if (!vector_extend(b, &table->histories, place) ||
            !intmap_put(b, &table->addresses, address, place))
            return;
        intmap_put(b, &table->constant, address, id);
    } else if (intmap_get(&table->constant, address) != id) {
        intmap_put(b, &table->constant, address, 0);
        table->reused = true;
    }
    binding_history *history = &table->histories.items[place - 1];
    if (vector_push(b, history, (binding){time, id}))
        insert_by_time(history);
}

uint32_t
bindings_search_history(const bindings *table, uint64_t address, int64_t time)
{
    uint32_t place = intmap_get(&table->addresses, address);
    if (!place)
        return 0;
    const binding_history *history = &table->histories.items[place - 1];
    size_t low = 0, high = history->count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (history->items[middle].time <= time)
            low = middle;
        else
            high = middle;
    }
    return history->count ? history->items[low].id : 0;
}

void
bindings_clear(budget *b, bindings *table)
{
    for (size_t i = 0; i < table->histories.count; i++)
        vector_clear(b, &table->histories.items[i]);
    vector_clear(b, &table->histories);
    intmap_clear(b, &table->addresses);
    intmap_clear(b, &table->constant);
}
