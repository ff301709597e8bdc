/* Two profiles side by side, matched by name. */
#include "lib/analysis/analyses.h"
#include "lib/analysis/gc/gc.h"
#include "lib/analysis/sites.h"
#include "lib/model/log.h"
#include "lib/support/options.h"
#include "lib/support/units.h"
#include "lib/view/names.h"

#include <string.h>

enum { ONE_SCREEN = 16, BEFORE = 0, AFTER = 1 };

/* A row whose growth is less than this part of the total is noise to the threshold. */
enum { NOISE_DIVISOR = 100 };

typedef struct {
    const char *name; /* NULL if unknown */
    uint64_t values[2];
    bool over;
} entry;

/* One total, with its methods or its types. */
typedef struct {
    const ranking *by;
    bool of_types;
} section;

typedef struct {
    table *table;
    const request *request;
    call_tree trees[2];
    VECTOR(entry) entries;
} comparison;

typedef struct {
    column_id before, after, change;
    short_text (*format)(uint64_t);
} unit;

static unit
unit_of(const ranking *by)
{
    switch (column_catalogue[by->source->figures[by->figure_index].column].type) {
    case MPROF_COLUMN_TIME:
        return (unit){COLUMN_BEFORE_NS, COLUMN_AFTER_NS, COLUMN_CHANGE_NS, format_time};
    case MPROF_COLUMN_BYTES:
        return (unit){COLUMN_BEFORE_BYTES, COLUMN_AFTER_BYTES, COLUMN_CHANGE_BYTES, format_bytes};
    default:
        return (unit){COLUMN_BEFORE_COUNT, COLUMN_AFTER_COUNT, COLUMN_CHANGE_COUNT, format_count};
    }
}

static void
add_entry(comparison *c, int side, const char *name, uint64_t value)
{
    entry e = {.name = name};
    e.values[side] = value;
    if (value)
        (void)vector_push(table_budget(c->table), &c->entries, e);
}

static void
gather(comparison *c, section s, int side)
{
    const call_tree *tree = &c->trees[side];
    const mprof_log *log = tree->profile->log;
    if (!s.by->source->by_type) {
        uint64_t *values = figure_by_method(tree, ranking_figure(s.by));
        for (uint32_t method = 0; values && method < tree->method_slots; method++)
            add_entry(c, side, known_method_name(log, method), values[method]);
        budget_free(tree->budget, values);
        return;
    }
    site_list sites = {0};
    sites_collect(tree, s.by->source->metric, &sites);
    for (size_t i = 0; i < sites.count; i++) {
        const site *at = &sites.items[i];
        add_entry(c, side,
                  s.of_types ? known_type_name(log, at->type) : known_method_name(log, at->method),
                  at->amount);
    }
    vector_clear(tree->budget, &sites);
}

static int
compare_names(const void *left, const void *right, G_GNUC_UNUSED void *user)
{
    return g_strcmp0(((const entry *)left)->name, ((const entry *)right)->name);
}

/* Leaves one entry for each name whose value changed. */
static void
match_names(comparison *c)
{
    vector_sort(&c->entries, compare_names, NULL);
    entry *all = c->entries.items;
    size_t kept = 0;
    for (size_t i = 0; i < c->entries.count;) {
        entry sum = all[i++];
        for (; i < c->entries.count && compare_names(&sum, &all[i], NULL) == 0; i++) {
            accumulate(&sum.values[BEFORE], all[i].values[BEFORE]);
            accumulate(&sum.values[AFTER], all[i].values[AFTER]);
        }
        if (sum.values[BEFORE] != sum.values[AFTER])
            all[kept++] = sum;
    }
    c->entries.count = kept;
}

static uint64_t
distance(const entry *e)
{
    return MAX(e->values[BEFORE], e->values[AFTER]) - MIN(e->values[BEFORE], e->values[AFTER]);
}

static int
compare_changes(const void *left, const void *right, G_GNUC_UNUSED void *user)
{
    const entry *l = left;
    const entry *r = right;
    return l->over != r->over ? r->over - l->over : COMPARE(distance(r), distance(l));
}

bool
grew_past_threshold(const request *asked, uint64_t before, uint64_t after)
{
    return asked->fail_over && after > before &&
           (double)(after - before) * 1e6 > (double)before * (double)asked->threshold;
}

/* Sampling is a Poisson process: the variance of a difference is the sum of the counts. */
static bool
may_be_chance(const request *asked, const entry *e)
{
    double change = (double)distance(e);
    return asked->by->source->metric == MPROF_METRIC_SAMPLES &&
           change * change <= 4 * ((double)e->values[BEFORE] + (double)e->values[AFTER]);
}

static bool
grew_too_much(const request *asked, const entry *e)
{
    return grew_past_threshold(asked, e->values[BEFORE], e->values[AFTER]) &&
           !may_be_chance(asked, e);
}

