#include "lib/input/damage.h"

#include "lib/support/units.h"

#include <glib.h>

void
damage_note(damage_record *record, damage_kind kind, uint64_t offset, uint64_t bytes,
            const char *cause_format, ...)
{
    damage_entry *entry = &record->entries[kind];
    entry->bytes += bytes;
    if (entry->count++)
        return;
    va_list arguments;
    va_start(arguments, cause_format);
    g_vsnprintf(entry->cause, sizeof entry->cause, cause_format, arguments);
    va_end(arguments);
    entry->offset = offset;
}

const char *
damage_kind_name(damage_kind kind)
{
    static const char *const names[DAMAGE_KIND_COUNT] = {
        "cut",       "gzip",          "unreadable",          "oversized_buffer",
        "bad_event", "missing_names", "unfinished_heapshot", "time_step"};
    return names[kind];
}

char *
damage_describe(const damage_entry *entry)
{
    GString *line = g_string_new(NULL);
    g_string_printf(line, "at byte %s, %s", format_count(entry->offset).text, entry->cause);
    if (entry->count > 1)
        g_string_append_printf(line, "; %s such cases in all", format_count(entry->count).text);
    if (entry->bytes)
        g_string_append_printf(line, "; %s byte%s lost", format_count(entry->bytes).text,
                               entry->bytes == 1 ? "" : "s");
    return g_string_free(line, FALSE);
}

const damage_entry *
damage_first(const damage_record *record)
{
    const damage_entry *first = NULL;
    for (size_t kind = 0; kind < DAMAGE_KIND_COUNT; kind++) {
        const damage_entry *entry = &record->entries[kind];
        /* A name's first use can lie before the loss that took the name. */
        bool may_be_effect = kind == DAMAGE_MISSING_NAMES;
        if (entry->count && (!first || (entry->offset < first->offset && !may_be_effect)))
            first = entry;
    }
    return first;
}
