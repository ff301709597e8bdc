#include "formats/common/table_json.h"

#include "lib/support/json.h"

#include <glib.h>

const char *
column_type_name(uint32_t type)
{
    static const char *const names[] = {"text", "count", "bytes", "time", "share"};
    return type < G_N_ELEMENTS(names) ? names[type] : "count";
}

static void
write_cell(json *j, const mprof_column *column, const mprof_cell *cell)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    if (!cell->known || column->type == MPROF_COLUMN_TEXT) {
        json_text(j, column->key, cell->known ? cell->text : NULL);
    } else if (column->type == MPROF_COLUMN_SHARE) {
        json_key(j, column->key);
        text_string(j->out,
                    g_ascii_formatd(digits, sizeof digits, "%.6f", (double)cell->number / 1e6));
    } else {
        json_signed(j, column->key, cell->number);
    }
}

/* A flat list with depths: parsers refuse nesting as deep as a call tree can be. */
static void
write_rows(json *j, const mprof_table *table)
{
    json_open(j, "rows", '[');
    for (size_t r = 0; r < table->row_count; r++) {
        const mprof_row *row = &table->rows[r];
        json_open(j, NULL, '{');
        json_text(j, "kind", row->kind);
        json_count(j, "depth", row->depth);
        for (size_t i = 0; i < table->column_count; i++)
            write_cell(j, &table->columns[i], &row->cells[i]);
        json_close(j, '}');
    }
    json_close(j, ']');
}

void
write_table_json(text *out, const mprof_table *table)
{
    json j = {.out = out, .lined_depth = 2};
    json_open(&j, NULL, '{');
    json_text(&j, "title", table->title);
    json_open(&j, "columns", '[');
    for (size_t i = 0; i < table->column_count; i++) {
        json_open(&j, NULL, '{');
        json_text(&j, "key", table->columns[i].key);
        json_text(&j, "title", table->columns[i].title);
        json_text(&j, "type", column_type_name(table->columns[i].type));
        json_bool(&j, "change", table->columns[i].flags & MPROF_COLUMN_CHANGE);
        json_bool(&j, "detail", table->columns[i].flags & MPROF_COLUMN_DETAIL);
        json_close(&j, '}');
    }
    json_close(&j, ']');
    write_rows(&j, table);
    json_count(&j, "rows_left_out", table->rows_left_out);
    json_bool(&j, "over_threshold", table->over_threshold);
    json_open(&j, "notes", '[');
    for (size_t i = 0; i < table->note_count; i++)
        json_text(&j, NULL, table->notes[i]);
    json_close(&j, ']');
    json_close(&j, '}');
}
