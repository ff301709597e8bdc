/* The library's analyses, each as its table or else as the reason why there is none. */
#include "formats/common/table_json.h"
#include "formats/html/report.h"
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
    {"gc", "gc", {"limit=5"}},
    {"slowest", "slowest", {"limit=8"}},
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
write_labels(report *r, const mprof_table *table)
{
    labels own = {.memory = r->memory};
    labels_add_table(&own, table);
    json_open(&r->json, "labels", '[');
    for (size_t i = 0; i < table->row_count; i++) {
        g_autofree char *label = label_of_row(&own, table, &table->rows[i]);
        json_text(&r->json, NULL, label);
    }
    json_close(&r->json, ']');
    labels_clear(&own);
    page_table_names(&r->names, table);
}

/* The caller frees the table, which can be NULL. */
static mprof_table *
write_analysis(report *r, const char *key, const char *analysis, const char *const *options)
{
    mprof_error error;
    mprof_table *table = mprof_analyse(r->profile, analysis, options, &error);
    drop_folders(table);
    json_break(&r->json);
    json_open(&r->json, NULL, '{');
    json_text(&r->json, "key", key);
    if (table) {
        json_key(&r->json, "table");
        write_table_json(&r->out, table);
        write_labels(r, table);
    } else {
        json_text(&r->json, "reason", error.message);
        r->memory->exceeded |= error.status == MPROF_ERROR_LIMIT;
    }
    json_close(&r->json, '}');
    return table;
}

static void
write_slowest_calls(report *r, const mprof_table *methods)
{
    for (const mprof_row *row = methods->rows; row < methods->rows + methods->row_count; row++) {
        if (row->depth)
            continue;
        g_autofree char *option = g_strconcat("method=", row_text(methods, row, "method"), NULL);
        mprof_table_free(write_analysis(r, option, "slowest", (const char *[]){option, NULL}));
    }
}

void
report_analyses(report *r)
{
    json_open(&r->json, "analyses", '[');
    for (size_t i = 0; i < G_N_ELEMENTS(wanted); i++) {
        mprof_table *table =
            write_analysis(r, wanted[i].key, wanted[i].analysis, wanted[i].options);
        if (table && table->row_count && strcmp(wanted[i].key, "slowest") == 0)
            write_slowest_calls(r, table);
        mprof_table_free(table);
    }
    json_close(&r->json, ']');
    json_break(&r->json);
}
