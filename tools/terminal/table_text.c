#include "formats/common/labels.h"
#include "lib/support/names.h"
#include "lib/support/units.h"
#include "tools/terminal/grid.h"
#include "tools/terminal/table_print.h"

/* Deeper rows show their depth as a number instead, so that the name keeps its room. */
enum { DEEPEST_INDENT = 12 };
/* In a narrower terminal, a column of source lines would take the room of the methods' names. */
enum { WIDTH_FOR_SOURCES = 100 };

/* The names come last, since they alone can be long. */
static bool
is_shown(const mprof_column *column, int among_names)
{
    return !(column->flags & MPROF_COLUMN_DETAIL) &&
           (column->type == MPROF_COLUMN_TEXT) == among_names;
}

static short_text
format_share(uint64_t millionths)
{
    short_text result;
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_snprintf(result.text, sizeof result.text, "%s%%",
               g_ascii_formatd(digits, sizeof digits, "%.1f", (double)millionths / 1e4));
    return result;
}

static void
add_number(grid *g, const mprof_column *column, int64_t number)
{
    uint64_t size = number < 0 ? 0 - (uint64_t)number : (uint64_t)number;
    short_text digits = column->type == MPROF_COLUMN_BYTES   ? format_bytes(size)
                        : column->type == MPROF_COLUMN_TIME  ? format_time(size)
                        : column->type == MPROF_COLUMN_SHARE ? format_share(size)
                                                             : format_count(size);
    if (!number)
        grid_styled_cell(g, STYLE_FAINT, "", "0");
    else if (number > 0 && (column->flags & MPROF_COLUMN_CHANGE))
        grid_styled_cell(g, STYLE_RED, "+", digits.text);
    else
        grid_styled_cell(g, STYLE_PLAIN, number < 0 ? "-" : "", digits.text);
}

/* Of a sentence, no part can be spared. */
static bool
is_sentence(const mprof_row *row)
{
    static const char *const named_kinds[] = {"method",   "caller",   "type", "suspect",
                                              "retainer", "levelled", NULL};
    return !g_strv_contains(named_kinds, row->kind);
}

/* "Cart.cs:12" for g_free(), or NULL. The file's path may be one of Windows. */
static char *
source_of(const mprof_table *table, const mprof_row *row)
{
    const char *file = NULL;
    int64_t line = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        if (row->cells[i].known && g_str_equal(table->columns[i].key, "file"))
            file = row->cells[i].text;
        else if (g_str_equal(table->columns[i].key, "line"))
            line = row->cells[i].number;
    }
    return file ? g_strdup_printf("%s:%" G_GINT64_FORMAT, name_of_file(file), line) : NULL;
}

static bool
wants_source_column(const mprof_table *table)
{
    bool fits = !output_width() || output_width() >= WIDTH_FOR_SOURCES;
    for (const mprof_row *row = table->rows; fits && row < table->rows + table->row_count; row++) {
        g_autofree char *source = is_sentence(row) ? NULL : source_of(table, row);
        if (source)
            return true;
    }
    return false;
}

static void
add_name(grid *g, const mprof_row *row, const char *name, const char *source, bool has_children)
{
    g_autofree char *lead = row->depth > DEEPEST_INDENT
                                ? g_strdup_printf("%*s[%u] ", 2 * DEEPEST_INDENT, "", row->depth)
                                : g_strnfill(2 * (size_t)row->depth, ' ');
    style look = !row->depth && has_children ? STYLE_BOLD : STYLE_PLAIN;
    g_autofree char *located = source ? g_strdup_printf("%s (%s)", name, source) : NULL;
    if (is_sentence(row))
        grid_sentence_cell(g, look, lead, located ? located : name);
    else
        grid_styled_cell(g, look, lead, name);
}

typedef struct {
    const mprof_table *table;
    bool has_source_column;
    labels labels;
} view;

static void
add_row(grid *g, size_t index, const void *user)
{
    const view *v = user;
    const mprof_table *table = v->table;
    const mprof_row *row = &table->rows[index];
    g_autofree char *source = source_of(table, row), *label = label_of_row(&v->labels, table, row);
    for (int names = 0; names <= 1; names++) {
        for (size_t i = 0; i < table->column_count; i++) {
            if (!is_shown(&table->columns[i], names))
                continue;
            if (!row->cells[i].known)
                grid_cell(g, "");
            else if (!names)
                add_number(g, &table->columns[i], row->cells[i].number);
            else
                add_name(g, row, i ? row->cells[i].text : label, source,
                         index + 1 < table->row_count && row[1].depth);
        }
    }
    if (v->has_source_column)
        grid_styled_cell(g, STYLE_FAINT, "", source ? source : "");
}

/* Whether the share rises and falls with that column, which is then the one that is ranked. */
static bool
share_follows(const mprof_table *table, size_t column)
{
    size_t share = 0;
    while (share < table->column_count && !g_str_equal(table->columns[share].key, "share"))
        share++;
    if (share == table->column_count || share == column)
        return false;
    const mprof_cell *first = table->rows[0].cells;
    double scale = (double)first[share].number / (double)MAX(first[column].number, 1);
    for (const mprof_row *row = table->rows; row < table->rows + table->row_count; row++)
        if (row->cells[share].known &&
            ABS((double)row->cells[column].number * scale - (double)row->cells[share].number) > 100)
            return false;
    return true;
}

static void
print_rows(const mprof_table *table)
{
    g_autoptr(grid) g = grid_new();
    for (int names = 0; names <= 1; names++)
        for (size_t i = 0; i < table->column_count; i++)
            if (is_shown(&table->columns[i], names))
                grid_column(g, table->columns[i].title,
                            names                     ? GRID_NAME
                            : share_follows(table, i) ? GRID_RANKED
                                                      : GRID_NUMBER);
    view v = {.table = table, .has_source_column = wants_source_column(table)};
    if (v.has_source_column)
        grid_column(g, "Source", GRID_NAME);
    labels_add_table(&v.labels, table);
    grid_print_rows(g, table->row_count, add_row, &v);
    labels_clear(&v.labels);
}

void
print_table_text(const mprof_table *table)
{
    output_wrapped(STYLE_BOLD, table->title, 0, output_width());
    if (table->row_count)
        print_rows(table);
    if (table->rows_left_out) {
        g_autofree char *more =
            g_strdup_printf("%s more row%s: use --limit N or --all.",
                            format_count(table->rows_left_out).text, plural(table->rows_left_out));
        output_wrapped(STYLE_FAINT, more, 0, output_width());
    }
    for (size_t i = 0; i < table->note_count; i++)
        output_wrapped(STYLE_PLAIN, table->notes[i], 0, output_width());
}
