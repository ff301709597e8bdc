#include "formats/html/names.h"
#include "lib/support/names.h"
#include "lib/view/names.h"

#include <glib.h>

enum { LONGEST_NAME = 1000, SHORTEST_CUT = 40, BYTES_FOR_NAMES = 2000000 };

typedef enum { OF_METHOD, OF_TYPE, OF_THREAD, OF_ASSEMBLY, OF_FILE, OF_TABLE } name_sort;

static uint32_t
index_of(page_names *names, name_sort sort, uint32_t id, page_name name)
{
    uint64_t key = intmap_pair(sort, id);
    uint32_t index = intmap_get(&names->index_of, key);
    if (index || !name.text || !vector_push(names->memory, &names->list, name))
        return index;
    index = (uint32_t)names->list.count;
    names->labels.memory = names->memory;
    if (name.has_label)
        labels_add(&names->labels, name.text);
    return intmap_put(names->memory, &names->index_of, key, index) ? index : 0;
}

uint32_t
page_method_name(page_names *names, uint32_t method)
{
    uint32_t known = intmap_get(&names->index_of, intmap_pair(OF_METHOD, method));
    if (!method || known)
        return known;
    const mprof_method *m = mprof_log_method(names->log, method);
    page_name name = {.text = m->name,
                      .waits = m->flags & MPROF_METHOD_WAITS,
                      .is_own = !method_is_framework(names->log, method),
                      .has_label = true};
    if (m->assembly) {
        page_name assembly = {.text = mprof_log_assembly(names->log, m->assembly)->module};
        name.assembly = index_of(names, OF_ASSEMBLY, m->assembly, assembly);
    }
    const mprof_definition *source = mprof_log_method_definition(names->log, method);
    if (source && source->file) {
        uint32_t file = intmap_number(names->memory, &names->files, (uintptr_t)source->file);
        name.file = index_of(names, OF_FILE, file, (page_name){.text = name_of_file(source->file)});
        name.line = source->line;
    }
    return index_of(names, OF_METHOD, method, name);
}

uint32_t
page_type_name(page_names *names, uint32_t type)
{
    page_name name = {.text = mprof_log_type(names->log, type)->name, .has_label = true};
    return index_of(names, OF_TYPE, type, name);
}

uint32_t
page_thread_name(page_names *names, uint32_t thread)
{
    page_name name = {.text = mprof_log_thread(names->log, thread)->name};
    return index_of(names, OF_THREAD, thread, name);
}

static void
add_table_name(void *user, const char *logged)
{
    page_names *names = user;
    if (intmap_get(&names->index_of, intmap_pair(OF_TABLE, g_str_hash(logged))))
        return;
    const char *kept = string_pool_add(names->memory, &names->of_tables, logged, strlen(logged));
    index_of(names, OF_TABLE, g_str_hash(logged), (page_name){.text = kept, .has_label = true});
}

void
page_table_names(page_names *names, const mprof_table *table)
{
    for (size_t i = 0; i < table->row_count; i++)
        row_each_name(table, &table->rows[i], add_table_name, names);
}

/* The length to cut names at, so that together they fit their part of the page. */
static size_t
longest_affordable(const page_names *names)
{
    size_t longest = LONGEST_NAME;
    for (; longest > SHORTEST_CUT; longest -= longest / 8) {
        size_t bytes = 0;
        for (size_t i = 0; i < names->list.count; i++)
            bytes += strnlen(names->list.items[i].text, longest) * 2; /* a label is seldom longer */
        if (bytes <= BYTES_FOR_NAMES)
            break;
    }
    return longest;
}

/* Returns whether it had to be cut. */
static bool
write_cut(json *j, const char *name, size_t longest)
{
    if (strnlen(name, longest + 1) <= longest) {
        json_text(j, NULL, name);
        return false;
    }
    const char *end = g_utf8_prev_char(name + longest + 1);
    g_autofree char *cut = g_strdup_printf("%.*s\u2026", (int)(end - name), name);
    json_text(j, NULL, cut);
    return true;
}

/* The page finds a method by its name, which does not tell it apart once it is cut. */
static void
write_sources(const page_names *names, json *j, size_t longest)
{
    json_open(j, "sources", '[');
    for (size_t i = 0; i < names->list.count; i++) {
        const page_name *name = &names->list.items[i];
        if (!name->file || strlen(name->text) > longest)
            continue;
        json_open(j, NULL, '[');
        json_count(j, NULL, i + 1);
        json_count(j, NULL, name->file);
        json_count(j, NULL, name->line);
        json_close(j, ']');
    }
    json_close(j, ']');
}

void
page_names_write(const page_names *names, json *j)
{
    size_t longest = longest_affordable(names);
    bool shortened = false;
    json_open(j, "names", '[');
    for (size_t i = 0; i <= names->list.count; i++) {
        page_name name = i ? names->list.items[i - 1] : (page_name){.text = ""};
        json_open(j, NULL, '[');
        shortened |= write_cut(j, name.text, longest);
        json_count(j, NULL, name.assembly);
        json_count(j, NULL, name.waits);
        g_autofree char *label = name.has_label ? label_of_name(&names->labels, name.text) : NULL;
        if (label && strcmp(label, name.text) != 0)
            write_cut(j, label, longest);
        json_close(j, ']');
    }
    json_close(j, ']');
    json_break(j);
    write_sources(names, j, longest);
    json_open(j, "own_methods", '[');
    for (size_t i = 0; i < names->list.count; i++)
        if (names->list.items[i].is_own)
            json_count(j, NULL, i + 1);
    json_close(j, ']');
    json_bool(j, "names_shortened", shortened);
}

void
page_names_clear(page_names *names)
{
    intmap_clear(names->memory, &names->index_of);
    intmap_clear(names->memory, &names->files);
    vector_clear(names->memory, &names->list);
    labels_clear(&names->labels);
    string_pool_clear(names->memory, &names->of_tables);
}
