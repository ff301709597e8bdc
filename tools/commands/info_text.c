#include "lib/support/presets.h"
#include "lib/support/units.h"
#include "tools/commands/info.h"
#include "tools/help.h"
#include "tools/terminal/grid.h"

enum { VALUE_COLUMN = 16, MOST_ROWS_ON_A_TERMINAL = 30 };

G_GNUC_PRINTF(2, 3)
static void
print_fact(const char *label, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *value = g_strdup_vprintf(format, values);
    va_end(values);
    text_printf(output(), "  %-*s", VALUE_COLUMN - 2, label);
    output_wrapped(STYLE_PLAIN, value, VALUE_COLUMN, output_width());
}

/* Events can precede the log's beginning by a few milliseconds. */
static short_text
format_moment(int64_t ns)
{
    return format_time((uint64_t)MAX(ns, 0));
}

static void
print_recording(const mprof_summary *summary)
{
    g_autoptr(GDateTime) start =
        g_date_time_new_from_unix_utc((gint64)(summary->start_unix_ms / 1000));
    g_autofree char *date = start ? g_date_time_format(start, "%F %T UTC") : NULL;
    output_wrapped(STYLE_BOLD, "Recording", 0, 0);
    print_fact("Options", "%s", summary->options ? summary->options : "not in the log");
    print_fact("Started", "%s, process %u", date ? date : "at an unknown time",
               summary->process_id);
    print_fact("Length", "%s", format_moment(summary->last_time).text);
    print_fact("Profiler", "%u.%u, data version %u, %u-bit", summary->profiler_major,
               summary->profiler_minor, summary->data_version, summary->pointer_size * 8);
    if (summary->architecture && summary->system)
        print_fact("System", "%s on %s", summary->system, summary->architecture);
    print_fact("Size", "%s%s, %s events in %s buffers", format_bytes(summary->bytes).text,
               summary->compressed ? " uncompressed" : "", format_count(summary->events).text,
               format_count(summary->buffers).text);
}

static void
print_state(const mprof_summary *summary)
{
    const char *shutdown = summary->clean_shutdown > 0    ? "clean shutdown"
                           : summary->clean_shutdown == 0 ? "no clean shutdown"
                                                          : "shutdown unknown";
    print_fact("State", "%s, %s", summary->damage_count ? "damaged" : "complete", shutdown);
    for (size_t i = 0; i < summary->damage_count; i++) {
        const mprof_damage *damage = &summary->damage[i];
        print_fact("Damage", "%s (%s case%s, first at byte %s, %s lost): %s", damage->kind,
                   format_count(damage->count).text, plural(damage->count),
                   format_count(damage->offset).text, format_bytes(damage->bytes).text,
                   damage->cause);
    }
}

static void
print_total(const char *label, uint64_t count, const char *detail, const char *option)
{
    if (count)
        print_fact(label, "%s%s", format_count(count).text, detail);
    else
        print_fact(label, "none (they are recorded with %s)", option);
}

static void
print_totals(const mprof_summary *summary)
{
    g_autofree char *bytes = g_strdup_printf(" (%s)", format_bytes(summary->allocated_bytes).text);
    g_autofree char *collections =
        g_strdup_printf(" (%s major), %s moves", format_count(summary->major_collections).text,
                        format_count(summary->moves).text);
    print_heading("Contents");
    print_total("Calls", summary->calls, "", "calls");
    print_total("Samples", summary->samples, "", "sample");
    print_total("Allocations", summary->allocations, bytes, "alloc");
    print_total("Collections", summary->minor_collections + summary->major_collections, collections,
                "alloc or gc");
    print_total("Heap shots", summary->heapshot_count, "", "heapshot");
    print_total("Exceptions", summary->exceptions_thrown, "", "exception");
    print_total("Lock waits", summary->lock_contentions, "", "monitor");
}

static size_t
rows_to_show(size_t count)
{
    return output_width() ? MIN(count, MOST_ROWS_ON_A_TERMINAL) : count;
}

static void
print_list(grid *g, size_t count, void (*add_row)(grid *, size_t, const void *), const void *items)
{
    if (!count)
        return;
    text_char(output(), '\n');
    grid_print_rows(g, rows_to_show(count), add_row, items);
    if (count > rows_to_show(count))
        text_printf(output(), "and %s more, which --json lists\n",
                    format_count(count - rows_to_show(count)).text);
}

