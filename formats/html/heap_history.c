/* The pauses and heap shots, in a bounded space however many there are. */
#include "formats/html/report.h"

#include <glib.h>
#include <inttypes.h>

enum { MOST_SHOTS = 200 };

static pause_run
joined(pause_run first, const pause_run *second)
{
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
    uint64_t duration = (uint64_t)MAX(pause->duration, 0);
    pause_run run = {.time = pause->time,
                     .count = 1,
                     .duration = duration,
                     .longest = duration,
                     .minor = pause->minor_collections,
                     .major = pause->major_collections,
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
    if (history->count && runs[history->count - 1].count >> history->halvings == 0) {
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
    text_string(&r->out, "\"pauses\":[");
    for (size_t i = 0; i < r->pauses.count; i++) {
        const pause_run *run = &r->pauses.runs[i];
        write_comma(r, i);
        text_printf(&r->out, "{\"time\":%" PRId64 ",\"exact\":%s", run->time,
                    run->exact ? "true" : "false");
        write_member(r, "count", run->count);
        write_member(r, "duration", run->duration);
        write_member(r, "longest", run->longest);
        write_member(r, "minor", run->minor);
        write_member(r, "major", run->major);
        write_member(r, "before", run->most_before);
        write_member(r, "after", run->last_after);
        text_char(&r->out, '}');
    }
    text_string(&r->out, "],\n");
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
    text_printf(&r->out, "\"shot_count\":%zu,\"shots\":[", count);
    for (size_t i = 0, seen = 0; i < summary->heapshot_count; i++) {
        const mprof_heapshot_totals *shot = &summary->heapshots[i];
        if (!shot->in_window || (seen++ % stride && seen < count))
            continue;
        write_comma(r, seen - 1);
        text_printf(&r->out, "{\"time\":%" PRId64, shot->time);
        write_member(r, "number", i + 1);
        write_member(r, "objects", shot->objects);
        write_member(r, "bytes", shot->bytes);
        write_member(r, "references", shot->references);
        text_char(&r->out, '}');
    }
    text_string(&r->out, "],\n");
}

void
report_heap_history(report *r)
{
    write_pauses(r);
    write_shots(r);
}
