/* Methods by their cost: as a list, split by caller, or as a tree. */
#include "lib/analysis/method_search.h"
#include "lib/analysis/time_notes.h"
#include "lib/analysis/top/types.h"
#include "lib/support/options.h"
#include "lib/support/presets.h"
#include "lib/support/units.h"
#include "lib/view/names.h"

#include <string.h>

enum { ONE_SCREEN = 16 };

/* The figures of a set of items, which are methods or nodes. */
typedef struct {
    table *table;
    const call_tree *tree;
    const ranking *by;
    bool of_nodes;
    uint64_t *values[MAX_FIGURES];
    uint64_t *ranks;
    uint64_t *errors; /* of the ranks, if they are times from which probes were taken */
    bool shows_too_short;
    VECTOR(uint32_t) order; /* the items that have any figure */
} sheet;

static uint32_t
method_of(const sheet *s, uint32_t item)
{
    return s->of_nodes ? s->tree->nodes.items[item].method : item;
}

static uint64_t
largest_value(const sheet *s, uint32_t item)
{
    uint64_t largest = 0;
    for (size_t i = 0; i < s->by->source->figure_count; i++)
        largest = MAX(largest, s->values[i][item]);
    return largest;
}

static int
compare_items(const void *left, const void *right, void *user)
{
    const sheet *s = user;
    uint32_t l = *(const uint32_t *)left;
    uint32_t r = *(const uint32_t *)right;
    if (s->ranks[l] != s->ranks[r])
        return COMPARE(s->ranks[r], s->ranks[l]);
    /* Below all that run come those that only call or wait. */
    if (!s->ranks[l] && largest_value(s, l) != largest_value(s, r))
        return COMPARE(largest_value(s, r), largest_value(s, l));
    const mprof_log *log = s->tree->profile->log;
    return strcmp(method_label(log, method_of(s, l)), method_label(log, method_of(s, r)));
}

static uint64_t *
sheet_column(const sheet *s, figure f, uint32_t callee)
{
    if (s->of_nodes && f.scope == COST_AT_SITE)
        f.scope = COST_TOTAL;
    if (s->of_nodes)
        return figure_by_node(s->tree, f);
    return callee ? figure_by_caller(s->tree, f, callee) : figure_by_method(s->tree, f);
}

static bool
has_error(const ranking *by)
{
    mprof_metric metric = ranking_figure(by).metric;
    return metric == MPROF_METRIC_TIME || metric == MPROF_METRIC_RUNNING_TIME;
}

/* With a callee, the items are its callers. */
static bool
sheet_fill(sheet *s, uint32_t callee)
{
    const source *from = s->by->source;
    for (size_t i = 0; i < from->figure_count; i++) {
        s->values[i] = sheet_column(s, from->figures[i].figure, callee);
        if (!s->values[i])
            return false;
    }
    figure rank = ranking_figure(s->by);
    rank.scope = s->of_nodes ? COST_TOTAL : rank.scope;
    s->ranks = sheet_column(s, rank, callee);
    if (has_error(s->by) &&
        !(s->errors = sheet_column(s, (figure){MPROF_METRIC_TIME_ERROR, rank.scope}, callee)))
        return false;
    bool lists_all = rank.scope != COST_AT_SITE && !s->of_nodes;
    size_t count = s->of_nodes ? s->tree->nodes.count : s->tree->method_slots;
    for (uint32_t item = s->of_nodes; s->ranks && item < count; item++)
        if ((lists_all ? largest_value(s, item) : s->ranks[item]) &&
            !vector_push(s->tree->budget, &s->order, item))
            return false;
    return s->ranks != NULL;
}

static void
sheet_clear(sheet *s)
{
    for (size_t i = 0; i < MAX_FIGURES; i++)
        budget_free(s->tree->budget, s->values[i]);
    budget_free(s->tree->budget, s->ranks);
    budget_free(s->tree->budget, s->errors);
    vector_clear(s->tree->budget, &s->order);
}

