#include "lib/profile/core_waits.h"

enum { LONGEST_TURN = 12000000 /* ns on a core */ };

#define NO_SLICE UINT32_MAX

static const double least_cpu_time = 0.8; /* of what the running threads would have used */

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

static void
add_edges(budget *b, edge_list *edges, int64_t start, int64_t end, uint32_t slice)
{
    if (vector_push(b, edges, (edge){start, slice, 1}))
        (void)vector_push(b, edges, (edge){end, slice, -1});
}

/* Leaves each slice its share of what is left of its path's long time. */
static edge_list
list_running_slices(call_tally *t, const probed_paths *paths)
{
    edge_list edges = {0};
    uint64_t *listed = budget_alloc(t->budget, t->by_path.count, sizeof *listed);
    for (size_t i = 0; listed && i < t->slices.count; i++)
        listed[t->slices.items[i].path] += t->slices.items[i].long_time;
    for (uint32_t i = 0; listed && i < t->slices.count; i++) {
        slice *s = &t->slices.items[i];
        uint64_t left = paths->steps_of(paths->state, s->path).long_time, whole = listed[s->path];
        if (left < whole)
            s->long_time = (uint64_t)((double)s->long_time * (double)left / (double)whole);
        if (s->long_time)
            add_edges(t->budget, &edges, s->start, s->end, i);
    }
    budget_free(t->budget, listed);
    return edges;
}

/* A thread in short steps has a slice only while it lacks a core, and runs between two of them. */
static void
add_turns(call_tally *t, const mprof_log *log, const probed_paths *paths, edge_list *edges)
{
    int64_t *ends = budget_alloc(t->budget, log->threads.lives.count, sizeof *ends); /* or 0 */
    for (const slice *s = t->slices.items; ends && s < t->slices.items + t->slices.count; s++) {
        int64_t *last = &ends[log->paths.nodes.items[s->path].thread];
        bool is_amid_calls =
            s->long_time && paths->steps_of(paths->state, s->path).short_steps >= ENOUGH_STEPS;
        if (is_amid_calls && *last && *last < s->start && s->start - *last <= LONGEST_TURN)
            add_edges(t->budget, edges, *last, s->start, NO_SLICE);
        *last = is_amid_calls ? s->end : 0;
    }
    budget_free(t->budget, ends);
}

/* A path's short steps lost as much, but that lies in its long ones too. */
static void
add_wait(call_tally *t, const probed_paths *paths, const slice *in, double lost)
{
    path_steps s = paths->steps_of(paths->state, in->path);
    lost *= 1 + (double)s.short_time / (double)s.long_time;
    uint64_t time = (uint64_t)MIN(lost, (double)in->long_time);
    if (lost >= 1)
        (void)vector_push(t->budget, &t->core_waits, (interruption){in->end, time, in->path});
}

/* A scheduler shares the cores out evenly. Gives the processor time that would have taken, by the
 * time that the counters were last read. */
static double
share_cores(call_tally *t, const probed_paths *paths, edge_list edges, const counters *read)
{
    double *lost_before = budget_alloc(t->budget, t->slices.count, sizeof *lost_before);
    double running = 0, used = 0, lost = 0; /* the last by a thread that always ran */
    for (size_t i = 0; lost_before && i < edges.count; i++) {
        const edge *e = &edges.items[i];
        const slice *s = e->slice == NO_SLICE ? NULL : &t->slices.items[e->slice];
        double share = s ? (double)s->long_time / (double)(s->end - s->start) : 1;
        double passed = i ? (double)(e->time - e[-1].time) : 0;
        used += e->time <= read->last_read ? passed * MIN(running, read->cores) : 0;
        if (running > read->cores)
            lost += passed * (1 - read->cores / running);
        running += e->change * share;
        if (s && e->change > 0)
            lost_before[e->slice] = lost;
        else if (s)
            add_wait(t, paths, s, (lost - lost_before[e->slice]) * share);
    }
    budget_free(t->budget, lost_before);
    return used;
}

/* Of the window, as if it were spread evenly. */
static double
cpu_time(const call_tally *t, const counters *read)
{
    return (read->user_time + read->system_time) *
           (double)tally_part_in_window(t, 0, read->last_read) / (double)read->last_read;
}

void
find_core_waits(call_tally *t, const mprof_log *log, const probed_paths *paths)
{
    const counters *read = &log->counters;
    if (!t->slices.count || read->cores < 1 || read->last_read <= 0)
        return;
    edge_list edges = list_running_slices(t, paths);
    add_turns(t, log, paths, &edges);
    vector_sort(&edges, compare_edges, NULL);
    /* Otherwise some of those threads were blocked, in code that logs no call. */
    if (cpu_time(t, read) < share_cores(t, paths, edges, read) * least_cpu_time)
        t->core_waits.count = 0;
    vector_clear(t->budget, &edges);
}
