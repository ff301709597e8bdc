/* The library's analyses, each as its table or else as the reason why there is none. */
#include "formats/common/table_json.h"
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

void
report_analyses(report *r)
{
    json_open(&r->json, "analyses", '{');
    for (size_t i = 0; i < G_N_ELEMENTS(wanted); i++) {
        mprof_error error;
        mprof_table *table =
            mprof_analyse(r->profile, wanted[i].analysis, wanted[i].options, &error);
        json_break(&r->json);
        json_key(&r->json, wanted[i].key);
        if (table)
            write_table_json(&r->out, table);
        else if (error.status != MPROF_ERROR_LIMIT)
            text_json_string(&r->out, error.message);
        else
            r->memory->exceeded = true;
        mprof_table_free(table);
    }
    json_close(&r->json, '}');
    json_break(&r->json);
}
