#include "tools/terminal/grid.h"

#include "lib/support/escape.h"
#include "tools/terminal/shorten.h"

enum { GAP = 2, READABLE_NAME_WIDTH = 32, LEAST_NAME_WIDTH = 6 };

typedef struct {
    grid_alignment alignment;
    size_t width;
    bool left_out;
} column;

typedef struct {
    char *lead, *content;
    style look;
    bool wraps;
} cell;

struct grid {
    GArray *columns;
    GArray *cells; /* the titles are the first row */
    bool measured;
};

static void
clear_cell(void *element)
{
    cell *c = element;
    g_free(c->lead);
    g_free(c->content);
}

grid *
grid_new(void)
{
    grid *g = g_new0(grid, 1);
    g->columns = g_array_new(FALSE, FALSE, sizeof(column));
    g->cells = g_array_new(FALSE, FALSE, sizeof(cell));
    g_array_set_clear_func(g->cells, clear_cell);
    return g;
}

void
grid_free(grid *g)
{
    g_array_unref(g->columns);
    g_array_unref(g->cells);
    g_free(g);
}

static column *
column_at(const grid *g, guint index)
{
    return &g_array_index(g->columns, column, index);
}

void
grid_styled_cell(grid *g, style look, const char *lead, const char *content)
{
    cell c = {escape_line(lead), escape_line(content), look, false};
    column *above = column_at(g, g->cells->len % g->columns->len);
    if (!g->measured)
        above->width = MAX(above->width, display_width(c.lead) + display_width(c.content));
    g_array_append_val(g->cells, c);
}

void
grid_sentence_cell(grid *g, style look, const char *lead, const char *content)
{
    grid_styled_cell(g, look, lead, content);
    g_array_index(g->cells, cell, g->cells->len - 1).wraps = true;
}

void
grid_cell(grid *g, const char *content)
{
    grid_styled_cell(g, STYLE_PLAIN, "", content);
}

void
grid_column(grid *g, const char *title, grid_alignment alignment)
{
    g_array_append_vals(g->columns, &(column){.alignment = alignment}, 1);
    grid_styled_cell(g, STYLE_BOLD, "", title);
}

/* The grid's width if no name were wider than the cap. */
static size_t
width_with_cap(const grid *g, size_t cap)
{
    size_t width = 0;
    for (guint i = 0; i < g->columns->len; i++) {
        const column *c = column_at(g, i);
        if (!c->left_out)
            width +=
                (width ? GAP : 0) + (c->alignment == GRID_NAME ? MIN(c->width, cap) : c->width);
    }
    return width;
}

static void
fit(grid *g, size_t width)
{
    guint names = 0, first_number = g->columns->len;
    for (guint i = g->columns->len; i--;) {
        if (column_at(g, i)->alignment == GRID_NAME)
            names++;
        else
            first_number = i;
    }
    size_t readable = READABLE_NAME_WIDTH / MAX(names, 1U);
    for (guint i = g->columns->len - 1; i > first_number && width_with_cap(g, readable) > width;
         i--)
        column_at(g, i)->left_out = column_at(g, i)->alignment == GRID_NUMBER;
    size_t cap = MAX(width, LEAST_NAME_WIDTH);
    while (cap > LEAST_NAME_WIDTH && width_with_cap(g, cap) > width)
        cap--;
    for (guint i = 0; i < g->columns->len; i++)
        if (column_at(g, i)->alignment == GRID_NAME)
            column_at(g, i)->width = MIN(column_at(g, i)->width, cap);
}

/* Release it with g_free(). */
static char *
fitted_content(const cell *c, size_t width)
{
    size_t lead_width = display_width(c->lead);
    if (lead_width + display_width(c->content) <= width)
        return g_strconcat(c->lead, c->content, NULL);
    g_autofree char *content = shorten(c->content, width - MIN(lead_width, width));
    g_autofree char *joined = g_strconcat(c->lead, content, NULL);
    return shorten(joined, width);
}

static void
print_row(const grid *g, const cell *cells)
{
    /* Blanks wait for text, so that no line ends in them. */
    size_t blanks = 0, position = 0;
    for (guint i = 0; i < g->columns->len; i++) {
        const column *c = column_at(g, i);
        if (c->left_out)
            continue;
        if (cells[i].wraps) {
            size_t indent = position + display_width(cells[i].lead);
            text_printf(output(), "%*s%s", (int)blanks, "", cells[i].lead);
            output_hanging(cells[i].look, cells[i].content, indent, indent + GAP, output_width());
            return;
        }
        position += c->width + GAP;
        g_autofree char *content = fitted_content(&cells[i], c->width);
        size_t padding = c->width - display_width(content);
        blanks += c->alignment == GRID_NUMBER ? padding : 0;
        if (*content) {
            for (; blanks; blanks--)
                text_char(output(), ' ');
            output_styled(cells[i].look, content);
        }
        blanks += GAP + (c->alignment == GRID_NAME ? padding : 0);
    }
    text_char(output(), '\n');
}

void
grid_print(grid *g)
{
    if (output_width())
        fit(g, output_width());
    for (guint i = 0; i < g->cells->len; i += g->columns->len)
        print_row(g, &g_array_index(g->cells, cell, i));
}

void
grid_print_rows(grid *g, size_t count, void (*add_row)(grid *g, size_t row, const void *user),
                const void *user)
{
    guint titles = g->columns->len;
    for (size_t row = 0; row < count; row++) {
        add_row(g, row, user);
        g_array_set_size(g->cells, titles);
    }
    grid_print(g);
    g->measured = true;
    for (size_t row = 0; row < count; row++) {
        add_row(g, row, user);
        print_row(g, &g_array_index(g->cells, cell, titles));
        g_array_set_size(g->cells, titles);
    }
}
