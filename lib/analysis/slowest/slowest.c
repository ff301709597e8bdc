/* One method's slowest calls and why they were, or the methods whose worst calls stand out. */
#include "lib/analysis/analyses.h"
#include "lib/analysis/method_search.h"
#include "lib/analysis/sites.h"
#include "lib/analysis/slowest/causes.h"
#include "lib/analysis/slowest/outliers.h"
#include "lib/analysis/time_notes.h"
#include "lib/model/blocking_calls.h"
#include "lib/support/options.h"
#include "lib/support/units.h"
#include "lib/view/names.h"

#include <inttypes.h>

enum {
    CALLS_ON_A_SCREEN = 5,
    METHODS_ON_A_SCREEN = 8,
    MOST_BARS = 6,
    LONGEST_BAR = 24,
    MOST_CAUSES = 3
};

typedef struct {
    table *table;
    const mprof_profile *profile;
    const durations *gathered;
    bool names_cut_callees, names_compiling;
} findings;

static void
add_cause(findings *f, const baseline *b, const cause *c, uint32_t depth)
{
    const mprof_log *log = f->profile->log;
    g_autoptr(GString) name = g_string_new(c->metric == MPROF_METRIC_WAIT_TIME ? "waiting " : "");
    if (c->metric == MPROF_METRIC_WAIT_TIME && c->lock_wait > c->time / 2)
        g_string_append(name, "for a lock ");
    if (!c->where) {
        g_string_append(name, c->metric == MPROF_METRIC_GC_TIME ? "stopped by the collector"
                                                                : "compiling (an estimate)");
        f->names_compiling |= c->metric == MPROF_METRIC_COMPILE_TIME;
    } else if (!c->where->callee) {
        g_string_append(name, c->is_spread ? "in its own code or many callees" : "in its own code");
    } else {
        append_short_method(name, "in ", log, c->where->callee);
        if (c->where->callee != c->where->method)
            append_short_method(name, " -> ", log, c->where->method);
        f->names_cut_callees |=
            mprof_log_method(log, c->where->method)->flags & MPROF_METHOD_MARKER;
        if (c->where->is_rare)
            g_string_append(name, c->where->visits * 10 <= b->calls ? " (seldom called)"
                                                                    : " (not in most calls)");
        else if (c->is_spread)
            g_string_append(name, " or its many callees");
    }
    table_row(f->table, "cause", depth, "%s", name->str);
    table_text(f->table, COLUMN_BY, mprof_metric_name(c->metric));
    table_text(f->table, COLUMN_METHOD, known_method_name(log, c->where ? c->where->method : 0));
    table_change(f->table, COLUMN_EXCESS_NS, 0, c->excess);
}

/* Those under a tenth of the call's excess are left out. */
static void
add_causes(findings *f, const baseline *b, const slow_call *call, uint64_t median, size_t most)
{
    cause causes[CAUSES_OF_A_CALL];
    uint64_t excess = call->time - MIN(median, call->time);
    size_t count = excess ? find_causes(b, f->gathered, call, excess, causes) : 0;
    for (size_t i = 0; i < MIN(count, most); i++)
        if (causes[i].excess >= excess / 10)
            add_cause(f, b, &causes[i], 1);
}

static void
add_unfinished(const findings *f, const slow_call *call)
{
    const mprof_log *log = f->profile->log;
    const last_position *last = &f->gathered->last_positions.items[call->thread];
    const mprof_method *innermost = mprof_log_method(log, last->method);
    uint64_t silence = last->silence;
    uint32_t site = silence ? site_of_path(log, last->path) : 0;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "had not returned after %s", format_time(call->time).text);
    if (silence) {
        g_string_append_printf(text, ", then logged nothing for %s", format_time(silence).text);
        if (innermost->flags & MPROF_METHOD_WAITS)
            g_string_append(text,
                            method_awaits_lock(innermost) ? ", waiting for a lock" : ", waiting");
        append_short_method(text, " in ", log, site);
    }
    table_row(f->table, "unfinished", 1, "%s", text->str);
    table_text(f->table, COLUMN_METHOD, known_method_name(log, site));
}

/* A deadlock leaves no event to time the call by, and what came before it is beside the point. */
static void
explain_call(findings *f, const baseline *b, const slow_call *call, uint64_t median,
             size_t most_causes)
{
    if (call->is_unfinished)
        add_unfinished(f, call);
    if (!call->is_unfinished ||
        f->gathered->last_positions.items[call->thread].silence < call->time)
        add_causes(f, b, call, median, most_causes);
}