static void
add_row(sheet *s, const char *kind, uint32_t depth, uint32_t item, bool recursive, uint64_t whole)
{
    const mprof_log *log = s->tree->profile->log;
    bool is_too_short = s->errors && s->errors[item] && s->ranks[item] <= s->errors[item];
    s->shows_too_short |= is_too_short;
    table_row(s->table, kind, depth, "%s%s%s", method_label(log, method_of(s, item)),
              recursive ? " (recursive)" : "", is_too_short ? " (too short to time)" : "");
    table_number(s->table, COLUMN_ERROR_NS, s->errors ? s->errors[item] : 0);
    table_number(s->table, COLUMN_TOO_SHORT, is_too_short);
    table_text(s->table, COLUMN_METHOD, known_method_name(log, method_of(s, item)));
    table_number(s->table, COLUMN_RECURSIVE, recursive);
    for (size_t i = 0; i < s->by->source->figure_count; i++)
        table_number(s->table, s->by->source->figures[i].column, s->values[i][item]);
    table_share(s->table, COLUMN_SHARE, (double)s->ranks[item], whole);
}

/* Adds the rows of some methods, which are in the sheet of all. */
static void
add_methods(sheet *s, const uint32_t *methods, size_t count)
{
    const call_tree *tree = s->tree;
    bool *recursive = budget_alloc(tree->budget, tree->method_slots, sizeof *recursive);
    if (!recursive)
        return;
    for (size_t i = 0; i < tree->nodes.count; i++)
        recursive[tree->nodes.items[i].method] |= tree->nodes.items[i].reentered;
    uint64_t whole = metric_sum(tree->profile, ranking_figure(s->by).metric);
    for (size_t i = 0; i < count; i++)
        add_row(s, "method", 0, methods[i], recursive[methods[i]], whole);
    budget_free(tree->budget, recursive);
}

/* Thread start-up would fill a third of the screen with the total of what it calls. */
static void
leave_out_start_up(sheet *s)
{
    size_t kept = 0;
    for (size_t i = 0; i < s->order.count; i++) {
        uint32_t method = s->order.items[i];
        bool ranks_by_own_cost = s->ranks[method] && ranking_figure(s->by).scope != COST_TOTAL;
        if (ranks_by_own_cost ||
            !method_starts_threads(mprof_log_method(s->tree->profile->log, method)))
            s->order.items[kept++] = method;
    }
    table_leave_out(s->table, s->order.count - kept);
    s->order.count = kept;
}

static void
show_list(sheet *s, const request *asked)
{
    if (!asked->has_limit)
        leave_out_start_up(s);
    size_t shown = table_limit(s->table, s->order.count, request_limit(asked, ONE_SCREEN));
    add_methods(s, s->order.items, shown);
}

static mprof_status
show_callers(sheet *all, const request *asked, mprof_error *error)
{
    const mprof_log *log = all->tree->profile->log;
    uint32_t callee = 0;
    mprof_status status =
        method_search(log, all->order.items, all->order.count, asked->callers, &callee, error);
    if (status != MPROF_OK)
        return status;
    g_autoptr(GString) title = g_string_new(NULL);
    append_short_method(title, "Callers of ", log, callee);
    table_title(all->table, "%s, by %s", title->str, all->by->title);
    add_methods(all, &callee, 1);
    sheet callers = {.table = all->table, .tree = all->tree, .by = all->by};
    if (sheet_fill(&callers, callee)) {
        vector_sort(&callers.order, compare_items, &callers);
        size_t shown =
            table_limit(all->table, callers.order.count, request_limit(asked, ONE_SCREEN));
        for (size_t i = 0; i < shown; i++) {
            uint32_t caller = callers.order.items[i];
            add_row(&callers, "caller", 1, caller, caller == callee, all->ranks[callee]);
        }
    }
    sheet_clear(&callers);
    return MPROF_OK;
}

static int
compare_heat(const void *left, const void *right, void *ranks)
{
    const uint64_t *heat = ranks;
    return COMPARE(heat[*(const uint32_t *)right], heat[*(const uint32_t *)left]);
}

static void
show_tree(sheet *s, const request *asked)
{
    const call_node *nodes = s->tree->nodes.items;
    struct {
        uint32_t first_child, next_sibling;
    } *links = budget_alloc(s->tree->budget, s->tree->nodes.count, sizeof *links);
    if (!links)
        return;
    /* The sort is stable, so a parent stays ahead of its children, and is shown if they are. */
    vector_sort(&s->order, compare_heat, s->ranks);
    s->order.count = table_limit(s->table, s->order.count, request_limit(asked, ONE_SCREEN));
    vector_sort(&s->order, compare_items, s);
    for (size_t i = s->order.count; i--;) {
        uint32_t node = s->order.items[i];
        links[node].next_sibling = links[nodes[node].parent].first_child;
        links[nodes[node].parent].first_child = node;
    }
    uint64_t whole = metric_sum(s->tree->profile, ranking_figure(s->by).metric);
    for (uint32_t node = links[0].first_child; node;) {
        add_row(s, "method", nodes[node].depth - 1, node,
                nodes[node].recursive || nodes[node].reentered, whole);
        if (links[node].first_child) {
            node = links[node].first_child;
            continue;
        }
        while (node && !links[node].next_sibling)
            node = nodes[node].parent;
        node = links[node].next_sibling;
    }
    budget_free(s->tree->budget, links);
}

