/* Allocations, exceptions and locks: types, each with its sites under it. */
#include "lib/analysis/top/types.h"

#include "lib/analysis/sites.h"
#include "lib/view/names.h"

typedef struct {
    mprof_metric metric;
    const char *title;
    column_id amount, count, more[4];
    size_t types_on_screen, sites_on_screen;
    bool site_for_each_type;
    const char *unknown_type_note;
} layout;

static const layout layouts[] = {
    {MPROF_METRIC_ALLOC_BYTES,
     "Types by allocated bytes",
     COLUMN_BYTES,
     COLUMN_OBJECTS,
     {COLUMN_NONE},
     12,
     6,
     false,
     "The log does not name the class of some allocations."},
    {MPROF_METRIC_EXCEPTIONS,
     "Exceptions by type",
     COLUMN_THROWS,
     COLUMN_NONE,
     {COLUMN_THROWER, COLUMN_CATCHER},
     6,
     8,
     true,
     "An exception's type is known only from its allocation: record with exception,alloc,gcmove."},
    {MPROF_METRIC_LOCK_TIME,
     "Locks by time waited",
     COLUMN_WAIT_NS,
     COLUMN_WAITS,
     {COLUMN_LONGEST_NS},
     6,
     8,
     true,
     "A lock's class is known only from its allocation: record with monitor,alloc,gcmove."},
};

typedef struct {
    site sum;
    site *sites;
    size_t site_count;
    size_t shown; /* of its sites */
} type_group;

typedef struct {
    table *table;
    const mprof_log *log;
    const layout *layout;
    budget *budget;
    site_list sites;
    VECTOR(type_group) types;
    uint64_t whole;
    bool lacks_stacks; /* no site has a method, so each would only repeat its type */
} report;

static bool
group_by_type(report *r)
{
    type_group *group = NULL;
    r->lacks_stacks = true;
    for (size_t i = 0; i < r->sites.count; i++) {
        site *s = &r->sites.items[i];
        if (!group || group->sum.type != s->type) {
            if (!vector_push(r->budget, &r->types, (type_group){.sum.type = s->type, .sites = s}))
                return false;
            group = &r->types.items[r->types.count - 1];
        }
        group->site_count++;
        site_add(&group->sum, s);
        accumulate(&r->whole, s->amount);
        r->lacks_stacks &= !s->method && !s->catcher;
    }
    vector_sort(&r->types, sites_compare_amounts, NULL);
    for (size_t i = 0; i < r->types.count; i++)
        vector_sort_items(r->types.items[i].sites, r->types.items[i].site_count, sizeof(site),
                          sites_compare_amounts, NULL);
    return true;
}

/* The largest sites are shown, whichever of the shown types they belong to. */
static void
choose_sites(report *r, size_t type_count, size_t limit)
{
    typedef struct {
        site site;
        type_group *group;
    } candidate;
    VECTOR(candidate) all = {0};
    for (type_group *group = r->types.items; group < r->types.items + type_count; group++)
        for (size_t i = 0; i < group->site_count; i++)
            (void)vector_push(r->budget, &all, (candidate){group->sites[i], group});
    vector_sort(&all, sites_compare_amounts, NULL);
    for (size_t i = 0; i < all.count && (!limit || i < limit); i++)
        all.items[i].group->shown++;
    vector_clear(r->budget, &all);
}

static void
set_figures(const report *r, const site *s)
{
    table_text(r->table, COLUMN_TYPE, known_type_name(r->log, s->type));
    table_number(r->table, r->layout->amount, s->amount);
    table_number(r->table, r->layout->count, s->count);
    table_number(r->table, COLUMN_LONGEST_NS, s->longest);
    table_share(r->table, COLUMN_SHARE, (double)s->amount, r->whole);
}

static void
describe_throw(GString *text, const mprof_log *log, const site *s)
{
    if (s->catcher)
        append_short_method(text, "caught in ", log, s->catcher);
    else
        g_string_append(text, "no catch logged");
    append_short_method(text, ", thrown at ", log, s->thrower);
    if (s->method != s->thrower && s->method != s->catcher)
        append_short_method(text, " under ", log, s->method);
}

static void
add_site(const report *r, const site *s)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (r->layout->metric == MPROF_METRIC_EXCEPTIONS)
        describe_throw(text, r->log, s);
    else
        append_short_method(text, "at ", r->log, s->method);
    table_row(r->table, "site", 1, "%s", text->str);
    table_text(r->table, COLUMN_METHOD, known_method_name(r->log, s->method));
    table_text(r->table, COLUMN_THROWER, known_method_name(r->log, s->thrower));
    table_text(r->table, COLUMN_CATCHER, known_method_name(r->log, s->catcher));
    set_figures(r, s);
}

static void
add_type(const report *r, const type_group *group)
{
    table_row(r->table, "type", 0, "%s", type_label(r->log, group->sum.type));
    set_figures(r, &group->sum);
    if (!group->sum.type)
        table_note(r->table, "%s", r->layout->unknown_type_note);
    if (r->lacks_stacks)
        return;
    size_t shown = MAX(group->shown, (size_t)r->layout->site_for_each_type);
    for (size_t i = 0; i < shown; i++)
        add_site(r, &group->sites[i]);
    table_leave_out(r->table, group->site_count - shown);
}

void
top_types(table *t, const call_tree *tree, const ranking *by, const request *asked)
{
    report r = {.table = t, .log = tree->profile->log, .layout = layouts, .budget = tree->budget};
    while (r.layout->metric != by->source->metric)
        r.layout++;
    table_title(t, "%s", r.layout->title);
    table_columns(t, (column_id[]){r.layout->amount, r.layout->count, COLUMN_NONE});
    table_columns(t, r.layout->more);
    table_columns(t, (column_id[]){COLUMN_SHARE, COLUMN_TYPE, COLUMN_METHOD, COLUMN_NONE});
    if (sites_collect(tree, r.layout->metric, &r.sites) && r.sites.count && group_by_type(&r)) {
        size_t limit = request_limit(asked, r.layout->types_on_screen);
        size_t shown = table_limit(t, r.types.count, limit);
        choose_sites(&r, shown, request_limit(asked, r.layout->sites_on_screen));
        for (size_t i = 0; i < shown; i++)
            add_type(&r, &r.types.items[i]);
        for (size_t i = shown; i < r.types.count && !r.lacks_stacks; i++)
            table_leave_out(t, r.types.items[i].site_count);
        if (r.lacks_stacks)
            table_note(t, "There are no stacks to show: record with maxframes=32, or widen any "
                          "filters.");
    }
    vector_clear(r.budget, &r.sites);
    vector_clear(r.budget, &r.types);
}
