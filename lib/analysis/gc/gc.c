/* How long the collector stops the program, why it runs, and why it takes that long. */
#include "lib/analysis/analyses.h"
#include "lib/analysis/gc/findings.h"
#include "lib/analysis/percentiles.h"
#include "lib/support/units.h"

#include <glib.h>

enum { SITES_ON_A_SCREEN = 3 };

static int
compare_durations(const void *left, const void *right, G_GNUC_UNUSED void *user)
{
    return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

static void
add_generation(const gc_findings *f, pause_kind kind)
{
    table *t = f->table;
    VECTOR(uint64_t) durations = {0};
    site sum = {0};
    const gc_pause *longest = NULL;
    for (size_t i = 0; i < f->gathered->pauses.count; i++) {
        const gc_pause *pause = &f->gathered->pauses.items[i];
        if (pause->kind != kind || !vector_push(table_budget(t), &durations, pause->duration))
            continue;
        add_pause(&sum, pause->duration);
        if (!longest || pause->duration > longest->duration)
            longest = pause;
    }
    table_row(t, kind == PAUSE_MINOR ? "minor" : "major", 0, "%s collections",
              kind == PAUSE_MINOR ? "Minor" : "Major");
    gc_set_time(f, &sum, true);
    if (!longest)
        return;
    vector_sort(&durations, compare_durations, NULL);
    uint64_t median = durations.items[percentile_rank(50, durations.count) - 1];
    uint64_t p95 = durations.items[percentile_rank(95, durations.count) - 1];
    uint64_t p99 = durations.items[percentile_rank(99, durations.count) - 1];
    table_number(t, COLUMN_MEDIAN_NS, median);
    table_number(t, COLUMN_P95_NS, p95);
    table_number(t, COLUMN_P99_NS, p99);
    table_change(t, COLUMN_START_NS, 0, (uint64_t)MAX(longest->start, 0));
    if (durations.count > 1) {
        table_row(t, "percentiles", 1, "median %s, 95%% %s, 99%% %s", format_time(median).text,
                  format_time(p95).text, format_time(p99).text);
        table_row(t, "longest", 1, "longest %s, at %s", format_time(sum.longest).text,
                  format_time((uint64_t)MAX(longest->start, 0)).text);
    }
    vector_clear(table_budget(t), &durations);
}

static void
add_forcers(const gc_findings *f)
{
    if (!f->forcers.count)
        return;
    table_row(f->table, "forced", 0, "Of those, forced by GC.Collect%s",
              mprof_log_summary(f->log)->calls ? "" : ", at least");
    gc_set_time(f, &f->by_cause[CAUSE_FORCED], true);
    for (size_t i = 0, n = table_limit(f->table, f->forcers.count, f->limit); i < n; i++) {
        gc_site_row(f, "forced_by", 1, "", &f->forcers.items[i]);
        gc_set_time(f, &f->forcers.items[i], true);
    }
}

static void
set_bytes(const gc_findings *f, const site *sum)
{
    table_number(f->table, COLUMN_BYTES, sum->amount);
    table_number(f->table, COLUMN_OBJECTS, sum->count);
}

static void
add_sites(const gc_findings *f, const char *kind, const site_list *sites)
{
    for (size_t i = 0, n = table_limit(f->table, sites->count, f->limit); i < n; i++) {
        gc_site_row(f, kind, 1, "", &sites->items[i]);
        set_bytes(f, &sites->items[i]);
    }
}

static void
add_objects(const gc_findings *f)
{
    if (f->survivors.count && f->pauses.count) {
        table_row(f->table, "survived", 0, "Survived the nursery, which makes pauses long");
        set_bytes(f, &f->survived);
        table_share(f->table, COLUMN_SURVIVAL, (double)f->survived.amount, f->allocated.amount);
        add_sites(f, "survivor", &f->survivors);
    }
    if (f->allocators.count) {
        double rate = (double)f->allocated.amount * 1e9 / (double)MAX(f->gathered->run_time, 1);
        bool is_to_blame = f->by_cause[CAUSE_ALLOCATION].count +
                               f->by_cause[CAUSE_SURVIVORS].count +
                               f->by_cause[CAUSE_LARGE_OBJECTS].count >
                           f->pauses.count / 2;
        uint64_t per_second = (uint64_t)MIN(rate, 1e18);
        table_row(f->table, "allocated", 0, "Allocated, at %s/s%s", format_bytes(per_second).text,
                  is_to_blame ? ", which makes them frequent" : "");
        set_bytes(f, &f->allocated);
        table_number(f->table, COLUMN_BYTES_PER_SECOND, per_second);
        add_sites(f, "allocator", &f->allocators);
    }
}

static void
add_set_apart(const gc_findings *f)
{
    site shots = {0}, at_exit = {0};
    for (size_t i = 0; i < f->gathered->pauses.count; i++) {
        const gc_pause *pause = &f->gathered->pauses.items[i];
        uint64_t shot = (uint64_t)(pause->end - pause->start) -
                        (pause->kind == PAUSE_FOR_SHOT ? 0 : pause->duration);
        if (pause->has_shot)
            add_pause(&shots, shot);
        if (pause->kind == PAUSE_AT_EXIT)
            add_pause(&at_exit, pause->duration);
    }
    if (shots.count) {
        table_row(f->table, "heap_shots", 0, "Set apart: the profiler's heap shots");
        gc_set_time(f, &shots, false);
    }
    if (at_exit.count) {
        table_row(f->table, "at_exit", 0, "Set apart: collections at exit");
        gc_set_time(f, &at_exit, false);
    }
}

static void
add_notes(const gc_findings *f)
{
    const mprof_summary *s = mprof_log_summary(f->log);
    if (!f->pauses.count)
        return;
    if (s->moves)
        table_note(f->table, "Logging each object that moves makes pauses longer, and logging "
                             "allocations slows the run. For true times, record --for cpu.");
    else if (s->calls)
        table_note(f->table, "Logging calls slows the run, so the true share is higher. For "
                             "true times, record --for cpu.");
    if (!s->allocations || !s->moves)
        table_note(f->table, "The log does not show what %s. For that, record --for memory.",
                   s->allocations ? "survives" : "is allocated and what survives");
    uint64_t in_doubt = f->by_cause[CAUSE_UNKNOWN].amount + f->by_cause[CAUSE_LIKELY_FORCED].amount;
    if (!s->calls && in_doubt > f->pauses.amount / 4)
        table_note(f->table, "%s For every cause, record --for calls --for memory.",
                   s->samples ? "A call of GC.Collect shows only if a sample fell in its pause."
                              : "The log does not show who calls GC.Collect.");
}

static mprof_status
answer(table *t, const mprof_profile *profile, const request *asked, mprof_error *error)
{
    gc_findings f = {t, profile->log, .limit = request_limit(asked, SITES_ON_A_SCREEN)};
    mprof_status status = collections_of(profile, "the log", &f.gathered, error);
    if (status != MPROF_OK)
        return status;
    gc_find_causes(&f, profile);
    table_title(t, "The collector stopped the program for %s of %s",
                format_time(f.pauses.amount).text, format_time(f.gathered->run_time).text);
    table_columns(t, (column_id[]){COLUMN_PAUSES, COLUMN_TOTAL_NS, COLUMN_SHARE, COLUMN_P95_NS,
                                   COLUMN_P99_NS, COLUMN_START_NS, COLUMN_METHOD, COLUMN_TYPE,
                                   COLUMN_SURVIVAL, COLUMN_BYTES_PER_SECOND, COLUMN_NONE});
    table_column(t, COLUMN_BYTES, f.allocators.count ? 0 : MPROF_COLUMN_DETAIL);
    table_column(t, COLUMN_OBJECTS, MPROF_COLUMN_DETAIL);
    table_column(t, COLUMN_MEDIAN_NS, MPROF_COLUMN_DETAIL);
    table_column(t, COLUMN_LONGEST_NS, MPROF_COLUMN_DETAIL);
    gc_add_causes(&f);
    add_generation(&f, PAUSE_MINOR);
    add_generation(&f, PAUSE_MAJOR);
    add_forcers(&f);
    add_objects(&f);
    add_set_apart(&f);
    add_notes(&f);
    vector_clear(table_budget(t), &f.forcers);
    vector_clear(table_budget(t), &f.survivors);
    vector_clear(table_budget(t), &f.large);
    vector_clear(table_budget(t), &f.allocators);
    return MPROF_OK;
}

static mprof_status
configure(request *asked, G_GNUC_UNUSED const char *const *options,
          G_GNUC_UNUSED mprof_error *error)
{
    asked->needs = MPROF_NEED_GC | MPROF_NEED_TYPED_COSTS;
    return MPROF_OK;
}

const analysis gc_analysis = {"gc", {"limit"}, configure, &collection_gatherer, .answer = answer};
