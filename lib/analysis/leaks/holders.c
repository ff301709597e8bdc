#include "lib/analysis/leaks/holders.h"

#include "lib/view/names.h"

/* A further path is shown only if it holds this part of what the first does. */
enum { PATH_DIVISOR = 5 };
/* A longer path is worded without its middle. */
enum { STEPS_AT_EACH_END = 3 };

static int
compare_types(const void *left, const void *right, void *log)
{
    const holding *l = left;
    const holding *r = right;
    if (l->suspect != r->suspect)
        return COMPARE(l->suspect, r->suspect);
    return g_strcmp0(known_type_name(log, l->item), known_type_name(log, r->item));
}

static int
compare_weights(const void *left, const void *right, G_GNUC_UNUSED void *user)
{
    const holding *l = left;
    const holding *r = right;
    return l->suspect != r->suspect ? COMPARE(l->suspect, r->suspect)
                                    : COMPARE(r->weight.bytes, l->weight.bytes);
}

/* The link nearest to the root, from this one up, where the same suspect grows. */
static uint32_t
outermost_growth(const growth *g, uint32_t link)
{
    uint32_t found = link;
    for (uint32_t at = link; at; at = g->chains.links.items[at].parent)
        if (g->verdicts[at].owned_by == g->verdicts[link].owned_by && g->verdicts[at].gained.bytes)
            found = at;
    return found;
}

/* A path weighs what the suspect grew by there and below; or, in a single shot, all that is there.
 */
static bool
collect_paths(holders *h, budget *b)
{
    const growth *g = h->growth;
    const chain_link *links = g->chains.links.items;
    uint64_t *weights = budget_alloc(b, g->chains.links.count, sizeof *weights);
    if (!weights)
        return false;
    for (uint32_t link = (uint32_t)g->chains.links.count; --link;) {
        if (g->shot_count == 1) {
            weights[link] += links[link].last.bytes;
            weights[links[link].parent] += weights[link];
        } else if (g->verdicts[link].owned_by) {
            weights[outermost_growth(g, link)] += g->verdicts[link].gained.bytes;
        }
    }
    bool ok = true;
    for (uint32_t link = 1; ok && link < g->chains.links.count; link++) {
        holding path = {g->verdicts[link].owned_by, link, {.bytes = weights[link]}};
        if (path.suspect && weights[link])
            ok = vector_push(b, &h->paths, path);
    }
    budget_free(b, weights);
    vector_sort(&h->paths, compare_weights, NULL);
    return ok;
}

static bool
collect_companions(holders *h, budget *b)
{
    const growth *g = h->growth;
    holding_list *list = &h->companions;
    for (uint32_t link = 1; link < g->chains.links.count; link++) {
        const link_verdict *verdict = &g->verdicts[link];
        uint32_t type = g->chains.links.items[link].type;
        if (verdict->member_of && verdict->member_of != verdict->owned_by &&
            !vector_push(b, list, (holding){verdict->member_of, type, verdict->gained}))
            return false;
    }
    vector_sort(list, compare_types, (void *)g->log);
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (kept && compare_types(&list->items[kept - 1], &list->items[i], (void *)g->log) == 0)
            amount_merge(&list->items[kept - 1].weight, list->items[i].weight);
        else
            list->items[kept++] = list->items[i];
    }
    list->count = kept;
    vector_sort(list, compare_weights, NULL);
    return true;
}

bool
holders_collect(holders *h, const growth *g, const causes *c, table *t, const char **fields_note)
{
    *h = (holders){.growth = g, .table = t, .causes = c, .fields_note = fields_note};
    return collect_paths(h, table_budget(t)) && collect_companions(h, table_budget(t));
}

void
holders_clear(holders *h)
{
    vector_clear(table_budget(h->table), &h->paths);
    vector_clear(table_budget(h->table), &h->companions);
}

static const char *
root_kind_name(uint32_t kind)
{
    return kind == ROOT_NOT_LOGGED ? "not logged" : mprof_root_kind_name(kind);
}

static void
describe_holder(GString *text, const mprof_log *log, const chain_link *holder, uint32_t thread,
                const char *field)
{
    if (holder->kind == ROOT_NOT_LOGGED)
        g_string_append(text, "a root that is not logged");
    else if (holder->kind == MPROF_ROOT_EPHEMERON)
        g_string_append(text, "a ConditionalWeakTable, for as long as the key lives");
    else if (holder->kind == MPROF_ROOT_UNKNOWN)
        g_string_append(text, "a root of unknown kind");
    else
        g_string_append(text, root_kind_name(holder->kind));
    if (holder->type && *field) {
        g_string_append_printf(text, " %s.%s", known_type_name(log, holder->type), field);
    } else if (holder->type) {
        g_string_append_printf(text, " of %s", known_type_name(log, holder->type));
    } else if (thread) {
        const mprof_thread *t = mprof_log_thread(log, thread);
        g_string_append_printf(text, " of thread %u", t->number);
        if (t->name)
            g_string_append_printf(text, " (%s)", t->name);
    }
}

