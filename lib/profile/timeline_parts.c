/* Shares the parts of each path's time out among its steps. A part goes where it is known to lie,
 * then to the long stretches without an event beside that, then to any, and last to whatever time
 * is left. Running is what then exceeds the probes. */
#include "lib/profile/timeline.h"

enum { MOST_ROUNDS = 8 };

/* In the order in which the profile takes them. */
static const mprof_metric parts[] = {MPROF_METRIC_WAIT_TIME, MPROF_METRIC_PROFILER_TIME,
                                     MPROF_METRIC_GC_TIME, MPROF_METRIC_COMPILE_TIME};

/* One path in one step. */
typedef struct {
    uint16_t step;
    size_t place; /* one more than that of its cost of the running time; or 0 */
    uint64_t left, probes;
    uint64_t known[TIMED_LONG_TIME + 1]; /* by metric */
    uint64_t weight, share;
} step_time;

typedef struct {
    profile_state *profile;
    timeline *timeline;
    uint32_t path;
    step_time *steps, *end;
    intmap profiler_places; /* by thread and step; one more than the place of the cost */
} splitter;

/* By the weights, and without losing any to rounding. */
static void
share_out(const splitter *s, uint64_t amount)
{
    double whole = 0, so_far = 0;
    for (const step_time *at = s->steps; at < s->end; at++)
        whole += (double)at->weight;
    uint64_t given = 0;
    for (step_time *at = s->steps; at < s->end; at++) {
        so_far += (double)at->weight;
        double due = so_far < whole ? (double)amount * (so_far / whole) : (double)amount;
        at->share = (due < (double)amount ? (uint64_t)due : amount) - given;
        given += at->share;
    }
}

/* The profiler's time is kept only by thread, which halves the costs. */
static void
add_part(splitter *s, mprof_metric part, uint16_t step, uint64_t time)
{
    timeline *t = s->timeline;
    mprof_timed_cost cost = {s->path, 0, step, (uint8_t)part, .amount = time};
    if (part == MPROF_METRIC_PROFILER_TIME && time) {
        const mprof_log *log = s->profile->log;
        cost.path = mprof_log_thread(log, mprof_log_path(log, s->path)->thread)->root;
        uint32_t place = intmap_get(&s->profiler_places, intmap_pair(cost.path, step));
        if (place)
            t->costs.items[place - 1].amount += time;
        else if (vector_push(t->budget, &t->costs, cost))
            intmap_put(t->budget, &s->profiler_places, intmap_pair(cost.path, step),
                       (uint32_t)t->costs.count);
    } else if (time) {
        (void)vector_push(t->budget, &t->costs, cost);
    }
}

static void
place_part(splitter *s, mprof_metric part, uint64_t time)
{
    enum { KNOWN, LONG_BESIDE_KNOWN, LONG, ANY };
    for (int where = KNOWN; time && where <= ANY; where++) {
        uint64_t room = 0;
        for (step_time *at = s->steps; at < s->end; at++) {
            uint64_t long_time = at->known[TIMED_LONG_TIME];
            uint64_t most[] = {at->known[part], at->known[part] ? long_time : 0, long_time,
                               at->left};
            room += at->weight = MIN(most[where], at->left);
        }
        uint64_t placed = where < ANY ? MIN(time, room) : time;
        share_out(s, placed);
        time -= placed;
        for (step_time *at = s->steps; at < s->end; at++) {
            at->left -= MIN(at->share, at->left);
            at->known[TIMED_LONG_TIME] -= MIN(at->share, at->known[TIMED_LONG_TIME]);
            add_part(s, part, at->step, at->share);
        }
    }
}

/* Raises the cost of a probe until no more than the running time exceeds the probes. */
static void
place_running(splitter *s, uint64_t time)
{
    double cost = 0;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        double excess = -(double)time, probes = 0;
        for (step_time *at = s->steps; at < s->end; at++) {
            at->weight = at->left - (uint64_t)MIN(cost * (double)at->probes, (double)at->left);
            excess += (double)at->weight;
            probes += at->weight ? (double)at->probes : 0;
        }
        if (excess <= 0 || probes <= 0)
            break;
        cost += excess / probes;
    }
    share_out(s, time);
    for (step_time *at = s->steps; at < s->end; at++) {
        add_part(s, MPROF_METRIC_PROFILER_TIME, at->step, at->left - MIN(at->share, at->left));
        if (at->place)
            s->timeline->costs.items[at->place - 1].amount = at->share;
        else
            add_part(s, MPROF_METRIC_RUNNING_TIME, at->step, at->share);
    }
}

static void
split_path(splitter *s)
{
    const profile_state *p = s->profile;
    uint64_t halted = tally_rare_of(p->calls, &p->calls->by_path.items[s->path])->paused.walking;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        uint64_t time = p->self[parts[i]].items[s->path];
        place_part(s, parts[i], parts[i] == MPROF_METRIC_PROFILER_TIME ? MIN(time, halted) : time);
    }
    place_running(s, p->self[MPROF_METRIC_RUNNING_TIME].items[s->path]);
}

/* Takes the amount out of a cost of the time, and leaves any other alone. */
static void
take_cost(splitter *s, size_t place)
{
    mprof_timed_cost *cost = &s->timeline->costs.items[place];
    bool is_of_time = cost->metric == MPROF_METRIC_RUNNING_TIME || cost->metric == TIMED_LONG_TIME;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        is_of_time |= cost->metric == parts[i];
    if (!is_of_time)
        return;
    if (s->end == s->steps || s->end[-1].step != cost->step)
        *s->end++ = (step_time){.step = cost->step};
    step_time *at = s->end - 1;
    at->known[cost->metric] += cost->amount;
    if (cost->metric == MPROF_METRIC_RUNNING_TIME) {
        at->place = place + 1;
        at->left += cost->amount;
        at->probes += cost->reserved;
    }
    cost->amount = 0;
}

static int
compare_costs(const void *left, const void *right, G_GNUC_UNUSED void *user)
{
    const mprof_timed_cost *l = left, *r = right;
    return COMPARE(intmap_pair(l->path, l->step), intmap_pair(r->path, r->step));
}

static void
add_known(timeline *t, unsigned metric, const interruption *all, size_t count)
{
    for (size_t i = 0; i < count; i++)
        timeline_add_time(t, metric, all[i].path, all[i].end - (int64_t)all[i].time, all[i].end);
}

void
timeline_split_times(profile_state *p)
{
    timeline *t = p->timeline;
    const call_tally *calls = p->calls;
    add_known(t, MPROF_METRIC_COMPILE_TIME, calls->compilations.items, calls->compilations.count);
    add_known(t, MPROF_METRIC_PROFILER_TIME, calls->handovers.items, calls->handovers.count);
    add_known(t, MPROF_METRIC_WAIT_TIME, calls->core_waits.items, calls->core_waits.count);
    vector_clear(t->budget, &t->paths);
    intmap_clear(t->budget, &t->latest);
    vector_sort(&t->costs, compare_costs, NULL);

    splitter s = {p, t, .steps = budget_alloc(t->budget, MOST_STEPS, sizeof *s.steps)};
    size_t count = t->costs.count, next = 0;
    for (; s.steps && s.path < p->log->paths.nodes.count; s.path++) {
        for (s.end = s.steps; next < count && t->costs.items[next].path == s.path; next++)
            take_cost(&s, next);
        if (s.end > s.steps)
            split_path(&s);
    }
    intmap_clear(t->budget, &s.profiler_places);
    budget_free(t->budget, s.steps);
}
