#include "lib/analysis/leaks/origins.h"

#include "lib/support/units.h"
#include "lib/view/names.h"

/* The callers that are worded where a site has one stack, or several; and all that are listed. */
enum { CALLERS_OF_ONLY_STACK = 2, CALLERS_TO_TELL_APART = 6, MAX_FRAMES = 64 };

/* The entry for an owner at the site of a path, or NULL if there is no memory. */
static origin *
entry_at(const call_tree *tree, origin_list *list, intmap *index, uint32_t owner, uint32_t path)
{
    uint32_t node = call_tree_site(tree, tree->node_of_path[path]);
    uint32_t place = intmap_get(index, intmap_pair(owner, node));
    if (!place) {
        place = (uint32_t)list->count + 1;
        if (!vector_push(tree->budget, list, (origin){.suspect = owner, .node = node}) ||
            !intmap_put(tree->budget, index, intmap_pair(owner, node), place))
            return NULL;
    }
    return &list->items[place - 1];
}

/* What each stack allocated, with types in the place of suspects. */
static bool
count_by_type(const origins *o, origin_list *made, intmap *index)
{
    for (size_t i = 0; i < o->growth->allocations.count; i++) {
        const mprof_typed_cost *cost = &o->growth->allocations.items[i];
        origin *entry = entry_at(&o->tree, made, index, cost->type, cost->path);
        if (!entry)
            return false;
        accumulate(&entry->allocated, cost->count);
    }
    return true;
}

/* A stack without survivors is telling only where the suspect is its whole type. */
static bool
add_innocent_stacks(origins *o, const origin_list *made, const intmap *guilty)
{
    const growth *g = o->growth;
    budget *b = o->tree.budget;
    intmap whole = {0};
    bool ok = true;
    for (uint32_t i = 1; ok && i < g->suspects.count; i++)
        if (is_whole_type(g, &g->suspects.items[i]))
            ok = intmap_put(b, &whole, g->suspects.items[i].type, i);
    for (size_t i = 0; ok && i < made->count; i++) {
        origin stack = made->items[i];
        stack.suspect = intmap_get(&whole, stack.suspect);
        if (stack.suspect && !intmap_get(guilty, intmap_pair(stack.suspect, stack.node)))
            ok = vector_push(b, &o->stacks, stack);
    }
    intmap_clear(b, &whole);
    return ok;
}

static bool
collect_stacks(origins *o)
{
    const growth *g = o->growth;
    origin_list made = {0};
    intmap made_index = {0};
    intmap guilty = {0};
    bool ok = count_by_type(o, &made, &made_index);
    for (size_t i = 0; ok && i < g->survivors.count; i++) {
        const survivors *s = &g->survivors.items[i];
        origin *stack = entry_at(&o->tree, &o->stacks, &guilty, s->suspect, s->path);
        ok = stack != NULL;
        if (!ok)
            break;
        stack->survivors += s->objects;
        uint32_t type = g->suspects.items[s->suspect].type;
        uint32_t place = intmap_get(&made_index, intmap_pair(type, stack->node));
        stack->allocated = place && made.items ? made.items[place - 1].allocated : 0;
    }
    ok = ok && add_innocent_stacks(o, &made, &guilty);
    vector_clear(o->tree.budget, &made);
    intmap_clear(o->tree.budget, &made_index);
    intmap_clear(o->tree.budget, &guilty);
    return ok;
}

static uint32_t
method_at(const origins *o, const origin *at)
{
    return o->tree.nodes.items[at->node].method;
}

static int
compare_sites(const void *left, const void *right, void *user)
{
    const origins *o = user;
    const origin *l = left;
    const origin *r = right;
    if (l->suspect != r->suspect)
        return COMPARE(l->suspect, r->suspect);
    return g_strcmp0(known_method_name(o->growth->log, method_at(o, l)),
                     known_method_name(o->growth->log, method_at(o, r)));
}

static int
compare_survivors(const void *left, const void *right, void *user)
{
    const origin *l = left;
    const origin *r = right;
    if (l->suspect != r->suspect)
        return COMPARE(l->suspect, r->suspect);
    if (l->survivors != r->survivors)
        return COMPARE(r->survivors, l->survivors);
    if (l->allocated != r->allocated)
        return COMPARE(r->allocated, l->allocated);
    int by_name = compare_sites(l, r, user);
    return by_name ? by_name : COMPARE(l->node, r->node);
}

static void
origin_add(origin *sum, const origin *more)
{
    accumulate(&sum->allocated, more->allocated);
    sum->survivors += more->survivors;
}

