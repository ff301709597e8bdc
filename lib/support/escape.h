/* Keeps text from a log or a user inert in what we write. */
#ifndef SUPPORT_ESCAPE_H
#define SUPPORT_ESCAPE_H

#include "lib/support/text.h"

/* For a terminal or a line of a text format: valid UTF-8, with control characters, line
 * separators and direction overrides spelled as \x1b or \u202e. Release it with g_free(). */
char *escape_line(const char *string);

/* A quoted JSON string, or null for NULL. It is also safe inside an HTML script element. */
void text_json_string(text *t, const char *string);

#endif
