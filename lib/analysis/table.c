#include "lib/analysis/table.h"

#include "lib/model/log.h"
#include "lib/support/units.h"
#include "lib/support/vector.h"

#include <glib.h>
#include <string.h>

struct table {
    mprof_table result; /* first, so that a pointer to it is one to the whole */
    budget budget;
    const mprof_log *log; /* whose methods are located, or NULL */
    string_table texts;   /* owns each text once: a tree repeats its names */
    mprof_column columns[COLUMN_COUNT];
    uint8_t places[COLUMN_COUNT]; /* by column_id: its index + 1, or 0 */
    VECTOR(mprof_row) rows;
    VECTOR(mprof_cell) cells;
    VECTOR(const char *) notes;
};

table *
table_new(const budget *of_log)
{
    table *t = g_new0(table, 1);
    t->budget.limit = of_log->limit;
    t->budget.used = of_log->used;
    strings_init(&t->texts, &t->budget);
    table_column(t, COLUMN_NAME, 0);
    return t;
}

void
table_locate_methods(table *t, const mprof_log *log)
{
    t->log = log;
}

budget *
table_budget(table *t)
{
    return &t->budget;
}

void
mprof_table_free(mprof_table *table)
{
    struct table *t = (struct table *)table;
    if (!t)
        return;
    strings_clear(&t->texts);
    vector_clear(&t->budget, &t->rows);
    vector_clear(&t->budget, &t->cells);
    vector_clear(&t->budget, &t->notes);
    g_free(t);
}

mprof_table *
table_finish(table *t, mprof_status status, mprof_error *error)
{
    if (t->budget.exceeded)
        status = mprof_fail(error, MPROF_ERROR_LIMIT,
                            "the analysis needs more than %s of memory; raise max-memory",
                            format_bytes(t->budget.limit).text);
    if (status != MPROF_OK) {
        mprof_table_free(&t->result);
        return NULL;
    }
    for (size_t i = 0; i < t->rows.count; i++)
        t->rows.items[i].cells = &t->cells.items[i * t->result.column_count];
    t->result.columns = t->columns;
    t->result.rows = t->rows.items;
    t->result.row_count = t->rows.count;
    t->result.notes = t->notes.items;
    t->result.note_count = t->notes.count;
    return &t->result;
}

static const char *
keep(table *t, const char *text)
{
    return strings_intern(&t->texts, text, NULL);
}

MPROF_PRINTF(2, 0)
static const char *
keep_formatted(table *t, const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    return keep(t, text);
}

void
table_title(table *t, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    t->result.title = keep_formatted(t, format, arguments);
    va_end(arguments);
}

void
table_note(table *t, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vector_push(&t->budget, &t->notes, keep_formatted(t, format, arguments));
    va_end(arguments);
}

static void
add_column(table *t, column_id column, uint32_t flags)
{
    if (t->places[column])
        return;
    mprof_column *added = &t->columns[t->result.column_count++];
    *added = column_catalogue[column];
    added->flags |= flags;
    t->places[column] = (uint8_t)t->result.column_count;
}

void
table_column(table *t, column_id column, uint32_t flags)
{
    add_column(t, column, flags);
    if (column == COLUMN_METHOD && t->log) {
        add_column(t, COLUMN_FILE, 0);
        add_column(t, COLUMN_LINE, 0);
    }
}

void
table_columns(table *t, const column_id *columns)
{
    for (; *columns != COLUMN_NONE; columns++)
        table_column(t, *columns, 0);
}

static void
set_cell(table *t, column_id column, mprof_cell cell)
{
    if (t->places[column] && !t->budget.exceeded)
        t->cells.items[t->cells.count - t->result.column_count + t->places[column] - 1] = cell;
}

void
table_row(table *t, const char *kind, uint32_t depth, const char *name_format, ...)
{
    if (t->budget.exceeded ||
        !vector_push(&t->budget, &t->rows, (mprof_row){.kind = kind, .depth = depth}) ||
        !vector_extend(&t->budget, &t->cells, t->rows.count * t->result.column_count))
        return;
    va_list arguments;
    va_start(arguments, name_format);
    const char *name = keep_formatted(t, name_format, arguments);
    va_end(arguments);
    set_cell(t, COLUMN_NAME, (mprof_cell){.text = name, .known = true});
}

/* The assemblies are read on the log's budget, which the table's has to follow. */
static void
locate_method(table *t, const char *name)
{
    size_t before = t->log->budget.used;
    const mprof_definition *d =
        mprof_log_method_definition(t->log, strings_find(&t->log->symbols.method_names, name));
    size_t after = t->log->budget.used;
    if (t->log->budget.exceeded || !budget_charge(&t->budget, after - MIN(before, after)))
        t->budget.exceeded = true;
    if (d && d->file) {
        set_cell(t, COLUMN_FILE, (mprof_cell){.text = keep(t, d->file), .known = true});
        set_cell(t, COLUMN_LINE, (mprof_cell){.number = d->line, .known = true});
    }
}

void
table_text(table *t, column_id column, const char *text)
{
    if (!text || !t->places[column])
        return;
    set_cell(t, column, (mprof_cell){.text = keep(t, text), .known = true});
    if (column == COLUMN_METHOD && t->log)
        locate_method(t, text);
}

static int64_t
clamped(uint64_t number)
{
    return (int64_t)MIN(number, INT64_MAX);
}

void
table_number(table *t, column_id column, uint64_t number)
{
    set_cell(t, column, (mprof_cell){.number = clamped(number), .known = true});
}

void
table_change(table *t, column_id column, uint64_t before, uint64_t after)
{
    set_cell(t, column, (mprof_cell){.number = clamped(after) - clamped(before), .known = true});
}

void
table_share(table *t, column_id column, double part, uint64_t whole)
{
    if (!whole)
        return;
    double millionths = CLAMP(part * 1e6 / (double)whole, -1e18, 1e18);
    int64_t rounded = (int64_t)(millionths + (millionths < 0 ? -0.5 : 0.5));
    set_cell(t, column, (mprof_cell){.number = rounded, .known = true});
}

size_t
table_limit(table *t, size_t count, size_t limit)
{
    size_t shown = limit ? MIN(count, limit) : count;
    table_leave_out(t, count - shown);
    return shown;
}

void
table_leave_out(table *t, size_t count)
{
    t->result.rows_left_out += count;
}

void
table_pass_threshold(table *t)
{
    t->result.over_threshold = true;
}
