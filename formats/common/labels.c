#include "formats/common/labels.h"

#include "lib/support/names.h"

enum { SHARED = 1 };

/* The columns that hold logged names, one on a line, in the order in which sentences have them. */
static const char *const NAME_KEYS[] = {"catcher", "thrower", "method", "type", "stack", "path"};

static uint64_t
hash_of(const char *text, uint64_t seed)
{
    uint64_t hash = 0xcbf29ce484222325U + seed;
    for (; *text; text++)
        hash = (hash ^ (uint8_t)*text) * 0x100000001b3U;
    return hash;
}

static uint64_t
spell(const char *logged, name_detail detail, GString *out)
{
    name_spell(logged, detail, g_string_truncate(out, 0));
    return hash_of(out->str, detail);
}

void
labels_add(labels *l, const char *logged)
{
    g_autoptr(GString) spelled = g_string_new(NULL);
    uint32_t own = (uint32_t)(hash_of(logged, 0) >> 16) | 2;
    for (name_detail detail = NAME_SHORT; detail < NAME_AS_LOGGED; detail++) {
        uint64_t key = spell(logged, detail, spelled);
        uint32_t owner = intmap_get(&l->owners, key);
        if (owner == own)
            return;
        intmap_put(l->memory, &l->owners, key, owner ? SHARED : own);
    }
}

void
labels_clear(labels *l)
{
    intmap_clear(l->memory, &l->owners);
}

static char *
distinct_spelling(const labels *l, const char *logged)
{
    GString *spelled = g_string_new(NULL);
    name_detail detail = NAME_SHORT;
    while (intmap_get(&l->owners, spell(logged, detail, spelled)) == SHARED &&
           detail < NAME_AS_LOGGED)
        detail++;
    return g_string_free(spelled, FALSE);
}

char *
label_of_name(const labels *l, const char *logged)
{
    g_autofree char *spelled = distinct_spelling(l, logged);
    return g_strconcat(spelled, name_is_value_type(logged) ? " (boxed)" : "", NULL);
}

const char *
row_text(const mprof_table *table, const mprof_row *row, const char *key)
{
    for (size_t i = 0; i < table->column_count; i++)
        if (row->cells[i].known && table->columns[i].type == MPROF_COLUMN_TEXT &&
            strcmp(table->columns[i].key, key) == 0)
            return row->cells[i].text;
    return "";
}

void
row_each_name(const mprof_table *table, const mprof_row *row,
              void (*take)(void *user, const char *logged), void *user)
{
    for (size_t i = 0; i < G_N_ELEMENTS(NAME_KEYS); i++) {
        g_auto(GStrv) names = g_strsplit(row_text(table, row, NAME_KEYS[i]), "\n", -1);
        for (char **name = names; *name; name++)
            if (**name)
                take(user, *name);
    }
}

static void
add_name(void *l, const char *logged)
{
    labels_add(l, logged);
}

void
labels_add_table(labels *l, const mprof_table *table)
{
    for (size_t i = 0; i < table->row_count; i++)
        row_each_name(table, &table->rows[i], add_name, l);
}

typedef struct {
    const labels *labels;
    GString *sentence;
    size_t first, rest; /* where its first label begins, and where its last ends */
} rewriting;

/* Where the name stands by itself, and not as part of another; or NULL. */
static const char *
find_name(const char *text, const char *name)
{
    for (const char *at = text; *name && (at = strstr(at, name)); at++) {
        const char *after = at + strlen(name);
        if ((at == text || at[-1] == ' ') && strchr(" ,:", *after))
            return at;
    }
    return NULL;
}

/* A name that does not follow the others can precede them all, as a type does its site. */
static void
replace_name(void *user, const char *logged)
{
    rewriting *r = user;
    static const name_detail forms[] = {NAME_AS_LOGGED, NAME_SHORT, NAME_OF_CLASS};
    g_autoptr(GString) found = g_string_new(NULL);
    const char *text = r->sentence->str;
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        spell(logged, forms[i], found);
        const char *later = find_name(text + r->rest, found->str);
        const char *at = later ? later : find_name(text, found->str);
        if (!at || (!later && (size_t)(at - text) + found->len > r->first))
            continue;
        g_autofree char *label = label_of_name(r->labels, logged);
        size_t place = (size_t)(at - text);
        g_string_erase(r->sentence, (gssize)place, (gssize)found->len);
        g_string_insert(r->sentence, (gssize)place, label);
        r->first = MIN(r->first, place);
        r->rest = (later ? place : r->rest - found->len) + strlen(label);
        return;
    }
}

char *
label_of_row(const labels *l, const mprof_table *table, const mprof_row *row)
{
    rewriting r = {l, g_string_new(row_text(table, row, "name")), SIZE_MAX, 0};
    row_each_name(table, row, replace_name, &r);
    return g_string_free(r.sentence, FALSE);
}