/* Returns the median. */
static uint64_t
add_method(const findings *f, uint32_t method, const char *mark)
{
    const method_durations *m = &f->gathered->by_method.items[method];
    uint64_t median = durations_percentile(m, 50);
    table_row(f->table, "method", 0, "%s%s", method_label(f->profile->log, method), mark);
    table_text(f->table, COLUMN_METHOD, known_method_name(f->profile->log, method));
    table_number(f->table, COLUMN_CALLS, durations_calls(m));
    table_number(f->table, COLUMN_MEDIAN_NS, median);
    table_number(f->table, COLUMN_P95_NS, durations_percentile(m, 95));
    table_number(f->table, COLUMN_P99_NS, durations_percentile(m, 99));
    table_number(f->table, COLUMN_LONGEST_NS, m->slowest.items[0].time);
    return median;
}

static void
add_histogram(table *t, const method_durations *m)
{
    unsigned first = bucket_of(m->shortest), end = bucket_of(m->slowest.items[0].time) + 1;
    uint64_t all = durations_calls(m);
    unsigned width = (end - first + MOST_BARS - 1) / MOST_BARS;
    for (unsigned bucket = first; bucket < end; bucket += width) {
        uint64_t calls = 0;
        for (unsigned i = bucket; i < MIN(bucket + width, end); i++)
            calls += m->buckets.items[i];
        g_autofree char *bar = g_strnfill((gsize)((calls * LONGEST_BAR + all - 1) / all), '#');
        table_row(t, "bar", 1, "from %-*s%s", calls ? 9 : 0, format_time(bucket_start(bucket)).text,
                  bar);
        table_number(t, COLUMN_CALLS, calls);
        table_number(t, COLUMN_SHORTEST_NS, bucket_start(bucket));
    }
}

static void
add_call(findings *f, const baseline *b, const slow_call *call, uint64_t median)
{
    table *t = f->table;
    const mprof_thread *thread = mprof_log_thread(f->profile->log, call->thread);
    uint64_t start = (uint64_t)MAX(call->start, 0), end = (uint64_t)MAX(call->end, 0);
    table_row(t, "call", 0, "At %s, on thread %u%s%s", format_time(start).text, thread->number,
              thread->name ? ", " : "", thread->name ? thread->name : "");
    table_number(t, COLUMN_TOTAL_NS, call->time);
    table_change(t, COLUMN_EXCESS_NS, median, call->time);
    table_number(t, COLUMN_THREAD, thread->number);
    table_number(t, COLUMN_START_NS, start);
    table_number(t, COLUMN_END_NS, end);
    explain_call(f, b, call, median, MOST_CAUSES);
    table_row(t, "filters", 1, "--thread %u --from %" PRIu64 "us --to %" PRIu64 "us",
              thread->number, start / 1000, (end + 999) / 1000);
}

static void
show_method(findings *f, uint32_t method, const request *asked)
{
    table *t = f->table;
    const method_durations *m = &f->gathered->by_method.items[method];
    table_title(t, "The slowest calls, and their excess over the median");
    table_columns(t,
                  (column_id[]){COLUMN_CALLS, COLUMN_TOTAL_NS, COLUMN_EXCESS_NS, COLUMN_P95_NS,
                                COLUMN_P99_NS, COLUMN_SHORTEST_NS, COLUMN_THREAD, COLUMN_START_NS,
                                COLUMN_END_NS, COLUMN_METHOD, COLUMN_BY, COLUMN_NONE});
    table_column(t, COLUMN_MEDIAN_NS, MPROF_COLUMN_DETAIL);
    table_column(t, COLUMN_LONGEST_NS, MPROF_COLUMN_DETAIL);
    table_columns(t, (column_id[]){COLUMN_ERROR_NS, COLUMN_TOO_SHORT, COLUMN_NONE});
    baseline b;
    bool has_baseline = baseline_build(&b, table_budget(t), f->profile, method);
    bool is_too_short = b.error && b.time <= b.error;
    uint64_t error = b.error / MAX(b.calls, 1);
    uint64_t median = add_method(f, method, is_too_short ? " (too short to time)" : "");
    table_number(t, COLUMN_ERROR_NS, error);
    table_number(t, COLUMN_TOO_SHORT, is_too_short);
    table_row(t, "percentiles", 1, "median %s, 95%% %s, 99%% %s, longest %s",
              format_time(median).text, format_time(durations_percentile(m, 95)).text,
              format_time(durations_percentile(m, 99)).text,
              format_time(m->slowest.items[0].time).text);
    add_histogram(t, m);

    size_t shown = table_limit(t, m->slowest.count, request_limit(asked, CALLS_ON_A_SCREEN));
    const slow_call *hung = hung_call(f->profile->log, f->gathered, m);
    if (has_baseline && hung)
        add_call(f, &b, hung, median);
    for (size_t i = 0; has_baseline && i < shown; i++)
        add_call(f, &b, &m->slowest.items[i], median);
    baseline_clear(&b);
    if (error)
        table_note(t, "The profiler's estimated time is left out, with an error of %s a call.%s",
                   format_time(error).text,
                   is_too_short ? " This method's long calls are likely the system's delays. Use "
                                  "record --for cpu to measure it."
                                : "");
    if (method_is_state_machine(mprof_log_method(f->profile->log, method)))
        table_note(t, "A call is one step, up to the next await or yield. The time between the "
                      "steps is not in it.");
    if (!log_shows_pauses(f->profile->log))
        table_note(t, "The log has no collections, so a pause counts for the method that it fell "
                      "in. To tell them apart, record --for calls.");
    table_note(t, "Give a call's filters to top --tree --by time or convert to see all of it.");
}