/* A step's field is the one that leads on from it. */
static void
describe_steps(GString *text, const mprof_log *log, const chain_link *steps, char **fields,
               size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (i == STEPS_AT_EACH_END && count > 2 * STEPS_AT_EACH_END + 1) {
            g_string_append(text, " -> ...");
            i = count - STEPS_AT_EACH_END;
        }
        g_string_append(text, " -> ");
        const char *field = fields[i] ? fields[i] : "";
        if (*field != '[')
            append_short_type(text, type_label(log, steps[i].type));
        g_string_append_printf(text, "%s%s", *field && *field != '[' ? "." : "", field);
        if (steps[i].repeats)
            g_string_append(text, " (repeated)");
    }
}

static void
add_path(const holders *h, uint32_t link, const char *kind, uint32_t depth, const char *lead)
{
    const mprof_log *log = h->growth->log;
    const chain_link *links = h->growth->chains.links.items;
    chain_link steps[CHAIN_MAX_DEPTH] = {0};
    size_t count = links[link].depth - 1;
    g_auto(GStrv) fields = routes_fields(&h->growth->routes, link, count, h->fields_note);
    for (size_t i = count; i--; link = links[link].parent)
        steps[i] = links[link];
    const chain_link *holder = &links[link];

    g_autoptr(GString) text = g_string_new(NULL);
    describe_holder(text, log, holder, steps[0].thread, fields[0]);
    /* The last step is the suspect, whose name is on the row above. */
    describe_steps(text, log, steps, fields + 1, count - !steps[count - 1].repeats);
    table_row(h->table, kind, depth, "%sheld by %s", lead, text->str);
    table_text(h->table, COLUMN_ROOT_KIND, root_kind_name(holder->kind));
    table_text(h->table, COLUMN_HOLDER, known_type_name(log, holder->type));
    g_string_truncate(text, 0);
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(text, "%s%s", i ? "\n" : "", type_label(log, steps[i].type));
    table_text(h->table, COLUMN_PATH, text->str);
    g_autofree char *lines = g_strjoinv("\n", fields);
    table_text(h->table, COLUMN_FIELDS, strlen(lines) >= count ? lines : NULL);
}

void
holders_add_path(const holders *h, uint32_t link)
{
    add_path(h, link, "held_by", 1, "");
}

void
holders_add_causes(const holders *h, uint32_t link, size_t most)
{
    const chain_link *links = h->growth->chains.links.items;
    causes_add_handle_sites(h->causes, links[link].top, most);
    uint32_t keys = causes_link_of_keys(h->causes, links[link].top);
    if (!keys)
        return;
    g_autoptr(GString) lead = g_string_new("likely keys: ");
    append_short_type(lead, type_label(h->growth->log, links[keys].type));
    g_string_append(lead, ", ");
    add_path(h, keys, "keys_held_by", 2, lead->str);
    table_text(h->table, COLUMN_TYPE, known_type_name(h->growth->log, links[keys].type));
}

/* Returns how many of the list's entries are the suspect's, up to the most that are wanted. */
static size_t
find_range(const holding_list *list, uint32_t suspect_number, size_t most, const holding **first)
{
    size_t low = 0;
    for (size_t high = list->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (list->items[middle].suspect < suspect_number)
            low = middle + 1;
        else
            high = middle;
    }
    size_t count = 0;
    while (count < most && low + count < list->count &&
           list->items[low + count].suspect == suspect_number)
        count++;
    *first = count ? &list->items[low] : NULL;
    return count;
}

static bool
on_one_chain(const chain_link *links, uint32_t one, uint32_t other)
{
    uint32_t at = MAX(one, other);
    while (at > MIN(one, other))
        at = links[at].parent;
    return at == MIN(one, other);
}

void
holders_add_paths(const holders *h, uint32_t suspect_number, size_t most)
{
    const holding *paths;
    size_t count = find_range(&h->paths, suspect_number, MIN(most, PATH_DIVISOR), &paths);
    for (size_t i = 0; i < count; i++) {
        bool wanted = paths[i].weight.bytes >= paths[0].weight.bytes / PATH_DIVISOR;
        for (size_t earlier = 0; earlier < i && wanted; earlier++)
            wanted =
                !on_one_chain(h->growth->chains.links.items, paths[earlier].item, paths[i].item);
        if (!wanted)
            continue;
        holders_add_path(h, paths[i].item);
        holders_add_causes(h, paths[i].item, most);
    }
}

void
holders_add_companions(const holders *h, uint32_t suspect_number, size_t most)
{
    const mprof_log *log = h->growth->log;
    const holding *types;
    size_t count = find_range(&h->companions, suspect_number, most, &types);
    for (size_t i = 0; i < count; i++) {
        table_row(h->table, "companion", 1, "with %s", type_label(log, types[i].item));
        table_text(h->table, COLUMN_TYPE, known_type_name(log, types[i].item));
        table_number(h->table, COLUMN_GROWTH_OBJECTS, types[i].weight.objects);
        table_number(h->table, COLUMN_GROWTH_BYTES, types[i].weight.bytes);
    }
}
