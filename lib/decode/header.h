/* The header of a file. */
#ifndef DECODE_HEADER_H
#define DECODE_HEADER_H

#include "lib/decode/layout.h"
#include "lib/input/window.h"

#include <mprof/log.h>

/* Fills in the summary's first fields, and leaves the window at the first buffer. */
bool header_read(window *w, bool force, mprof_summary *summary, layout *result);
/* Frees the strings that header_read() put in the summary. */
void header_clear(mprof_summary *summary);

#endif
