/* An analysis's table as JSON, for the html format and for the command's --json. */
#ifndef FORMATS_COMMON_TABLE_JSON_H
#define FORMATS_COMMON_TABLE_JSON_H

#include "lib/support/text.h"

#include <mprof/analysis.h>

/* "text", "count", "bytes", "time" or "share". */
const char *column_type_name(uint32_t type);
void write_table_json(text *out, const mprof_table *table);

#endif
