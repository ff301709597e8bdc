/* Shares the pauses' time among its causes, and finds the site to blame for each. Never the method
 * that the pauses fall in: it only happened to fill the nursery. */
#include "lib/analysis/gc/findings.h"
#include "lib/support/intmap.h"
#include "lib/view/names.h"

static site
add_up(const site_list *sites)
{
    site sum = {0};
    for (size_t i = 0; i < sites->count; i++)
        site_add(&sum, &sites->items[i]);
    return sum;
}

static void
copy_ranked(budget *b, site_list *to, const site_list *from)
{
    for (size_t i = 0; i < from->count; i++)
        (void)vector_push(b, to, from->items[i]);
    vector_sort(to, sites_compare_amounts, NULL);
}

void
gc_find_causes(gc_findings *f, const mprof_profile *profile)
{
    budget *b = table_budget(f->table);
    for (size_t i = 0; i < f->gathered->pauses.count; i++) {
        const gc_pause *pause = &f->gathered->pauses.items[i];
        site one = {.count = 1, .amount = pause->duration, .longest = pause->duration};
        if (!pause_is_of_program(pause))
            continue;
        site_add(&f->pauses, &one);
        site_add(&f->by_cause[pause->cause], &one);
        if (pause->cause == CAUSE_FORCED) {
            one.method = site_of_path(f->log, pause->path);
            (void)vector_push(b, &f->forcers, one);
        }
    }
    sites_merge(f->log, &f->forcers);
    vector_sort(&f->forcers, sites_compare_amounts, NULL);
    copy_ranked(b, &f->survivors, &f->gathered->survivors);
    copy_ranked(b, &f->large, &f->gathered->large);
    f->survived = add_up(&f->survivors);

    call_tree tree;
    if (call_tree_build(&tree, profile, b, CALL_TREE_MANAGED))
        sites_collect(&tree, MPROF_METRIC_ALLOC_BYTES, &f->allocators);
    call_tree_clear(&tree);
    vector_sort(&f->allocators, sites_compare_amounts, NULL);
    f->allocated = add_up(&f->allocators);
}

void
gc_site_row(const gc_findings *f, const char *kind, uint32_t depth, const char *lead,
            const site *at)
{
    g_autoptr(GString) name = g_string_new(lead);
    if (at->type)
        append_short_type(name, type_label(f->log, at->type));
    if (at->method)
        append_short_method(name, at->type ? " from " : "", f->log, at->method);
    else if (!at->type)
        g_string_append(name, method_label(f->log, 0));
    table_row(f->table, kind, depth, "%s", name->str);
    table_text(f->table, COLUMN_TYPE, known_type_name(f->log, at->type));
    table_text(f->table, COLUMN_METHOD, known_method_name(f->log, at->method));
}

void
gc_set_time(const gc_findings *f, const site *sum, bool has_share)
{
    table_number(f->table, COLUMN_PAUSES, sum->count);
    table_number(f->table, COLUMN_TOTAL_NS, sum->amount);
    table_number(f->table, COLUMN_LONGEST_NS, sum->longest);
    if (has_share)
        table_share(f->table, COLUMN_SHARE, (double)sum->amount, f->gathered->run_time);
}

/* The allocators, less their large objects, which never are in the nursery. */
static void
list_fillers(const gc_findings *f, site_list *fillers)
{
    budget *b = table_budget(f->table);
    intmap places = {0};
    for (uint32_t i = 0; i < f->large.count; i++)
        intmap_put(b, &places, intmap_pair(f->large.items[i].type, f->large.items[i].method),
                   i + 1);
    for (size_t i = 0; i < f->allocators.count; i++) {
        site at = f->allocators.items[i];
        uint32_t place = intmap_get(&places, intmap_pair(at.type, at.method));
        at.amount -= place ? MIN(f->large.items[place - 1].amount, at.amount) : 0;
        (void)vector_push(b, fillers, at);
    }
    intmap_clear(b, &places);
    vector_sort(fillers, sites_compare_amounts, NULL);
}

/* The pauses are of all threads and methods, so what the filters keep may be beside the point. */
static void
blame_objects(const gc_findings *f, const char *lead, const char *what, const site_list *sites,
              uint64_t unfiltered)
{
    g_autofree char *start = g_strdup_printf("%s: %s, most of all ", lead, what);
    if (sites->count && add_up(sites).amount >= unfiltered / 2)
        gc_site_row(f, "cause", 0, start, sites->items);
    else
        table_row(f->table, "cause", 0, "%s: %s, mostly outside the filters", lead, what);
}

static void
blame_forcer(const gc_findings *f, const char *lead)
{
    bool is_known = f->by_cause[CAUSE_FORCED].amount >= f->by_cause[CAUSE_LIKELY_FORCED].amount;
    g_autofree char *start =
        g_strdup_printf("%s: collections %sforced by ", lead, is_known ? "" : "likely ");
    if (f->forcers.count)
        gc_site_row(f, "cause", 0, start, f->forcers.items);
    else
        table_row(f->table, "cause", 0, "%sGC.Collect", start);
}

static void
add_cause(const gc_findings *f, const char *lead, pause_cause cause)
{
    const heap_intake *unfiltered = &f->gathered->unfiltered;
    site_list fillers = {0};
    if (cause == CAUSE_FORCED) {
        blame_forcer(f, lead);
    } else if (cause == CAUSE_SURVIVORS) {
        blame_objects(f, lead, "survivors", &f->survivors, unfiltered->survived);
    } else if (cause == CAUSE_LARGE_OBJECTS) {
        blame_objects(f, lead, "large objects", &f->large, unfiltered->large);
    } else if (!shows_nursery(mprof_log_summary(f->log))) {
        blame_objects(f, lead, "allocation", &f->allocators, unfiltered->young + unfiltered->large);
    } else {
        list_fillers(f, &fillers);
        blame_objects(f, lead, "allocation", &fillers, unfiltered->young);
    }
    vector_clear(table_budget(f->table), &fillers);
}

/* The largest, and any other with a quarter of the time. None follows a larger unknown one. */
void
gc_add_causes(const gc_findings *f)
{
    site left[CAUSE_COUNT];
    memcpy(left, f->by_cause, sizeof left);
    site_add(&left[CAUSE_FORCED], &left[CAUSE_LIKELY_FORCED]);
    left[CAUSE_LIKELY_FORCED] = (site){0};
    for (bool is_main = true;; is_main = false) {
        pause_cause largest = CAUSE_UNKNOWN;
        for (pause_cause cause = CAUSE_FORCED; cause < CAUSE_COUNT; cause++)
            if (left[cause].amount > left[largest].amount)
                largest = cause;
        /* Logging the moves can double the time that survivors take. */
        if (largest == CAUSE_SURVIVORS && left[CAUSE_FORCED].amount > left[largest].amount / 2)
            largest = CAUSE_FORCED;
        if (largest == CAUSE_UNKNOWN || (!is_main && left[largest].amount < f->pauses.amount / 4))
            return;
        add_cause(f, is_main ? "Main cause" : "Also", largest);
        gc_set_time(f, &left[largest], true);
        left[largest] = (site){0};
    }
}
