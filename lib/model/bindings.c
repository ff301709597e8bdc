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

static void
define_again(budget *b, bindings *table, bound_address *bound, binding added)
{
    if (!bound->history) {
        size_t place = table->histories.count;
        if (!vector_extend(b, &table->histories, place + 1) ||
            !vector_push(b, &table->histories.items[place], bound->first))
            return;
        bound->history = (uint32_t)place + 1;
    }
    binding_history *history = &table->histories.items[bound->history - 1];
    bool is_early = added.time < history->items[0].time;
    table->was_stale |= bound->only_id != added.id && bound->last_use > INT64_MIN &&
                        (is_early || added.time <= bound->last_use);
    if (vector_push(b, history, added))
        insert_by_time(history);
    if (bound->only_id != added.id) {
        bound->only_id = 0;
        table->reused = true;
    }
}

void
bindings_define(budget *b, bindings *table, uint64_t address, int64_t time, uint32_t id)
{
    if (!id || !vector_reserve(b, &table->addresses, table->addresses.count + 1))
        return;
    uint32_t number = intmap_number(b, &table->numbers, address);
    if (number > table->addresses.count)
        table->addresses.items[table->addresses.count++] =
            (bound_address){{time, id}, 0, id, INT64_MIN};
    else if (number)
        define_again(b, table, &table->addresses.items[number - 1], (binding){time, id});
}

const binding *
bindings_search_history(const binding_history *history, int64_t time)
{
    size_t low = 0, high = history->count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (history->items[middle].time <= time)
            low = middle;
        else
            high = middle;
    }
    return &history->items[low];
}

bool
bindings_change(const bindings *table, uint64_t address, int64_t after, int64_t by)
{
    const bound_address *bound = bindings_of(table, address);
    if (!bound || bound->only_id)
        return false;
    const binding_history *history = &table->histories.items[bound->history - 1];
    return bindings_search_history(history, after) != bindings_search_history(history, by);
}

void
bindings_clear(budget *b, bindings *table)
{
    for (size_t i = 0; i < table->histories.count; i++)
        vector_clear(b, &table->histories.items[i]);
    vector_clear(b, &table->histories);
    vector_clear(b, &table->addresses);
    intmap_clear(b, &table->numbers);
}