static void
add_heapshot(grid *g, size_t index, const void *shots)
{
    const mprof_heapshot_totals *shot = (const mprof_heapshot_totals *)shots + index;
    g_autofree char *number =
        g_strconcat(shot->at_shutdown ? "(at shutdown) " : "", format_count(index + 1).text, NULL);
    grid_cell(g, number);
    grid_cell(g, format_moment(shot->time).text);
    grid_cell(g, format_count(shot->objects).text);
    grid_cell(g, format_bytes(shot->bytes).text);
}

static void
print_heapshots(const mprof_summary *summary)
{
    g_autoptr(grid) g = grid_new();
    grid_column(g, "Heap shot", GRID_NUMBER);
    grid_column(g, "At", GRID_NUMBER);
    grid_column(g, "Objects", GRID_NUMBER);
    grid_column(g, "Size", GRID_NUMBER);
    print_list(g, summary->heapshot_count, add_heapshot, summary->heapshots);
}

static void
add_thread(grid *g, size_t index, const void *threads)
{
    const mprof_thread *thread = ((void *const *)threads)[index];
    g_autofree char *number = g_strdup_printf("%u", thread->number);
    grid_cell(g, number);
    grid_cell(g, format_moment(thread->first_time).text);
    grid_cell(g, format_moment(thread->last_time).text);
    grid_styled_cell(g, thread->of_profiler ? STYLE_FAINT : STYLE_PLAIN, "",
                     thread->name ? thread->name : "");
}

static void
print_threads(const input *in)
{
    g_autoptr(GPtrArray) threads = threads_by_number(in);
    g_autoptr(grid) g = grid_new();
    grid_column(g, "Thread", GRID_NUMBER);
    grid_column(g, "From", GRID_NUMBER);
    grid_column(g, "To", GRID_NUMBER);
    grid_column(g, "Name", GRID_NAME);
    print_list(g, threads->len, add_thread, threads->pdata);
}

static void
print_kinds(const mprof_summary *summary)
{
    g_autoptr(grid) g = grid_new();
    grid_column(g, "Event kind", GRID_NAME);
    grid_column(g, "Events", GRID_NUMBER);
    grid_column(g, "Size", GRID_NUMBER);
    for (unsigned kind = 0; kind < summary->kind_count; kind++) {
        if (!summary->kinds[kind].events)
            continue;
        grid_cell(g, mprof_event_kind_name(kind));
        grid_cell(g, format_count(summary->kinds[kind].events).text);
        grid_cell(g, format_bytes(summary->kinds[kind].bytes).text);
    }
    if (summary->events) {
        text_char(output(), '\n');
        grid_print(g);
    }
}

static void
print_formats(const input *in)
{
    g_autoptr(GString) filled = g_string_new(NULL);
    print_heading("Formats");
    for (size_t i = 0; mprof_registry_get(in->args->registry, i); i++) {
        const mprof_emitter *format = mprof_registry_get(in->args->registry, i);
        if (format_lacks(in, format))
            print_fact("Cannot fill", "%s (%s%s)", format->name,
                       input_summary(in)->damage_count ? "needs an undamaged log of " : "",
                       how_to_record(format_lacks(in, format)).command);
        else if (format_also_needs(in, format))
            print_fact("May fill", "%s (needs %s)", format->name, format_also_needs(in, format));
        else
            g_string_append_printf(filled, "%s%s", filled->len ? ", " : "", format->name);
    }
    print_fact("Can fill", "%s", filled->len ? filled->str : "none");
}

static void
print_advice(const mprof_summary *summary)
{
    if (summary->calls || summary->samples || summary->allocations || summary->heapshot_count ||
        summary->lock_contentions)
        return;
    print_heading("This log holds nothing to profile");
    text_string(output(),
                "  It has no calls, samples, allocations or heap shots. Mono records them\n"
                "  only when asked. Record again with:\n"
                "    " PROGRAM " record -- app.exe\n"
                "  For a host such as Godot or Xamarin, see record --print.\n");
}

void
print_info_text(const input *in)
{
    const mprof_summary *summary = input_summary(in);
    print_recording(summary);
    print_state(summary);
    print_kinds(summary);
    print_threads(in);
    print_heapshots(summary);
    print_totals(summary);
    print_formats(in);
    print_advice(summary);
}