static mprof_status
top_methods(table *t, const call_tree *tree, const ranking *by, const request *asked,
            mprof_error *error)
{
    for (size_t i = 0; i < by->source->figure_count; i++)
        table_column(t, by->source->figures[i].column, by->source->figures[i].flags);
    table_columns(t, (column_id[]){COLUMN_SHARE, COLUMN_METHOD, COLUMN_RECURSIVE, COLUMN_NONE});
    if (has_error(by))
        table_columns(t, (column_id[]){COLUMN_ERROR_NS, COLUMN_TOO_SHORT, COLUMN_NONE});
    bool is_at_site = ranking_figure(by).scope == COST_AT_SITE;
    if (asked->tree)
        table_title(t, "Call tree by %s", by == ranking_find("self") ? "running time" : by->title);
    else
        table_title(t, "%s by %s", is_at_site ? "The program's methods" : "Methods", by->title);
    sheet s = {.table = t, .tree = tree, .by = by, .of_nodes = asked->tree};
    mprof_status status = MPROF_OK;
    if (!sheet_fill(&s, 0)) {
        status = MPROF_ERROR_LIMIT;
    } else if (asked->tree) {
        if (!s.order.count && !is_at_site)
            status = mprof_fail(
                error, MPROF_ERROR_NO_DATA,
                "the log has no managed stacks for its %s; record with %s, and without maxframes=0",
                by->title, how_to_record(by->source->advice).text);
        show_tree(&s, asked);
    } else {
        vector_sort(&s.order, compare_items, &s);
        if (asked->callers)
            status = show_callers(&s, asked, error);
        else
            show_list(&s, asked);
    }
    if (s.shows_too_short)
        note_too_short(t, tree->profile);
    if (is_at_site && !asked->tree && status == MPROF_OK)
        note_outside_program(t, tree, ranking_figure(by).metric);
    sheet_clear(&s);
    return status;
}

static mprof_status
answer(table *t, const mprof_profile *profile, const request *asked, mprof_error *error)
{
    const ranking *by =
        asked->by ? ranking_for(asked->by, profile) : ranking_default(profile, profile, error);
    if (!by)
        return MPROF_ERROR_NO_DATA;
    if (!source_is_held(by->source, profile))
        return source_fail(by->source, profile, "the log", error);
    bool follows_calls = asked->callers || asked->tree;
    if (!asked->by && asked->callers && by == ranking_find("self"))
        by = ranking_find("time");

    call_tree tree;
    mprof_status status = MPROF_OK;
    if (!call_tree_build(&tree, profile, table_budget(t),
                         asked->tree ? CALL_TREE_FOLDED : CALL_TREE_MANAGED))
        status = MPROF_ERROR_LIMIT;
    else if (by->source->by_type && !follows_calls)
        top_types(t, &tree, by, asked);
    else
        status = top_methods(t, &tree, by, asked, error);
    note_parts_of_run(t, profile, by->source->metric);
    call_tree_clear(&tree);
    return status;
}

static mprof_status
configure(request *asked, const char *const *options, mprof_error *error)
{
    if (!options_switch(options, "tree", &asked->tree))
        return refuse_option(options, "tree", "yes or no", error);
    asked->callers = options_get(options, "callers");
    if (asked->callers && !*asked->callers)
        return refuse_option(options, "callers", "a method's name", error);
    if (asked->callers && asked->tree)
        return mprof_fail(error, MPROF_ERROR_OPTION, "--callers cannot go with --tree");
    asked->needs = asked->callers || asked->tree ? 0 : ranking_needs(asked->by);
    return MPROF_OK;
}

const analysis top_analysis = {
    "top", {"by", "callers", "tree", "limit"}, configure, .answer = answer};
