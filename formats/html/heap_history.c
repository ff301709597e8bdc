/* The pauses and heap shots, in a bounded space however many there are. */
#include "formats/html/report.h"

#include <glib.h>

enum { MOST_SHOTS = 200 };

static pause_run
joined(pause_run first, const pause_run *second)
{
    first.end = second->end;
    first.all += second->all;
    first.count += second->count;
    first.duration += second->duration;
    first.longest = MAX(first.longest, second->longest);
    first.minor += second->minor;
    first.major += second->major;
    first.most_before = MAX(first.most_before, second->most_before);
    first.last_after = second->last_after;
    first.exact = second->exact;
    return first;
}

static pause_run
run_of(const mprof_pause *pause)
{
    uint64_t duration = (uint64_t)MAX(pause->program_time, 0);
    pause_run run = {.time = pause->time,
                     .end = pause->time + pause->duration,
                     .all = 1,
                     .count = duration != 0,
                     .duration = duration,
                     .longest = duration,
                     .minor = duration ? pause->minor_collections : 0,
                     .major = duration ? pause->major_collections : 0,
                     .exact = pause->exact};
    for (size_t space = 0; space < G_N_ELEMENTS(pause->bytes_after); space++) {
        run.most_before += pause->bytes_before[space];
        run.last_after += pause->bytes_after[space];
    }
    return run;
}

void
pause_history_add(pause_history *history, const mprof_pause *pause)
{
    pause_run run = run_of(pause);
    pause_run *runs = history->runs;
    if (history->count && runs[history->count - 1].all >> history->halvings == 0) {
        runs[history->count - 1] = joined(runs[history->count - 1], &run);
        return;
    }
    if (history->count == MOST_PAUSE_RUNS) {
        history->count /= 2;
        history->halvings++;
        for (size_t i = 0; i < history->count; i++)
            runs[i] = joined(runs[2 * i], &runs[2 * i + 1]);
    }
    runs[history->count++] = run;
}

static void
write_pauses(report *r)
{
    json_open(&r->json, "pauses", '[');
    for (size_t i = 0; i < r->pauses.count; i++) {
        const pause_run *run = &r->pauses.runs[i];
        json_open(&r->json, NULL, '{');
        json_signed(&r->json, "time", run->time);
        json_signed(&r->json, "end", run->end);
        json_bool(&r->json, "exact", run->exact);
        json_count(&r->json, "all", run->all);
        json_count(&r->json, "count", run->count);
        json_count(&r->json, "duration", run->duration);
        json_count(&r->json, "longest", run->longest);
        json_count(&r->json, "minor", run->minor);
        json_count(&r->json, "major", run->major);
        json_count(&r->json, "before", run->most_before);
        json_count(&r->json, "after", run->last_after);
        json_close(&r->json, '}');
    }
    json_close(&r->json, ']');
    json_break(&r->json);
}

/* Of too many shots, evenly spaced ones are written, with the first and the last. */
static void
write_shots(report *r)
{
    const mprof_summary *summary = mprof_log_summary(r->profile->log);
    size_t count = 0;
    for (size_t i = 0; i < summary->heapshot_count; i++)
        count += summary->heapshots[i].in_window != 0;
    size_t stride = count <= MOST_SHOTS ? 1 : count / (MOST_SHOTS - 1) + 1;
    json_count(&r->json, "shot_count", count);
    json_open(&r->json, "shots", '[');
    for (size_t i = 0, seen = 0; i < summary->heapshot_count; i++) {
        const mprof_heapshot_totals *shot = &summary->heapshots[i];
        if (!shot->in_window || (seen++ % stride && seen < count))
            continue;
        json_open(&r->json, NULL, '{');
        json_signed(&r->json, "time", shot->time);
        json_count(&r->json, "number", i + 1);
        json_count(&r->json, "objects", shot->objects);
        json_count(&r->json, "bytes", shot->bytes);
        json_count(&r->json, "references", shot->references);
        json_bool(&r->json, "at_shutdown", shot->at_shutdown);
        json_close(&r->json, '}');
    }
    json_close(&r->json, ']');
    json_break(&r->json);
}

void
report_heap_history(report *r)
{
    write_pauses(r);
    write_shots(r);
}
