#include "lib/analysis/time_notes.h"

#include "lib/profile/profile.h"
#include "lib/support/options.h"
#include "lib/support/units.h"
#include "lib/view/metrics.h"

static short_text
time_of(const mprof_profile *profile, mprof_metric metric)
{
    return format_time(metric_sum(profile, metric));
}

static void
note_samples(table *t, const mprof_profile *profile)
{
    uint64_t running = metric_sum(profile, MPROF_METRIC_RUNNING_SAMPLES),
             waiting = metric_sum(profile, MPROF_METRIC_WAIT_SAMPLES),
             collecting = metric_sum(profile, MPROF_METRIC_GC_SAMPLES);
    uint64_t rest = metric_sum(profile, MPROF_METRIC_SAMPLES) - running - waiting - collecting;
    table_note(t,
               "%s samples are running, %s waiting and %s collecting. Native code counts for its "
               "caller.",
               format_count(running).text, format_count(waiting).text,
               format_count(collecting).text);
    if (rest)
        table_note(t,
                   "Samples left out for a heap shot or for lack of a managed frame, as in an idle "
                   "finalizer: %s.",
                   format_count(rest).text);
}

bool
log_shows_pauses(const mprof_log *log)
{
    const mprof_summary *summary = mprof_log_summary(log);
    const char *given = summary->options;
    bool is_implied = was_recorded_with(given, "alloc") || was_recorded_with(given, "heapshot");
    return summary->kinds[MPROF_EVENT_GC].events || was_recorded_with(given, "gc") ||
           (is_implied && !was_recorded_with(given, "nogc"));
}

static void
note_times(table *t, const mprof_profile *profile)
{
    short_text running = time_of(profile, MPROF_METRIC_RUNNING_TIME),
               waiting = time_of(profile, MPROF_METRIC_WAIT_TIME),
               collecting = time_of(profile, MPROF_METRIC_GC_TIME);
    bool logs_pauses = log_shows_pauses(profile->log);
    if (profile_has_raw_times(profile))
        table_note(t,
                   "All threads: %s running and %s waiting, by the log's own times. Running "
                   "includes collecting, compiling and the profiler.",
                   running.text, waiting.text);
    else
        table_note(t,
                   "All threads: %s running (Self), %s waiting, %s collecting, about %s compiling. "
                   "The profiler's own time, an estimated %s, is left out.",
                   running.text, waiting.text, logs_pauses ? collecting.text : "an unknown time",
                   time_of(profile, MPROF_METRIC_COMPILE_TIME).text,
                   time_of(profile, MPROF_METRIC_PROFILER_TIME).text);
}

static void
note_shared_pauses(table *t, const mprof_profile *profile)
{
    const mprof_costs *costs = mprof_profile_costs(profile, MPROF_METRIC_GC_TIME);
    size_t threads = 0;
    for (size_t i = 0; costs && i < profile->path_count; i++)
        threads += !mprof_log_path(profile->log, profile->paths[i])->depth &&
                   costs->total[profile->paths[i]];
    if (threads > 1)
        table_note(t,
                   "Collecting counts a pause for each thread that it stops; gc counts it once.");
}

static void
note_core_waits(table *t, const mprof_profile *profile)
{
    if (profile_core_wait(profile) > metric_sum(profile, MPROF_METRIC_RUNNING_TIME) / 20)
        table_note(t, "More threads ran at once than there were cores. The time without a core is "
                      "an estimate, and counts as waiting.");
}

void
note_inflated_compiling(table *t, const mprof_profile *profile)
{
    if (!mprof_log_summary(profile->log)->leaves_without_enter)
        table_note(t,
                   "Compiling is inflated, since record turns precompiled code off to trace it.");
}

/* Precompiled code leaves methods without entering them. */
static void
note_precompiled_code(table *t, const mprof_profile *profile)
{
    if (mprof_log_summary(profile->log)->leaves_without_enter)
        table_note(t, "Precompiled code is not traced, and counts for its caller. Run Mono with "
                      "-O=-aot to see it.");
    else if (metric_sum(profile, MPROF_METRIC_COMPILE_TIME) >
             metric_sum(profile, MPROF_METRIC_RUNNING_TIME) / 10)
        note_inflated_compiling(t, profile);
}

void
note_parts_of_run(table *t, const mprof_profile *profile, mprof_metric ranked)
{
    if (ranked != MPROF_METRIC_SAMPLES && mprof_profile_costs(profile, MPROF_METRIC_CALLS))
        note_times(t, profile);
    else if (mprof_profile_costs(profile, MPROF_METRIC_SAMPLES))
        note_samples(t, profile);
    if (ranked != MPROF_METRIC_TIME)
        return;
    note_shared_pauses(t, profile);
    note_core_waits(t, profile);
    note_precompiled_code(t, profile);
}

void
note_too_short(table *t, const mprof_profile *profile)
{
    table_note(t,
               "Too short to time: within the error of the profiler's estimated time, %s in all. "
               "Use record --for cpu to measure such methods.",
               time_of(profile, MPROF_METRIC_TIME_ERROR).text);
}

void
note_outside_program(table *t, const call_tree *tree, mprof_metric metric)
{
    const mprof_costs *costs = mprof_profile_costs(tree->profile, metric);
    uint64_t outside = 0;
    for (size_t i = 0; costs && i < tree->run.count; i++)
        if (!tree->nodes.items[tree->node_of_path[tree->run.paths[i]]].program_frame)
            accumulate(&outside, costs->self[tree->run.paths[i]]);
    bool is_time = describe_metric(metric)->unit == MPROF_COLUMN_TIME;
    if (outside)
        table_note(t, "Outside the program's methods, as in idle threads: %s. --tree shows it.",
                   (is_time ? format_time : format_count)(outside).text);
}
