#include "lib/model/core_waits.h"

typedef struct {
    int64_t time;
    uint32_t slice;
    int change; /* 1 at the slice's start, -1 at its end */
} edge;

typedef VECTOR(edge) edge_list;

static int
compare_edges(const void *left, const void *right, G_GNUC_UNUSED void *user)
{
    return COMPARE(((const edge *)left)->time, ((const edge *)right)->time);
}

/* Native code may be blocked without our knowing. */
static bool
is_managed(const mprof_log *log, uint32_t path)
{
    uint32_t flags = mprof_log_method(log, log->paths.nodes.items[path].method)->flags;
    return !(flags & (MPROF_METHOD_WRAPPER | MPROF_METHOD_WAITS | MPROF_METHOD_MARKER));
}

/* Leaves each slice its share of its path's long time, from which compiling has been taken. */
static void
keep_running_time(call_tally *t, const mprof_log *log)
{
    uint64_t *listed = budget_alloc(t->budget, t->by_path.count, sizeof *listed);
    slice *end = t->slices.items + t->slices.count;
    for (const slice *s = t->slices.items; listed && s < end; s++)
        listed[s->path] += s->long_time;
    for (slice *s = t->slices.items; listed && s < end; s++) {
        uint64_t left =
            is_managed(log, s->path) ? tally_rare_of(t, &t->by_path.items[s->path]).long_time : 0;
        if (left < listed[s->path])
            s->long_time =
                (uint64_t)((double)s->long_time * (double)left / (double)listed[s->path]);
    }
    budget_free(t->budget, listed);
}

static void
add_wait(call_tally *t, uint32_t path, double time)
{
    rare_cost *cost = time >= 1 ? tally_rare_at(t, path) : NULL;
    if (!cost)
        return;
    uint64_t waited = MIN((uint64_t)time, cost->long_time);
    cost->long_time -= waited;
    cost->lock_wait += waited;
    t->core_wait += waited;
}

/* A scheduler shares the cores out evenly. */
static void
sweep(call_tally *t, edge_list edges, double cores)
{
    double *lost_before = budget_alloc(t->budget, t->slices.count, sizeof *lost_before);
    double running = 0, lost = 0; /* threads; and ns so far, by one that always ran */
    for (size_t i = 0; lost_before && i < edges.count; i++) {
        const edge *e = &edges.items[i];
        const slice *s = &t->slices.items[e->slice];
        double share = (double)s->long_time / (double)(s->end - s->start);
        if (running > cores)
            lost += (double)(e->time - e[-1].time) * (1 - cores / running);
        running += e->change * share;
        if (e->change > 0)
            lost_before[e->slice] = lost;
        else
            add_wait(t, s->path, (lost - lost_before[e->slice]) * share);
    }
    budget_free(t->budget, lost_before);
}

void
find_core_waits(call_tally *t, const mprof_log *log)
{
    if (!t->slices.count || log->counters.cores < 1)
        return;
    keep_running_time(t, log);
    edge_list edges = {0};
    for (uint32_t i = 0; i < t->slices.count; i++) {
        const slice *s = &t->slices.items[i];
        if (s->long_time && vector_push(t->budget, &edges, (edge){s->start, i, 1}))
            (void)vector_push(t->budget, &edges, (edge){s->end, i, -1});
    }
    vector_sort(&edges, compare_edges, NULL);
    sweep(t, edges, log->counters.cores);
    vector_clear(t->budget, &edges);
}
