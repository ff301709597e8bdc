#include "lib/analysis/slowest/interruption_list.h"

static int
compare_ends(const void *left, const void *right, G_GNUC_UNUSED void *user)
{
    const interruption_end *l = left, *r = right;
    return l->thread != r->thread ? COMPARE(l->thread, r->thread) : COMPARE(l->end, r->end);
}

static void
add_end(interruption_list *list, budget *b, int64_t end, uint32_t thread, interruptions lengths)
{
    (void)vector_push(b, &list->ends, (interruption_end){end, thread, lengths});
}

void
interruptions_list(interruption_list *list, const gathering_run *run)
{
    const call_tally *t = run->calls;
    const mprof_log *log = run->profile->log;
    for (size_t i = 0; i < t->own_pauses.count; i++) {
        const world_pause *p = &t->own_pauses.items[i].pause;
        add_end(list, t->budget, p->end, t->own_pauses.items[i].thread,
                (interruptions){.profiler = p->end - p->walk, .collecting = p->walk - p->start});
    }
    for (size_t i = 0; i < t->compilations.count; i++) {
        interruption c = t->compilations.items[i];
        add_end(list, t->budget, c.end, mprof_log_path(log, c.path)->thread,
                (interruptions){.compiling = (int64_t)c.time});
    }
    for (size_t i = 0; i < t->handovers.count; i++) {
        interruption h = t->handovers.items[i];
        add_end(list, t->budget, h.end, mprof_log_path(log, h.path)->thread,
                (interruptions){.profiler = (int64_t)h.time});
    }
    for (size_t i = 0; i < t->core_waits.count; i++) {
        interruption w = t->core_waits.items[i];
        add_end(list, t->budget, w.end, mprof_log_path(log, w.path)->thread,
                (interruptions){.without_core = (int64_t)w.time});
    }
    vector_sort(&list->ends, compare_ends, NULL);
    for (size_t i = 1; i < list->ends.count; i++)
        interruptions_add(&list->ends.items[i].sum, list->ends.items[i - 1].sum);
}

static bool
is_passed(const interruption_list *list, size_t place, uint32_t thread, int64_t time)
{
    return compare_ends(&list->ends.items[place], &(interruption_end){time, thread, {0}}, NULL) <=
           0;
}

/* Most searches end where the one before did. */
static interruptions
sum_until(interruption_list *list, uint32_t thread, int64_t time)
{
    size_t low = list->passed, high = list->passed;
    if (low && !is_passed(list, low - 1, thread, time))
        low = 0;
    else if (high < list->ends.count && is_passed(list, high, thread, time))
        high = list->ends.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (is_passed(list, middle, thread, time))
            low = middle + 1;
        else
            high = middle;
    }
    list->passed = low;
    return low ? list->ends.items[low - 1].sum : (interruptions){0};
}

interruptions
interruptions_during(interruption_list *list, const gathering_run *run, const mprof_event *span)
{
    if (span->call.duration < LONG_STEP || run->calls->is_raw)
        return (interruptions){0};
    int64_t start = span->time - span->call.duration;
    paused_time paused = tally_paused_between(run->calls, start, span->time);
    interruptions early = sum_until(list, span->thread, start),
                  late = sum_until(list, span->thread, span->time);
    return (interruptions){(int64_t)paused.walking + late.profiler - early.profiler,
                           (int64_t)paused.collecting + late.collecting - early.collecting,
                           late.compiling - early.compiling,
                           late.without_core - early.without_core};
}