static void
set_figures(const comparison *c, section s, const entry *e)
{
    table *t = c->table;
    unit u = unit_of(s.by);
    table_text(t, COLUMN_BY, s.by->key);
    table_number(t, u.before, e->values[BEFORE]);
    table_number(t, u.after, e->values[AFTER]);
    table_change(t, u.change, e->values[BEFORE], e->values[AFTER]);
    table_share(t, COLUMN_CHANGE_SHARE,
                (e->values[AFTER] < e->values[BEFORE] ? -1 : 1) * (double)distance(e),
                e->values[BEFORE]);
    table_number(t, COLUMN_OVER_THRESHOLD, e->over);
}

static const char *
label(const comparison *c, section s, const entry *e)
{
    const mprof_log *log = c->trees[AFTER].profile->log;
    return e->name ? e->name : (s.of_types ? type_label : method_label)(log, 0);
}

static void
add_entry_row(const comparison *c, section s, const entry *e)
{
    const char *remark = "";
    if (e->over)
        remark = "(over) ";
    else if (!e->values[BEFORE])
        remark = "(new) ";
    else if (!e->values[AFTER])
        remark = "(gone) ";
    table_row(c->table, s.of_types ? "type" : "method", 1, "%s%s", remark, label(c, s, e));
    table_text(c->table, s.of_types ? COLUMN_TYPE : COLUMN_METHOD, e->name);
    set_figures(c, s, e);
}

/* Returns the first entry that passed the threshold, with a name to show; or one that did not. */
static entry
add_section(comparison *c, section s, size_t limit)
{
    entry total = {.name = "The total"};
    c->entries.count = 0;
    for (int side = BEFORE; side <= AFTER; side++) {
        gather(c, s, side);
        total.values[side] = metric_sum(c->trees[side].profile, ranking_figure(s.by).metric);
    }
    match_names(c);
    total.over = grew_too_much(c->request, &total);
    uint64_t noise = total.values[BEFORE] / NOISE_DIVISOR;
    for (size_t i = 0; i < c->entries.count; i++) {
        entry *e = &c->entries.items[i];
        e->over = e->values[BEFORE] && distance(e) >= noise && grew_too_much(c->request, e);
    }
    vector_sort(&c->entries, compare_changes, NULL);

    table_row(c->table, "total", 0, "%c%s, by %s", g_ascii_toupper(*s.by->title), s.by->title + 1,
              s.of_types ? "type" : "method");
    set_figures(c, s, &total);
    size_t shown = table_limit(c->table, c->entries.count, limit);
    for (size_t i = 0; i < shown; i++)
        add_entry_row(c, s, &c->entries.items[i]);
    if (total.over || !c->entries.count)
        return total;
    entry first = c->entries.items[0];
    first.name = label(c, s, &first);
    return first;
}

mprof_status
check_both_ran_through(const mprof_profile *before, const mprof_profile *after, mprof_error *error)
{
    const mprof_summary *first = mprof_log_summary(before->log);
    const mprof_summary *second = mprof_log_summary(after->log);
    if (first->clean_shutdown == 1 && second->clean_shutdown == 0 && !second->damage_count)
        return mprof_fail(error, MPROF_ERROR_NO_DATA,
                          "fail-over cannot compare a whole run with part of one: only the first "
                          "log shows a clean shutdown (did the second run crash?)");
    return MPROF_OK;
}

/* A gate passes only on evidence that nothing grew. Damage is the caller's to report. */
static mprof_status
check_evidence(const request *asked, const mprof_profile *before, const mprof_profile *after,
               mprof_error *error)
{
    if (check_both_ran_through(before, after, error) != MPROF_OK)
        return MPROF_ERROR_NO_DATA;
    mprof_metric measured = ranking_figure(asked->by).metric;
    entry total = {.values = {metric_sum(before, measured), metric_sum(after, measured)}};
    if (grew_past_threshold(asked, total.values[BEFORE], total.values[AFTER]))
        return mprof_fail(error, MPROF_ERROR_NO_DATA,
                          "fail-over cannot tell a rise from %s to %s samples from chance; record "
                          "longer runs, or more often, as with sample=1000",
                          format_count(total.values[BEFORE]).text,
                          format_count(total.values[AFTER]).text);
    return MPROF_OK;
}

static mprof_status
give_verdict(const comparison *c, const entry *culprit, mprof_error *error)
{
    const request *asked = c->request;
    if (!culprit->over) {
        table_note(c->table,
                   "Within the threshold of %s. It applies to the total, and to each row of the "
                   "first log that grew by at least 1%% of that total.",
                   asked->fail_over);
        return check_evidence(asked, c->trees[BEFORE].profile, c->trees[AFTER].profile, error);
    }
    unit u = unit_of(asked->by);
    table_pass_threshold(c->table);
    table_note(c->table, "Over the threshold of %s in %s. %s grew from %s to %s.", asked->fail_over,
               asked->by->title, culprit->name, u.format(culprit->values[BEFORE]).text,
               u.format(culprit->values[AFTER]).text);
    return MPROF_OK;
}