static int
compare_longest(const void *left, const void *right, void *user)
{
    const findings *f = user;
    uint32_t l = *(const uint32_t *)left, r = *(const uint32_t *)right;
    int order = COMPARE(f->gathered->by_method.items[r].slowest.items[0].time,
                        f->gathered->by_method.items[l].slowest.items[0].time);
    return order ? order
                 : g_strcmp0(known_method_name(f->profile->log, l),
                             known_method_name(f->profile->log, r));
}

/* Each explanation walks the whole profile, so only the first screen has them. */
static void
list_methods(findings *f, const request *asked)
{
    table *t = f->table;
    outlier_list found = {0};
    outliers_find(&found, table_budget(t), f->profile, f->gathered);
    size_t kept = found.count;
    table_title(t, kept ? "Repeated methods whose worst calls stand out"
                        : "No repeated method of the program has a call that stands out");
    table_column(t, COLUMN_CALLS, 0);
    table_column(t, COLUMN_MEDIAN_NS, 0);
    table_columns(t, (column_id[]){COLUMN_P95_NS, COLUMN_P99_NS, COLUMN_LONGEST_NS,
                                   COLUMN_EXCESS_NS, COLUMN_METHOD, COLUMN_BY, COLUMN_NONE});
    size_t shown = table_limit(t, kept, request_limit(asked, METHODS_ON_A_SCREEN));
    for (size_t i = 0; i < MIN(shown, kept); i++) {
        uint32_t method = found.items[i].method;
        const method_durations *m = &f->gathered->by_method.items[method];
        uint64_t median = add_method(f, method, found.items[i].only_waits ? " (only waits)" : "");
        table_change(t, COLUMN_EXCESS_NS, median, m->slowest.items[0].time);
        if (i >= METHODS_ON_A_SCREEN)
            continue;
        baseline b;
        if (baseline_build(&b, table_budget(t), f->profile, method))
            explain_call(f, &b, found.items[i].call, median, 1);
        baseline_clear(&b);
    }
    vector_clear(table_budget(t), &found);
    if (kept)
        table_note(t, "Name a method to see its slowest calls.");
}

/* A method that the log names must not be reported as misspelt. */
static mprof_status
find_method(findings *f, const char *typed, uint32_t *found, mprof_error *error)
{
    const mprof_log *log = f->profile->log;
    VECTOR(uint32_t) timed = {0};
    for (uint32_t id = 0; id < f->gathered->by_method.count; id++)
        if (f->gathered->by_method.items[id].slowest.count)
            (void)vector_push(table_budget(f->table), &timed, id);
    vector_sort(&timed, compare_longest, f);
    mprof_status status = method_search(log, timed.items, timed.count, typed, found, error);
    if (status == MPROF_OK && !strchr(typed, '('))
        *found = method_search_body(log, timed.items, timed.count, *found);
    vector_clear(table_budget(f->table), &timed);
    for (uint32_t id = 1; status == MPROF_ERROR_NO_DATA && id <= mprof_log_summary(log)->methods;
         id++)
        if (method_search(log, &id, 1, typed, found, NULL) == MPROF_OK)
            return mprof_fail(error, status,
                              "the log names \"%s\", but has no call of it from start to return "
                              "that the filters keep; top --tree shows unfinished calls too",
                              mprof_log_method(log, id)->name);
    return status;
}

static mprof_status
answer(table *t, const mprof_profile *profile, const request *asked, mprof_error *error)
{
    findings f = {t, profile, gathered_by(&duration_gatherer, profile), false, false};
    const source *calls = ranking_find("calls")->source;
    if (!source_is_held(calls, profile))
        return source_fail(calls, profile, "the log", error);
    if (!f.gathered)
        return gathering_fail_without("slowest", error);
    mprof_status status = MPROF_OK;
    uint32_t found;
    if (!asked->method)
        list_methods(&f, asked);
    else if ((status = find_method(&f, asked->method, &found, error)) == MPROF_OK)
        show_method(&f, found, asked);
    if (f.names_compiling)
        note_inflated_compiling(t, profile);
    if (f.names_cut_callees)
        table_note(t, "[callees cut] is in or below a call that reaches calldepth. Mono logs "
                      "nothing deeper: record with a higher --options calldepth=N.");
    return status;
}

static mprof_status
configure(request *asked, const char *const *options, G_GNUC_UNUSED mprof_error *error)
{
    asked->method = options_get(options, "method");
    asked->needs = MPROF_NEED_SLOWEST;
    return MPROF_OK;
}

const analysis slowest_analysis = {
    "slowest", {"method", "limit"}, configure, &duration_gatherer, .answer = answer};
