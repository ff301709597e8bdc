/* The library's analyses, each as its table or else as the reason why there is none. */
#include "formats/common/table_json.h"
#include "formats/html/report.h"
#include "lib/support/escape.h"
#include "lib/support/names.h"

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

/* A report is passed on, and folders tell of the machine that built the program. */
static void
drop_folders(mprof_table *table)
{
    for (size_t column = 0; table && column < table->column_count; column++) {
        for (size_t i = 0; strcmp(table->columns[column].key, "file") == 0 && i < table->row_count;
             i++) {
            mprof_cell *cell = (mprof_cell *)&table->rows[i].cells[column];
            cell->text = cell->known ? name_of_file(cell->text) : cell->text;
        }
    }
}

/* The page shows these in place of the rows' names. */
static void
write_labels(report *r, const char *key, const mprof_table *table)
{
    labels own = {.memory = r->memory};
    labels_add_table(&own, table);
    json_open(&r->json, key, '[');
    for (size_t i = 0; i < table->row_count; i++) {
        g_autofree char *label = label_of_row(&own, table, &table->rows[i]);
        json_text(&r->json, NULL, label);
    }
    json_close(&r->json, ']');
    labels_clear(&own);
    page_table_names(&r->names, table);
}

void
report_analyses(report *r)
{
    mprof_table *tables[G_N_ELEMENTS(wanted)];
    json_open(&r->json, "analyses", '{');
    for (size_t i = 0; i < G_N_ELEMENTS(wanted); i++) {
        mprof_error error;
        const mprof_table *table = tables[i] =
            mprof_analyse(r->profile, wanted[i].analysis, wanted[i].options, &error);
        drop_folders(tables[i]);
        json_break(&r->json);
        json_key(&r->json, wanted[i].key);
        if (table)
            write_table_json(&r->out, table);
        else if (error.status != MPROF_ERROR_LIMIT)
            text_json_string(&r->out, error.message);
        else
            r->memory->exceeded = true;
    }
    json_close(&r->json, '}');
    json_open(&r->json, "labels", '{');
    for (size_t i = 0; i < G_N_ELEMENTS(wanted); i++) {
        if (tables[i])
            write_labels(r, wanted[i].key, tables[i]);
        mprof_table_free(tables[i]);
    }
    json_close(&r->json, '}');
    json_break(&r->json);
}
