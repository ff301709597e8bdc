#include "lib/support/units.h"
#include "tools/terminal/grid.h"
#include "tools/terminal/table_print.h"

/* Deeper rows show their depth as a number instead, so that the name keeps its room. */
enum { DEEPEST_INDENT = 12 };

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

static void
add_name(grid *g, const mprof_row *row, const char *name, bool has_children)
{
    /* The other kinds of row are sentences, of which no part can be spared. */
    static const char *const named_kinds[] = {"method",   "caller",   "type", "suspect",
                                              "retainer", "levelled", NULL};
    g_autofree char *lead = row->depth > DEEPEST_INDENT
                                ? g_strdup_printf("%*s[%u] ", 2 * DEEPEST_INDENT, "", row->depth)
                                : g_strnfill(2 * (size_t)row->depth, ' ');
    style look = !row->depth && has_children ? STYLE_BOLD : STYLE_PLAIN;
    if (g_strv_contains(named_kinds, row->kind))
        grid_styled_cell(g, look, lead, name);
    else
        grid_sentence_cell(g, look, lead, name);
}

static void
add_row(grid *g, size_t index, const void *user)
{
    const mprof_table *table = user;
    const mprof_row *row = &table->rows[index];
    for (int names = 0; names <= 1; names++) {
        for (size_t i = 0; i < table->column_count; i++) {
            if (!is_shown(&table->columns[i], names))
                continue;
            if (!row->cells[i].known)
                grid_cell(g, "");
            else if (!names)
                add_number(g, &table->columns[i], row->cells[i].number);
            else
                add_name(g, row, row->cells[i].text, index + 1 < table->row_count && row[1].depth);
        }
    }
}

static void
print_rows(const mprof_table *table)
{
    g_autoptr(grid) g = grid_new();
    for (int names = 0; names <= 1; names++)
        for (size_t i = 0; i < table->column_count; i++)
            if (is_shown(&table->columns[i], names))
                grid_column(g, table->columns[i].title, names ? GRID_NAME : GRID_NUMBER);
    grid_print_rows(g, table->row_count, add_row, table);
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
