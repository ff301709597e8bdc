#include "tools/terminal/grid.h"

#include "lib/support/escape.h"
#include "tools/terminal/shorten.h"

enum { GAP = 2, READABLE_NAME_WIDTH = 32, LEAST_NAME_WIDTH = 6 };

typedef struct {
    size_t width;
    bool is_name, left_out;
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
    guint ranked;       /* the number that is never left out, or G_MAXUINT for the first */
    GHashTable *fitted; /* each shortened text, to the whole one that it stands for */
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
    g->ranked = G_MAXUINT;
    g->fitted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_array_set_clear_func(g->cells, clear_cell);
    return g;
}

void
grid_free(grid *g)
{
    g_array_unref(g->columns);
    g_array_unref(g->cells);
    g_hash_table_unref(g->fitted);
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
    if (alignment == GRID_RANKED)
        g->ranked = g->columns->len;
    g_array_append_vals(g->columns, &(column){.is_name = alignment == GRID_NAME}, 1);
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
            width += (width ? GAP : 0) + (c->is_name ? MIN(c->width, cap) : c->width);
    }
    return width;
}

static void
fit(grid *g, size_t width)
{
    guint names = 0, first_number = g->columns->len;
    for (guint i = g->columns->len; i--;) {
        if (column_at(g, i)->is_name)
            names++;
        else
            first_number = i;
    }
    size_t readable = READABLE_NAME_WIDTH / MAX(names, 1U);
    guint kept = g->ranked == G_MAXUINT ? first_number : g->ranked;
    for (guint i = g->columns->len; i-- && width_with_cap(g, readable) > width;)
        column_at(g, i)->left_out = !column_at(g, i)->is_name && i != kept;
    size_t cap = MAX(width, LEAST_NAME_WIDTH);
    while (cap > LEAST_NAME_WIDTH && width_with_cap(g, cap) > width)
        cap--;
    for (guint i = 0; i < g->columns->len; i++)
        if (column_at(g, i)->is_name)
            column_at(g, i)->width = MIN(column_at(g, i)->width, cap);
}

static char *
shortened(const cell *c, size_t width)
{
    g_autofree char *content = shorten(c->content, width - MIN(display_width(c->lead), width));
    g_autofree char *joined = g_strconcat(c->lead, content, NULL);
    return shorten(joined, width);
}

/* Texts that shortening would make alike are numbered. Release it with g_free(). */
static char *
fitted_content(const grid *g, const cell *c, size_t width)
{
    enum { MOST_ALIKE = 99 };
    if (display_width(c->lead) + display_width(c->content) <= width)
        return g_strconcat(c->lead, c->content, NULL);
    char *fitted = shortened(c, width);
    for (unsigned number = 2; number <= MOST_ALIKE; number++) {
        const char *whole = g_hash_table_lookup(g->fitted, fitted);
        if (!whole)
            g_hash_table_insert(g->fitted, g_strdup(fitted), g_strdup(c->content));
        if (!whole || g_str_equal(whole, c->content) || width <= LEAST_NAME_WIDTH)
            break;
        g_autofree char *mark = g_strdup_printf(" #%u", number);
        g_autofree char *start = shortened(c, width - strlen(mark));
        g_free(fitted);
        fitted = g_strconcat(start, mark, NULL);
    }
    return fitted;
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
        g_autofree char *content = fitted_content(g, &cells[i], c->width);
        size_t padding = c->width - display_width(content);
        blanks += !c->is_name ? padding : 0;
        if (*content) {
            for (; blanks; blanks--)
                text_char(output(), ' ');
            output_styled(cells[i].look, content);
        }
        blanks += GAP + (c->is_name ? padding : 0);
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
