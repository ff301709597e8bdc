/* Prints an analysis's table for people. */
#ifndef TOOLS_TERMINAL_TABLE_PRINT_H
#define TOOLS_TERMINAL_TABLE_PRINT_H

#include <mprof/analysis.h>

void print_table_text(const mprof_table *table);

#endif
