/* The two printers of an analysis's table. */
#ifndef TOOLS_TABLE_PRINT_H
#define TOOLS_TABLE_PRINT_H

#include <mprof/analysis.h>

void print_table_text(const mprof_table *table);
void print_table_json(const mprof_table *table);

#endif
