/* What was recorded, and what was lost. */
#include "formats/html/report.h"
#include "lib/support/escape.h"

#include <glib.h>
#include <inttypes.h>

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
write_text_member(report *r, const char *key, const char *value)
{
    text_printf(&r->out, ",\"%s\":", key);
    text_json_string(&r->out, value);
}

static void
write_damage(report *r, const mprof_summary *summary)
{
    text_string(&r->out, ",\"damage\":[");
    for (size_t i = 0; i < summary->damage_count; i++) {
        write_comma(r, i);
        text_printf(&r->out, "{\"count\":%" PRIu64, summary->damage[i].count);
        write_member(r, "bytes", summary->damage[i].bytes);
        write_text_member(r, "cause", summary->damage[i].cause);
        text_char(&r->out, '}');
    }
    text_char(&r->out, ']');
}

void
report_summary(report *r)
{
    const mprof_summary *s = mprof_log_summary(r->profile->log);
    text_printf(&r->out, "\"summary\":{\"first_time\":%" PRId64 ",\"last_time\":%" PRId64,
                s->first_time, s->last_time);
    text_printf(&r->out, ",\"was_killed\":%s", s->clean_shutdown == 0 ? "true" : "false");
    write_text_member(r, "reader_version", mprof_version());
    write_text_member(r, "program", find_program(r->profile->log));
    write_text_member(r, "options", s->options);
    write_text_member(r, "architecture", s->architecture);
    write_text_member(r, "system", s->system);
    write_member(r, "data_version", s->data_version);
    write_member(r, "pointer_size", s->pointer_size);
    write_member(r, "start_unix_ms", s->start_unix_ms);
    write_member(r, "bytes", s->bytes);
    write_member(r, "events", s->events);
    write_member(r, "threads", s->threads);
    write_member(r, "calls", s->calls);
    write_member(r, "samples", s->samples);
    write_member(r, "allocations", s->allocations);
    write_member(r, "allocated_bytes", s->allocated_bytes);
    write_member(r, "collections", s->minor_collections + s->major_collections);
    write_member(r, "heapshots", s->heapshot_count);
    write_member(r, "exceptions_thrown", s->exceptions_thrown);
    write_member(r, "lock_contentions", s->lock_contentions);
    write_damage(r, s);
    text_string(&r->out, "},\n");
}