static bool
collect_sites(origins *o)
{
    vector_sort(&o->stacks, compare_survivors, o);
    vector_sort(&o->stacks, compare_sites, o);
    for (size_t i = 0; i < o->stacks.count;) {
        origin site = o->stacks.items[i];
        site.first_stack = i++;
        while (i < o->stacks.count && compare_sites(&site, &o->stacks.items[i], o) == 0)
            origin_add(&site, &o->stacks.items[i++]);
        site.stack_count = i - site.first_stack;
        if (!vector_push(o->tree.budget, &o->sites, site))
            return false;
    }
    vector_sort(&o->sites, compare_survivors, o);
    size_t next = 0;
    for (size_t number = 0; number <= o->growth->suspects.count; number++) {
        while (next < o->sites.count && o->sites.items[next].suspect < number)
            next++;
        o->first_site[number] = next;
    }
    return true;
}

bool
origins_collect(origins *o, const mprof_profile *profile, const growth *g, table *t)
{
    budget *b = table_budget(t);
    *o = (origins){.growth = g, .table = t};
    o->first_site = budget_alloc(b, g->suspects.count + 1, sizeof *o->first_site);
    return call_tree_build(&o->tree, profile, b, CALL_TREE_FOLDED) && o->first_site &&
           collect_stacks(o) && collect_sites(o);
}

void
origins_clear(origins *o)
{
    budget *b = table_budget(o->table);
    call_tree_clear(&o->tree);
    vector_clear(b, &o->stacks);
    vector_clear(b, &o->sites);
    budget_free(b, o->first_site);
}

/* Ends the text with the figures, and makes it a row. */
static void
add_row(const origins *o, const char *kind, uint32_t depth, GString *text, const origin *at,
        bool with_figures)
{
    if (survivors_are_unknown(o->growth, &o->growth->suspects.items[at->suspect])) {
        if (with_figures)
            g_string_append_printf(text, ": %s made", format_count(at->allocated).text);
        table_row(o->table, kind, depth, "%s", text->str);
        table_number(o->table, COLUMN_ALLOCATED, at->allocated);
        return;
    }
    /* Damage can hide the allocation's type, but not the survivor's. */
    bool has_total = at->allocated >= at->survivors;
    if (with_figures) {
        g_string_append_printf(text, ": %s", format_count(at->survivors).text);
        if (has_total)
            g_string_append_printf(text, " of %s", format_count(at->allocated).text);
        bool whole = is_whole_type(o->growth, &o->growth->suspects.items[at->suspect]);
        g_string_append(text, whole ? " survive" : " survive here");
    }
    table_row(o->table, kind, depth, "%s", text->str);
    table_number(o->table, COLUMN_SURVIVORS, at->survivors);
    if (has_total) {
        table_number(o->table, COLUMN_ALLOCATED, at->allocated);
        table_share(o->table, COLUMN_SURVIVAL, (double)at->survivors, at->allocated);
    }
}

static void
add_stack(const origins *o, const origin *stack, bool is_only)
{
    const mprof_log *log = o->growth->log;
    const call_node *nodes = o->tree.nodes.items;
    g_autoptr(GString) text = g_string_new(NULL);
    uint32_t node = call_tree_site(&o->tree, nodes[stack->node].parent);
    if (!node && is_only)
        return;
    if (!node)
        g_string_append(text, "with no caller logged");
    for (int i = 0; node && i < (is_only ? CALLERS_OF_ONLY_STACK : CALLERS_TO_TELL_APART); i++) {
        append_short_method(text, i ? " <- " : "from ", log, nodes[node].method);
        node = call_tree_site(&o->tree, nodes[node].parent);
    }
    add_row(o, "stack", 2, text, stack, !is_only);

    g_string_truncate(text, 0);
    node = stack->node;
    for (int i = 0; node && i < MAX_FRAMES; i++, node = nodes[node].parent)
        g_string_append_printf(text, "%s%s", i ? "\n" : "", method_label(log, nodes[node].method));
    table_text(o->table, COLUMN_STACK, text->str);
}

static void
add_site(const origins *o, const origin *site, size_t most_stacks)
{
    g_autoptr(GString) text = g_string_new(NULL);
    append_short_method(text, "made at ", o->growth->log, method_at(o, site));
    add_row(o, "made_at", 1, text, site, true);
    table_text(o->table, COLUMN_METHOD, known_method_name(o->growth->log, method_at(o, site)));
    for (size_t i = 0; site->survivors && i < MIN(site->stack_count, most_stacks); i++)
        add_stack(o, &o->stacks.items[site->first_stack + i], site->stack_count == 1);
}

void
origins_add_rows(const origins *o, uint32_t suspect_number, size_t most_sites, size_t most_stacks)
{
    size_t first = o->first_site[suspect_number];
    size_t count = o->first_site[suspect_number + 1] - first;
    for (size_t i = 0; i < MIN(count, most_sites); i++)
        add_site(o, &o->sites.items[first + i], most_stacks);
}