static mprof_status
add_sections(comparison *c, const section *sections, size_t count, mprof_error *error)
{
    /* Two units side by side leave room only for the changes. */
    uint32_t flags = sections[0].by == sections[count - 1].by ? 0 : MPROF_COLUMN_DETAIL;
    for (size_t i = 0; i < count; i++) {
        unit u = unit_of(sections[i].by);
        table_column(c->table, u.before, flags);
        table_column(c->table, u.after, flags);
        table_column(c->table, u.change, 0);
    }
    table_columns(c->table, (column_id[]){COLUMN_CHANGE_SHARE, COLUMN_BY, COLUMN_METHOD,
                                          COLUMN_TYPE, COLUMN_OVER_THRESHOLD, COLUMN_NONE});
    entry culprit = {0};
    for (size_t i = 0; i < count; i++) {
        entry first = add_section(c, sections[i], request_limit(c->request, ONE_SCREEN / count));
        if (!culprit.over)
            culprit = first;
    }
    return c->request->fail_over ? give_verdict(c, &culprit, error) : MPROF_OK;
}

/* Code can run without allocating, throwing or locking, but not without calls or samples. */
static bool
is_filtered_away(const source *s, const mprof_profile *profile)
{
    bool code_ran = false;
    for (unsigned metric = 0; metric < METRIC_COUNT; metric++)
        code_ran |= mprof_profile_costs(profile, metric) != NULL;
    return metric_is_logged(mprof_log_summary(profile->log), s->metric) &&
           !source_is_held(s, profile) && !(s->by_type && code_ran);
}

/* The profiler option that makes one log hold less of the measure than the other, or NULL. */
static const char *
unequal_option(const source *s, const mprof_profile *before, const mprof_profile *after)
{
    const char *first = mprof_log_summary(before->log)->options;
    const char *second = mprof_log_summary(after->log)->options;
    if (s->by_type || !first || !second)
        return NULL;
    static const char *const of_samples[] = {"sample", "sample-real", NULL};
    bool is_cut = before->log->symbols.reaches_call_depth || after->log->symbols.reaches_call_depth;
    const char *const of_calls[] = {"callspec", is_cut ? "calldepth" : NULL, NULL};
    for (const char *const *key = s->metric == MPROF_METRIC_SAMPLES ? of_samples : of_calls; *key;
         key++) {
        g_autofree char *one = recorded_option(first, *key), *other = recorded_option(second, *key);
        if (g_strcmp0(one, other) != 0)
            return *key;
    }
    return NULL;
}

static mprof_status
compare(table *t, const mprof_profile *before, const mprof_profile *after, const request *asked,
        mprof_error *error)
{
    if (asked->by_pauses)
        return gc_compare(t, before, after, asked, error);
    const ranking *by = asked->by ? asked->by : ranking_default(before, after, error);
    if (!by)
        return MPROF_ERROR_NO_DATA;
    for (int side = BEFORE; side <= AFTER; side++) {
        const mprof_profile *profile = side == BEFORE ? before : after;
        if (!source_was_recorded(by->source, profile) ||
            (asked->fail_over && is_filtered_away(by->source, profile)))
            return source_fail(by->source, profile,
                               side == BEFORE ? "the first log" : "the second log", error);
    }
    const char *unequal = asked->fail_over ? unequal_option(by->source, before, after) : NULL;
    if (unequal)
        return mprof_fail(error, MPROF_ERROR_NO_DATA,
                          "fail-over needs logs that were recorded alike, and these differ in %s",
                          unequal);

    const ranking *alloc = ranking_find("alloc");
    section sections[2] = {{by, by->source->by_type}, {by, false}};
    size_t count = by->source->by_type ? 2 : 1;
    if (count == 1 && !asked->by && source_is_held(alloc->source, before) &&
        source_is_held(alloc->source, after))
        sections[count++] = (section){alloc, true};

    table_title(t, "Changes from the first log to the second");
    comparison c = {.table = t, .request = asked};
    mprof_status status = MPROF_OK;
    if (call_tree_build(&c.trees[BEFORE], before, table_budget(t), CALL_TREE_MANAGED) &&
        call_tree_build(&c.trees[AFTER], after, table_budget(t), CALL_TREE_MANAGED))
        status = add_sections(&c, sections, count, error);
    call_tree_clear(&c.trees[BEFORE]);
    call_tree_clear(&c.trees[AFTER]);
    vector_clear(table_budget(t), &c.entries);
    return status;
}

static mprof_status
configure(request *asked, const char *const *options, mprof_error *error)
{
    asked->needs = asked->by_pauses ? MPROF_NEED_GC : ranking_needs(asked->by);
    if (asked->fail_over && !parse_percent(asked->fail_over, &asked->threshold))
        return refuse_option(options, "fail-over", "a percentage such as 10%", error);
    if (asked->fail_over && !asked->by)
        return mprof_fail(error, MPROF_ERROR_OPTION,
                          "--fail-over needs --by to say what must not grow, such as alloc");
    return MPROF_OK;
}

const analysis diff_analysis = {
    "diff", {"by", "fail-over", "limit"}, configure, .compare = compare};
