#include "formats/common/frames.h"

#include "lib/support/escape.h"

#include <glib.h>
#include <mprof/budget.h>

bool
frame_table_init(frame_table *table, const mprof_log *log, name_escaper escape)
{
    const mprof_summary *summary = mprof_log_summary(log);
    *table = (frame_table){log, mprof_log_budget(log), escape,
                           .first_thread = (size_t)summary->methods + 1};
    size_t most = table->first_thread + summary->threads + 1;
    table->known = budget_alloc(table->memory, most, sizeof(frame *));
    table->frames = budget_alloc(table->memory, most, sizeof(frame));
    return table->known && table->frames;
}

void
frame_table_clear(frame_table *table)
{
    string_pool_clear(table->memory, &table->names);
    budget_free(table->memory, table->known);
    budget_free(table->memory, table->frames);
    *table = (frame_table){0};
}

static frame *
add_frame(frame_table *table, const char *name, const char *module)
{
    frame *f = &table->frames[table->count];
    f->number = table->count++;
    f->name =
        string_pool_take(table->memory, &table->names, table->escape(*name ? name : "[unnamed]"));
    f->name_length = strlen(f->name);
    f->module = module && *module
                    ? string_pool_take(table->memory, &table->names, table->escape(module))
                    : NULL;
    return f;
}

const frame *
frame_of_method(frame_table *table, uint32_t method)
{
    frame **known = &table->known[method];
    if (!*known) {
        const mprof_method *m = mprof_log_method(table->log, method);
        *known =
            add_frame(table, method ? m->name : "[no stack]",
                      m->assembly ? mprof_log_assembly(table->log, m->assembly)->module : NULL);
        (*known)->method = method;
    }
    return *known;
}

const frame *
frame_of_path(frame_table *table, const mprof_path *path)
{
    if (path->depth)
        return frame_of_method(table, path->method);
    frame **known = &table->known[table->first_thread + path->thread];
    if (!*known) {
        g_autofree char *title = thread_title(table->log, path->thread);
        g_autofree char *name = g_strconcat("[", title, "]", NULL);
        *known = add_frame(table, name, NULL);
    }
    return *known;
}

const mprof_definition *
frame_source(const frame_table *table, const frame *f)
{
    const mprof_definition *d = mprof_log_method_definition(table->log, f->method);
    return d && d->file && *d->file ? d : NULL;
}

char *
thread_title(const mprof_log *log, uint32_t thread)
{
    const mprof_thread *t = mprof_log_thread(log, thread);
    if (!thread)
        return g_strdup("Unknown thread");
    if (!t->name || !*t->name)
        return g_strdup_printf("Thread %u", t->number);
    return g_strdup_printf("Thread %u: %s", t->number, t->name);
}

char *
escape_characters(const char *name, const char *anywhere, const char *at_start)
{
    g_autofree char *line = escape_line(name);
    GString *escaped = g_string_new(NULL);
    for (const char *at = line; *at;) {
        size_t plain = at == line && strchr(at_start, *at) ? 0 : strcspn(at, anywhere);
        g_string_append_len(escaped, at, (gssize)plain);
        at += plain;
        if (*at)
            g_string_append_printf(escaped, "\\x%02x", (unsigned)*at++);
    }
    return g_string_free(escaped, FALSE);
}

static void
drain_to_string(void *string, const void *bytes, size_t size)
{
    g_string_append_len(string, bytes, (gssize)size);
}

char *
escape_json(const char *name)
{
    GString *escaped = g_string_new(NULL);
    text out;
    text_init(&out, drain_to_string, escaped);
    text_json_string(&out, name);
    text_flush(&out);
    return g_string_free(escaped, FALSE);
}
