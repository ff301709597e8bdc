/* Names, spelled so that both CLRProfiler and PerfView read them whole. */
#ifndef FORMATS_CLRPROF_NAMES_H
#define FORMATS_CLRPROF_NAMES_H

#include "lib/support/text.h"

#include <mprof/log.h>

void write_type_name(text *out, const char *name);
/* With "_" for a blank, for what PerfView rewrites in a "t" line but not in an "s" line, and for
 * what needs an escape: CLRProfiler throws at a backslash after an "m" line's path. */
void write_holder_name(text *out, const char *name);
/* "Demo.Box`1<int>::Put (int,string)", with no other blank. */
void write_function_name(text *out, const mprof_method *method);
/* For the lines that know no escapes: printable ASCII without blanks. */
void write_plain_word(text *out, const char *name);

#endif
