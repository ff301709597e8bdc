#include "lib/analysis/leaks/verdicts.h"

#include "lib/support/units.h"

#include <glib.h>

static uint32_t
suspect_of(const growth *g, const link_change *change)
{
    const link_verdict *verdict = &g->verdicts[change->link];
    return verdict->member_of ? verdict->member_of : verdict->owned_by;
}

static int
compare_changes(const void *left, const void *right, void *g)
{
    return COMPARE(suspect_of(g, left), suspect_of(g, right));
}

bool
judge_suspects(growth *g)
{
    trend_point *points = budget_alloc(g->budget, g->shot_count, sizeof *points);
    if (!points)
        return false;
    link_change *changes = g->chains.changes.items;
    size_t count = 0;
    for (size_t i = 0; i < g->chains.changes.count; i++)
        if (suspect_of(g, &changes[i]))
            changes[count++] = changes[i];
    vector_sort_items(changes, count, sizeof *changes, compare_changes, g);
    size_t next = 0;
    for (uint32_t number = 1; number < g->suspects.count; number++) {
        int64_t bytes = 0;
        for (uint32_t shot = 0; shot < g->shot_count; shot++) {
            while (next < count && changes[next].shot == shot &&
                   suspect_of(g, &changes[next]) == number)
                bytes += changes[next++].bytes;
            const shot_mark *mark = &g->marks.items[shot];
            points[shot] = (trend_point){mark->time, bytes, mark->allocations};
        }
        suspect *s = &g->suspects.items[number];
        s->trend = trend_of(points, g->shot_count, !s->objects_gained);
    }
    budget_free(g->budget, points);
    vector_clear(g->budget, &g->chains.changes);
    return true;
}

/* On average, from the first shot to the last. 0 if they have the same time. */
static uint64_t
bytes_per_second(const growth *g, const suspect *s)
{
    double ns = (double)g->marks.items[g->shot_count - 1].time - (double)g->marks.items[0].time;
    return ns > 0 ? (uint64_t)MIN((double)s->bytes_gained * 1e9 / ns + 0.5, 1e18) : 0;
}

static void
set_cells(table *t, const growth *g, const suspect *s)
{
    const shot_mark *since = &g->marks.items[s->trend.since];
    if (s->trend.kind == TREND_GROWING) {
        table_text(t, COLUMN_VERDICT, "growing");
        table_number(t, COLUMN_GROWTH_BYTES_PER_SECOND, bytes_per_second(g, s));
    } else if (s->trend.kind == TREND_LEVELLED) {
        table_text(t, COLUMN_VERDICT, "levelled");
        table_number(t, COLUMN_LEVELLED_SHOT, since->number);
        table_number(t, COLUMN_LEVELLED_NS, (uint64_t)since->time);
    } else {
        table_text(t, COLUMN_VERDICT, "undecided");
    }
}

void
add_verdict(table *t, const growth *g, const suspect *s)
{
    set_cells(t, g, s);
    const shot_mark *since = &g->marks.items[s->trend.since];
    switch (s->trend.kind) {
    case TREND_GROWING:
        table_row(t, "verdict", 1, "growing, by %s a second",
                  format_bytes(bytes_per_second(g, s)).text);
        break;
    case TREND_LEVELLED:
        table_row(t, "verdict", 1, "since heap shot %u, at %s", since->number,
                  format_time((uint64_t)since->time).text);
        break;
    case TREND_FLAT_BRIEFLY:
        table_row(t, "verdict", 1, "too few heap shots to tell: flat only since shot %u",
                  since->number);
        break;
    case TREND_FLAT_WHILE_IDLE:
        table_row(t, "verdict", 1,
                  "too few heap shots to tell: flat since shot %u, but under little load",
                  since->number);
        break;
    case TREND_FLAT_PERHAPS_IDLE:
        table_row(t, "verdict", 1, "flat since shot %u: full or idle? To tell, record with alloc",
                  since->number);
        break;
    case TREND_TOO_FEW_SHOTS:
        table_row(t, "verdict", 1, "too few heap shots to tell if it goes on");
        break;
    }
}
