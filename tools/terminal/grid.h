/* Aligned columns. On a terminal they are made to fit; elsewhere nothing is cut. */
#ifndef TOOLS_TERMINAL_GRID_H
#define TOOLS_TERMINAL_GRID_H

#include "tools/terminal/terminal.h"

typedef enum {
    GRID_NUMBER, /* to the right; the last ones are left out where names need the room */
    GRID_RANKED, /* a number that is never left out, as otherwise the first is not */
    GRID_NAME    /* to the left, and shortened */
} grid_alignment;

typedef struct grid grid;

grid *grid_new(void);
void grid_free(grid *g);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(grid, grid_free)

/* All columns come first, then the cells, row by row. Text is copied and escaped. */
void grid_column(grid *g, const char *title, grid_alignment alignment);
void grid_cell(grid *g, const char *content);
/* The lead, such as an indent or a label, is never shortened. */
void grid_styled_cell(grid *g, style look, const char *lead, const char *content);
/* For the last column: it is wrapped instead of shortened. */
void grid_sentence_cell(grid *g, style look, const char *lead, const char *content);
void grid_print(grid *g);
/* For rows whose number the log decides. Each is added twice, to be measured and to be printed,
 * and none is kept. */
void grid_print_rows(grid *g, size_t count, void (*add_row)(grid *g, size_t row, const void *user),
                     const void *user);

#endif
