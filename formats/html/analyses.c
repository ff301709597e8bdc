/* The library's analyses, each as its table or else as the reason why there is none. */
#include "formats/html/report.h"
#include "lib/support/escape.h"

#include <glib.h>
#include <mprof/analysis.h>

static const struct {
    const char *key, *analysis;
    const char *options[3];
} wanted[] = {
    {"self", "top", {"by=self", "limit=10"}},
    {"samples", "top", {"by=samples", "limit=10"}},
    {"alloc", "top", {"by=alloc", "limit=10"}},
    {"exceptions", "top", {"by=exceptions", "limit=200"}},
    {"locks", "top", {"by=locks", "limit=200"}},
    {"leaks", "leaks", {"limit=30"}},
};

static void
write_columns(report *r, const mprof_table *table)
{
    static const char *const types[] = {"text", "count", "bytes", "time", "share"};
    text_string(&r->out, ",\"columns\":[");
    for (size_t i = 0; i < table->column_count; i++) {
        const mprof_column *column = &table->columns[i];
        write_comma(r, i);
        text_printf(&r->out, "{\"key\":\"%s\",\"type\":\"%s\",\"flags\":%u,\"title\":", column->key,
                    types[column->type], column->flags);
        text_json_string(&r->out, column->title);
        text_char(&r->out, '}');
    }
    text_char(&r->out, ']');
}

static void
write_row(report *r, const mprof_table *table, const mprof_row *row)
{
    text_printf(&r->out, "{\"kind\":\"%s\",\"depth\":%u", row->kind, row->depth);
    for (size_t i = 0; i < table->column_count; i++) {
        if (!row->cells[i].known)
            continue;
        text_printf(&r->out, ",\"%s\":", table->columns[i].key);
        if (table->columns[i].type == MPROF_COLUMN_TEXT)
            text_json_string(&r->out, row->cells[i].text);
        else
            text_signed(&r->out, row->cells[i].number);
    }
    text_char(&r->out, '}');
}

static void
write_table(report *r, const mprof_table *table)
{
    text_string(&r->out, "{\"title\":");
    text_json_string(&r->out, table->title);
    write_member(r, "rows_left_out", table->rows_left_out);
    write_columns(r, table);
    text_string(&r->out, ",\"rows\":[");
    for (size_t i = 0; i < table->row_count; i++) {
        write_comma(r, i);
        write_row(r, table, &table->rows[i]);
    }
    text_string(&r->out, "],\"notes\":[");
    for (size_t i = 0; i < table->note_count; i++) {
        write_comma(r, i);
        text_json_string(&r->out, table->notes[i]);
    }
    text_string(&r->out, "]}");
}

void
report_analyses(report *r)
{
    text_string(&r->out, "\"analyses\":{");
    for (size_t i = 0; i < G_N_ELEMENTS(wanted); i++) {
        mprof_error error;
        mprof_table *table =
            mprof_analyse(r->profile, wanted[i].analysis, wanted[i].options, &error);
        write_comma(r, i);
        text_printf(&r->out, "\n\"%s\":", wanted[i].key);
        if (table)
            write_table(r, table);
        else if (error.status != MPROF_ERROR_LIMIT)
            text_json_string(&r->out, error.message);
        else
            r->memory.exceeded = true;
        mprof_table_free(table);
    }
    text_string(&r->out, "},\n");
}
