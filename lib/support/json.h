/* Writes JSON, and places the commas. A key is NULL inside a list. */
#ifndef SUPPORT_JSON_H
#define SUPPORT_JSON_H

#include "lib/support/text.h"

#include <stdbool.h>
#include <stdint.h>

/* Start with the first two. The members of that many outer levels get a line each. */
typedef struct {
    text *out;
    unsigned lined_depth;
    unsigned depth;
    bool has_members;
} json;

/* The bracket is '{' or '[', and its match. Closing the outermost ends the line. */
void json_open(json *j, const char *key, char bracket);
void json_close(json *j, char bracket);

/* Begins a member whose value the caller writes. */
void json_key(json *j, const char *key);
void json_text(json *j, const char *key, const char *value); /* NULL is null */
void json_count(json *j, const char *key, uint64_t value);
void json_signed(json *j, const char *key, int64_t value);
void json_bool(json *j, const char *key, bool value);

#endif
