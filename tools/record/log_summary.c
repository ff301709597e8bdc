#include "tools/record/log_summary.h"

#include "lib/support/units.h"
#include "tools/input.h"

#include <sys/stat.h>

typedef struct {
    const char *path;
    uint64_t events, calls, samples, allocations, collections, heapshots;
    bool fills_report;
} contents;

static void
add_count(GString *list, uint64_t count, const char *noun)
{
    if (count)
        g_string_append_printf(list, "%s%s %s%s", list->len ? ", " : "", format_count(count).text,
                               noun, plural(count));
}

static uint64_t
heapshots_before_shutdown(const mprof_summary *summary)
{
    uint64_t count = 0;
    for (size_t i = 0; i < summary->heapshot_count; i++)
        count += !summary->heapshots[i].at_shutdown;
    return count;
}

static contents
describe(const recording *r, const char *path)
{
    struct stat status;
    g_auto(input) in = {0};
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        input_open(&in, r->args, path, NULL) != STATUS_DONE || input_run(&in) != STATUS_DONE)
        return (contents){0};
    const mprof_summary *s = input_summary(&in);
    contents log = {path,
                    s->events,
                    s->calls,
                    s->samples,
                    s->allocations,
                    s->minor_collections + s->major_collections,
                    heapshots_before_shutdown(s),
                    !mprof_registry_find(r->args->registry, "html")->lacks(s)};
    g_autoptr(GString) list = g_string_new(NULL);
    add_count(list, log.calls, "call");
    add_count(list, log.samples, "sample");
    add_count(list, log.allocations, "allocation");
    add_count(list, log.collections, "collection");
    add_count(list, log.heapshots, "heap shot");
    add_count(list, s->exceptions_thrown, "exception");
    add_count(list, s->lock_contentions, "lock wait");
    note("recorded %s (%s): %s.", path, format_bytes((uint64_t)status.st_size).text,
         list->len ? list->str : "nothing to profile");
    return log;
}

static void
explain_gaps(const recording *r, const contents *log)
{
    if (!log->samples &&
        (profiler_option(r->options, "sample") || profiler_option(r->options, "sample-real")))
        note("the program ran too briefly for a sample: record --for calls");
    if (log->heapshots < 2 && profiler_option(r->options, "heapshot"))
        note("finding leaks takes two heap shots: %s",
             r->forces_collections ? "run the program for longer, or have it call GC.Collect() "
                                     "between rounds of work"
                                   : "--for leaks alone forces them");
}

void
summarize_logs(const recording *r, const GPtrArray *paths)
{
    contents most = {0};
    for (guint i = 0; i < paths->len && !has_option(r->args, "quiet"); i++) {
        contents log = describe(r, paths->pdata[i]);
        if (log.events > most.events)
            most = log;
    }
    if (!most.path)
        return;
    explain_gaps(r, &most);
    const struct {
        bool works;
        const char *words;
    } next[] = {
        {most.calls, "top"},
        {most.samples, "top --by samples"},
        {most.allocations, "top --by alloc"},
        {most.calls, "slowest"},
        {most.collections > most.heapshots + 2, "gc"}, /* up to two are at exit */
        {most.heapshots >= 2, "leaks"},
        {most.fills_report, "convert -f html"},
    };
    bool first = true;
    for (size_t i = 0; i < G_N_ELEMENTS(next); i++) {
        if (!next[i].works)
            continue;
        if (first)
            note("next:");
        first = false;
        note_command(next[i].words, most.path);
    }
}
