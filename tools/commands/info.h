/* What the two forms of info share. */
#ifndef TOOLS_COMMANDS_INFO_H
#define TOOLS_COMMANDS_INFO_H

#include "tools/input.h"

void print_info_text(const input *in);
void print_info_json(const input *in);

/* An array of const mprof_thread *, by number. */
GPtrArray *threads_by_number(const input *in);
/* NULL if the log can fill the format, or else the profiler options to record with. */
const char *format_lacks(const input *in, const mprof_emitter *format);
/* For a format that the log can fill: what else it takes, which info does not seek. Or NULL. */
const char *format_also_needs(const input *in, const mprof_emitter *format);

#endif
