#include "lib/analysis/leaks/causes.h"

#include "lib/analysis/sites.h"
#include "lib/support/units.h"
#include "lib/view/names.h"

#include <string.h>

#define WEAK_TABLE "System.Runtime.CompilerServices.ConditionalWeakTable<"
/* In place of a link: tables with different keys have values of this type. */
#define AMBIGUOUS UINT32_MAX

static int
compare_sites(const void *left, const void *right, void *log)
{
    const handle_site *l = left;
    const handle_site *r = right;
    if (l->link != r->link)
        return COMPARE(l->link, r->link);
    if (l->handles != r->handles)
        return COMPARE(r->handles, l->handles);
    return strcmp(method_label(log, l->method), method_label(log, r->method));
}

static bool
collect_handle_sites(causes *c, budget *b)
{
    intmap numbers = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < c->growth->handles.count; i++) {
        const handle_origin *handle = &c->growth->handles.items[i];
        uint32_t method = site_of_path(c->growth->log, handle->path);
        uint32_t number = intmap_number(b, &numbers, intmap_pair(handle->link, method));
        ok = number && vector_extend(b, &c->sites, number);
        if (ok)
            c->sites.items[number - 1] =
                (handle_site){handle->link, method, c->sites.items[number - 1].handles + 1};
    }
    intmap_clear(b, &numbers);
    vector_sort(&c->sites, compare_sites, (void *)c->growth->log);
    for (size_t i = c->sites.count; ok && i; i--)
        ok = intmap_put(b, &c->first_site, c->sites.items[i - 1].link, (uint32_t)i);
    return ok;
}

static bool
is_held_by(const growth *g, uint32_t link, mprof_root_kind kind)
{
    const chain_link *links = g->chains.links.items;
    return links[links[links[link].top].parent].kind == kind;
}

static uint64_t
name_hash(const char *name, size_t length)
{
    uint64_t hash = 0xcbf29ce484222325U;
    while (length--)
        hash = (hash ^ (uint8_t)*name++) * 0x100000001b3U;
    return hash;
}

/* The length of the first of the type arguments that begin here. */
static size_t
argument_length(const char *arguments)
{
    size_t length = 0;
    for (ptrdiff_t depth = 0; arguments[length] && (depth || arguments[length] != ','); length++)
        depth +=
            (strchr("<[", arguments[length]) != NULL) - (strchr(">]", arguments[length]) != NULL);
    return length;
}

/* By the hash of a type's name, its link with the most objects. A value often refers to its own
 * key, and that is not what holds the key. */
static bool
find_fullest_links(const growth *g, intmap *fullest, budget *b)
{
    const chain_link *links = g->chains.links.items;
    for (size_t i = 0; i < g->chains.occupied.count; i++) {
        uint32_t link = g->chains.occupied.items[i];
        const char *name = type_label(g->log, links[link].type);
        uint64_t key = name_hash(name, strlen(name));
        if (!is_held_by(g, link, MPROF_ROOT_EPHEMERON) &&
            links[link].last.objects > links[intmap_get(fullest, key)].last.objects &&
            !intmap_put(b, fullest, key, link))
            return false;
    }
    return true;
}

/* A shot lists a table's values as roots, and does not link them to their keys. The table's type
 * arguments do, unless the keys can be anything. */
static bool
collect_keys(causes *c, budget *b)
{
    const growth *g = c->growth;
    intmap fullest = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < g->present.count; i++) {
        const char *name = type_label(g->log, g->present.items[i]);
        if (!g_str_has_prefix(name, WEAK_TABLE) || !g_str_has_suffix(name, ">"))
            continue;
        const char *key = name + strlen(WEAK_TABLE);
        size_t length = argument_length(key);
        if (!key[length])
            continue;
        ok = fullest.count || find_fullest_links(g, &fullest, b);
        uint64_t value = name_hash(key + length + 1, strlen(key + length) - 2);
        uint32_t link = intmap_get(&fullest, name_hash(key, length));
        if (!link || intmap_get(&c->keys, value) || g_str_has_prefix(key, "System.Object,"))
            link = AMBIGUOUS;
        ok = ok && intmap_put(b, &c->keys, value, link);
    }
    intmap_clear(b, &fullest);
    return ok;
}

bool
causes_collect(causes *c, const growth *g, table *t)
{
    *c = (causes){.growth = g, .table = t};
    return collect_handle_sites(c, table_budget(t)) && collect_keys(c, table_budget(t));
}

void
causes_clear(causes *c)
{
    if (!c->table)
        return;
    budget *b = table_budget(c->table);
    vector_clear(b, &c->sites);
    intmap_clear(b, &c->first_site);
    intmap_clear(b, &c->keys);
}

void
causes_add_handle_sites(const causes *c, uint32_t link, size_t most)
{
    if (!is_held_by(c->growth, link, MPROF_ROOT_GC_HANDLE))
        return;
    const mprof_log *log = c->growth->log;
    const mprof_summary *summary = mprof_log_summary(log);
    if (!summary->allocations || !summary->kinds[MPROF_EVENT_HANDLE_CREATED].events)
        table_row(c->table, "handle_made_at", 2,
                  "to see where the handles were made, record with alloc,gchandle");
    size_t first = intmap_get(&c->first_site, link);
    for (size_t i = first; first && i <= c->sites.count && i - first < most; i++) {
        const handle_site *site = &c->sites.items[i - 1];
        if (site->link != link)
            break;
        g_autoptr(GString) text = g_string_new(NULL);
        append_short_method(text, "made at ", log, site->method);
        table_row(c->table, "handle_made_at", 2, "%s open handle%s %s",
                  format_count(site->handles).text, site->handles == 1 ? "" : "s", text->str);
        table_text(c->table, COLUMN_METHOD, known_method_name(log, site->method));
        table_number(c->table, COLUMN_HANDLES, site->handles);
    }
}

uint32_t
causes_link_of_keys(const causes *c, uint32_t link)
{
    if (!is_held_by(c->growth, link, MPROF_ROOT_EPHEMERON))
        return 0;
    const char *name = type_label(c->growth->log, c->growth->chains.links.items[link].type);
    uint32_t keys = intmap_get(&c->keys, name_hash(name, strlen(name)));
    return keys == AMBIGUOUS ? 0 : keys;
}
