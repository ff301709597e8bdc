#include "lib/support/json.h"
#include "tools/commands/info.h"

static void
print_recording(json *j, const mprof_summary *summary)
{
    g_autofree char *profiler =
        g_strdup_printf("%u.%u", summary->profiler_major, summary->profiler_minor);
    json_count(j, "data_version", summary->data_version);
    json_text(j, "profiler_version", profiler);
    json_count(j, "pointer_size", summary->pointer_size);
    json_text(j, "architecture", summary->architecture);
    json_text(j, "system", summary->system);
    json_text(j, "options", summary->options);
    json_count(j, "process_id", summary->process_id);
    json_count(j, "start_unix_ms", summary->start_unix_ms);
    json_signed(j, "first_time_ns", summary->first_time);
    json_signed(j, "last_time_ns", summary->last_time);
    json_count(j, "bytes", summary->bytes);
    json_count(j, "buffers", summary->buffers);
}

static void
print_state(json *j, const mprof_summary *summary)
{
    json_bool(j, "complete", summary->complete);
    if (summary->clean_shutdown < 0)
        json_text(j, "clean_shutdown", NULL);
    else
        json_bool(j, "clean_shutdown", summary->clean_shutdown);
    json_open(j, "damage", '[');
    for (size_t i = 0; i < summary->damage_count; i++) {
        const mprof_damage *damage = &summary->damage[i];
        json_open(j, NULL, '{');
        json_text(j, "kind", damage->kind);
        json_text(j, "cause", damage->cause);
        json_count(j, "offset", damage->offset);
        json_count(j, "bytes", damage->bytes);
        json_count(j, "count", damage->count);
        json_close(j, '}');
    }
    json_close(j, ']');
}

static void
print_totals(json *j, const mprof_summary *summary)
{
    json_count(j, "events", summary->events);
    json_count(j, "calls", summary->calls);
    json_count(j, "allocations", summary->allocations);
    json_count(j, "allocated_bytes", summary->allocated_bytes);
    json_count(j, "minor_collections", summary->minor_collections);
    json_count(j, "major_collections", summary->major_collections);
    json_count(j, "moves", summary->moves);
    json_count(j, "samples", summary->samples);
    json_count(j, "exceptions_thrown", summary->exceptions_thrown);
    json_count(j, "lock_contentions", summary->lock_contentions);
    json_open(j, "heapshots", '[');
    for (size_t i = 0; i < summary->heapshot_count; i++) {
        json_open(j, NULL, '{');
        json_signed(j, "time_ns", summary->heapshots[i].time);
        json_count(j, "objects", summary->heapshots[i].objects);
        json_count(j, "bytes", summary->heapshots[i].bytes);
        json_count(j, "references", summary->heapshots[i].references);
        json_bool(j, "at_shutdown", summary->heapshots[i].at_shutdown);
        json_close(j, '}');
    }
    json_close(j, ']');
}

static void
print_threads(json *j, const input *in)
{
    g_autoptr(GPtrArray) threads = threads_by_number(in);
    json_count(j, "threads", threads->len);
    json_open(j, "thread_list", '[');
    for (guint i = 0; i < threads->len; i++) {
        const mprof_thread *thread = threads->pdata[i];
        json_open(j, NULL, '{');
        json_count(j, "number", thread->number);
        json_text(j, "name", thread->name);
        json_signed(j, "first_time_ns", thread->first_time);
        json_signed(j, "last_time_ns", thread->last_time);
        json_bool(j, "of_profiler", thread->of_profiler);
        json_close(j, '}');
    }
    json_close(j, ']');
}

static void
print_kinds(json *j, const mprof_summary *summary)
{
    json_open(j, "event_kinds", '{');
    for (unsigned kind = 0; kind < summary->kind_count; kind++) {
        if (!summary->kinds[kind].events)
            continue;
        json_open(j, mprof_event_kind_name(kind), '{');
        json_count(j, "events", summary->kinds[kind].events);
        json_count(j, "bytes", summary->kinds[kind].bytes);
        json_close(j, '}');
    }
    json_close(j, '}');
}

static void
print_formats(json *j, const input *in)
{
    json_open(j, "formats", '{');
    for (size_t i = 0; mprof_registry_get(in->args->registry, i); i++) {
        const mprof_emitter *format = mprof_registry_get(in->args->registry, i);
        json_open(j, format->name, '{');
        json_bool(j, "fills", !format_lacks(in, format));
        json_text(j, "record_with", format_lacks(in, format));
        json_text(j, "also_needs", format_also_needs(in, format));
        json_close(j, '}');
    }
    json_close(j, '}');
}

void
print_info_json(const input *in)
{
    json j = {.out = output(), .lined_depth = 2};
    json_open(&j, NULL, '{');
    print_recording(&j, input_summary(in));
    print_state(&j, input_summary(in));
    print_totals(&j, input_summary(in));
    print_threads(&j, in);
    print_kinds(&j, input_summary(in));
    print_formats(&j, in);
    json_close(&j, '}');
}
