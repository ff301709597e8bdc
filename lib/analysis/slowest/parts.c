#include "lib/analysis/slowest/parts.h"

#include <glib.h>
#include <mprof/profile.h>

_Static_assert(MOST_OPEN_PARTS + PARTS_OF_A_CALL <= UINT8_MAX, "a part's place fits in a byte");

static size_t
join_equal_parts(call_part *parts, size_t count, part_finder *finder)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        call_part part = parts[i];
        bool is_second =
            part.metric == MPROF_METRIC_WAIT_TIME || part.metric == MPROF_METRIC_COMPILE_TIME;
        uint8_t *place = &finder->items[part.path].of_kind[2 * part.is_spread + is_second];
        call_part *known = &parts[*place < kept ? *place : 0];
        if (kept && known->path == part.path && known->metric == part.metric &&
            known->is_spread == part.is_spread) {
            known->time += part.time;
        } else {
            *place = (uint8_t)kept;
            parts[kept++] = part;
        }
    }
    return kept;
}

/* Those without a path come first, since they cannot be folded into one. */
static bool
precedes(const call_part *l, const call_part *r)
{
    return !l->path != !r->path ? !l->path : l->time > r->time;
}

/* Puts that many of the largest first, in order. */
static void
select_largest(call_part *parts, size_t count, size_t wanted)
{
    for (size_t i = 1; i < count; i++) {
        call_part part = parts[i];
        size_t at = MIN(i, wanted - 1);
        if (at < i && !precedes(&part, &parts[at]))
            continue;
        parts[i] = parts[at];
        for (; at && precedes(&part, &parts[at - 1]); at--)
            parts[at] = parts[at - 1];
        parts[at] = part;
    }
}

void
parts_fold(part_stack *stack, uint32_t *count, size_t most, uint32_t path, part_finder *finder)
{
    size_t first = stack->count - *count;
    call_part *parts = stack->items + first;
    size_t kept = join_equal_parts(parts, *count, finder);
    if (kept > most) {
        call_part rest[2] = {{0, path, MPROF_METRIC_RUNNING_TIME, true},
                             {0, path, MPROF_METRIC_WAIT_TIME, true}};
        select_largest(parts, kept, most - 2);
        for (size_t i = most - 2; i < kept; i++)
            rest[parts[i].metric == MPROF_METRIC_WAIT_TIME].time += parts[i].time;
        memcpy(&parts[most - 2], rest, sizeof rest);
    }
    *count = (uint32_t)MIN(kept, most);
    stack->count = first + *count;
}
