#include "lib/analysis/leaks/chosen_types.h"

#include "lib/support/names.h"
#include "lib/support/units.h"
#include "lib/view/names.h"

/* In any spelling that an output has. */
static bool
matches(const char *glob, const char *name)
{
    g_autoptr(GString) spelled = g_string_new(NULL);
    for (name_detail detail = NAME_SHORT; detail <= NAME_OF_CLASS; detail++) {
        name_spell(name, detail, g_string_truncate(spelled, 0));
        if (g_pattern_match_simple(glob, spelled->str))
            return true;
    }
    return false;
}

/* By type, the one that retains most first; then the fullest link first. */
static int
compare_links(const void *left, const void *right, void *user)
{
    const growth *g = user;
    const chain_link *l = &g->chains.links.items[*(const uint32_t *)left];
    const chain_link *r = &g->chains.links.items[*(const uint32_t *)right];
    if (l->type == r->type)
        return COMPARE(r->last.bytes, l->last.bytes);
    if (g->types[l->type].retained.bytes != g->types[r->type].retained.bytes)
        return COMPARE(g->types[r->type].retained.bytes, g->types[l->type].retained.bytes);
    int by_name = g_strcmp0(type_label(g->log, l->type), type_label(g->log, r->type));
    return by_name ? by_name : COMPARE(l->type, r->type);
}

static void
set_amount(table *t, amount held)
{
    table_number(t, COLUMN_OBJECTS, held.objects);
    table_number(t, COLUMN_BYTES, held.bytes);
}

static void
add_type(const holders *h, const uint32_t *links, size_t count, size_t limit)
{
    const growth *g = h->growth;
    uint32_t id = g->chains.links.items[links[0]].type;
    table_row(h->table, "retainer", 0, "%s", type_label(g->log, id));
    table_text(h->table, COLUMN_TYPE, known_type_name(g->log, id));
    set_amount(h->table, g->types[id].last);
    table_number(h->table, COLUMN_RETAINED_BYTES, g->types[id].retained.bytes);
    table_number(h->table, COLUMN_TYPE_RETAINED_BYTES, g->types[id].retained.bytes);
    size_t shown = table_limit(h->table, count, limit);
    for (size_t i = 0; i < shown; i++) {
        holders_add_path(h, links[i]);
        set_amount(h->table, g->chains.links.items[links[i]].last);
        holders_add_causes(h, links[i], limit ? limit : SIZE_MAX);
    }
}

mprof_status
add_chosen_types(const holders *h, const char *glob, size_t limit, mprof_error *error)
{
    const growth *g = h->growth;
    const chain_link *links = g->chains.links.items;
    budget *b = table_budget(h->table);
    intmap types = {0};
    VECTOR(uint32_t) chosen = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < g->present.count; i++)
        if (matches(glob, type_label(g->log, g->present.items[i])))
            ok = intmap_put(b, &types, g->present.items[i], 1);
    for (uint32_t link = 1; ok && link < g->chains.links.count; link++)
        if (links[link].last.objects && intmap_get(&types, links[link].type))
            ok = vector_push(b, &chosen, link);
    vector_sort(&chosen, compare_links, (void *)g);

    table_title(h->table, "What holds %s in heap shot %u, of %s", glob, g->last_number,
                format_bytes(g->last.bytes).text);
    size_t shown = table_limit(h->table, types.count, limit);
    for (size_t first = 0, end = 0; shown-- && first < chosen.count; first = end) {
        while (end < chosen.count &&
               links[chosen.items[end]].type == links[chosen.items[first]].type)
            end++;
        add_type(h, &chosen.items[first], end - first, limit);
    }
    bool has_none = ok && !types.count;
    intmap_clear(b, &types);
    vector_clear(b, &chosen);
    if (has_none)
        return mprof_fail(error, MPROF_ERROR_NO_DATA,
                          "heap shot %u has no object of a type that matches \"%s\"; a pattern "
                          "covers the whole name, so try * at its ends",
                          g->last_number, glob);
    return MPROF_OK;
}
