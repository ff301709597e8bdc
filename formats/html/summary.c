/* What was recorded, and what was lost. */
#include "formats/html/report.h"

#include <glib.h>

/* The one executable among the assemblies, or NULL. A host such as Godot has none. */
static const char *
find_program(const mprof_log *log)
{
    const char *program = NULL;
    for (uint32_t id = mprof_log_summary(log)->assemblies; id; id--) {
        const char *module = mprof_log_assembly(log, id)->module;
        if (!module || !g_str_has_suffix(module, ".exe"))
            continue;
        if (program && strcmp(program, module) != 0)
            return NULL;
        program = module;
    }
    return program;
}

static void
write_damage(report *r, const mprof_summary *summary)
{
    json_open(&r->json, "damage", '[');
    for (size_t i = 0; i < summary->damage_count; i++) {
        json_open(&r->json, NULL, '{');
        json_count(&r->json, "count", summary->damage[i].count);
        json_count(&r->json, "bytes", summary->damage[i].bytes);
        json_text(&r->json, "cause", summary->damage[i].cause);
        json_close(&r->json, '}');
    }
    json_close(&r->json, ']');
}

/* A report gets passed on, and the log's output is a path or a command of its maker's. */
static void
write_options(report *r, const char *options)
{
    static const char output[] = "\\boutput=(?:\"[^\"]*\"|[^,])*";
    g_auto(GStrv) kept = g_regex_split_simple(output, options ? options : "", G_REGEX_RAW, 0);
    g_autofree char *shown = g_strjoinv("output=...", kept);
    json_text(&r->json, "options", options ? shown : NULL);
}

void
report_summary(report *r)
{
    const mprof_summary *s = mprof_log_summary(r->profile->log);
    json_open(&r->json, "summary", '{');
    json_signed(&r->json, "first_time", s->first_time);
    json_signed(&r->json, "last_time", s->last_time);
    json_bool(&r->json, "was_killed", s->clean_shutdown == 0);
    json_text(&r->json, "reader_version", mprof_version());
    json_text(&r->json, "program", find_program(r->profile->log));
    write_options(r, s->options);
    json_text(&r->json, "architecture", s->architecture);
    json_text(&r->json, "system", s->system);
    json_count(&r->json, "data_version", s->data_version);
    json_count(&r->json, "pointer_size", s->pointer_size);
    json_count(&r->json, "start_unix_ms", s->start_unix_ms);
    json_count(&r->json, "bytes", s->bytes);
    json_count(&r->json, "events", s->events);
    json_count(&r->json, "threads", s->threads);
    json_count(&r->json, "calls", s->calls);
    json_count(&r->json, "samples", s->samples);
    json_count(&r->json, "allocations", s->allocations);
    json_count(&r->json, "allocated_bytes", s->allocated_bytes);
    json_count(&r->json, "collections", s->minor_collections + s->major_collections);
    json_count(&r->json, "heapshots", s->heapshot_count);
    json_count(&r->json, "exceptions_thrown", s->exceptions_thrown);
    json_count(&r->json, "lock_contentions", s->lock_contentions);
    write_damage(r, s);
    json_close(&r->json, '}');
    json_open(&r->json, "filters", '[');
    for (const char *const *filter = r->profile->filters; filter && *filter; filter++)
        json_text(&r->json, NULL, *filter);
    json_close(&r->json, ']');
    json_break(&r->json);
}
