/* Writes JSON, and places the commas. A key is NULL inside a list. What a timeline calls for
 * each of its millions of events is inline. */
#ifndef SUPPORT_JSON_H
#define SUPPORT_JSON_H

#include "lib/support/escape.h"

#include <stdbool.h>

/* Start with the first, and at most one of the next two. */
typedef struct {
    text *out;
    unsigned lined_depth; /* the members of that many outer levels get a line each */
    bool compact;         /* no blanks, and a new line only for json_break() */
    unsigned depth;
    bool has_members, breaks;
} json;

void json_start_line(const json *j, unsigned depth);

/* Starts the next member on a new line. */
static inline void
json_break(json *j)
{
    j->breaks = true;
}

/* Begins a member whose value the caller writes. A literal key must need no escapes. */
__attribute__((always_inline)) static inline void
json_key(json *j, const char *key)
{
    if (j->has_members)
        text_char(j->out, ',');
    if (j->breaks || (j->depth && j->depth <= j->lined_depth))
        json_start_line(j, j->breaks ? 0 : j->depth);
    else if (j->has_members && !j->compact)
        text_char(j->out, ' ');
    j->has_members = true;
    j->breaks = false;
    if (!key)
        return;
    if (!__builtin_constant_p(*key)) {
        text_json_string(j->out, key);
        text_string(j->out, j->compact ? ":" : ": ");
        return;
    }
    size_t length = strlen(key);
    char *at = text_room(j->out, length + 4);
    at[0] = '"';
    memcpy(at + 1, key, length);        /* NOLINT(bugprone-not-null-terminated-result) */
    memcpy(at + 1 + length, "\": ", 3); /* NOLINT(bugprone-not-null-terminated-result) */
    text_advance(j->out, at + length + 4 - j->compact);
}

/* The bracket is '{' or '[', and its match. Unless compact, the outermost ends the line. */
__attribute__((always_inline)) static inline void
json_open(json *j, const char *key, char bracket)
{
    json_key(j, key);
    text_char(j->out, bracket);
    j->depth++;
    j->has_members = false;
}

/* The value is JSON already. */
__attribute__((always_inline)) static inline void
json_raw(json *j, const char *key, const char *value)
{
    json_key(j, key);
    text_string(j->out, value);
}

/* NULL is null. */
__attribute__((always_inline)) static inline void
json_text(json *j, const char *key, const char *value)
{
    json_key(j, key);
    text_json_string(j->out, value);
}

__attribute__((always_inline)) static inline void
json_count(json *j, const char *key, uint64_t value)
{
    json_key(j, key);
    text_decimal(j->out, value);
}

void json_close(json *j, char bracket);
void json_signed(json *j, const char *key, int64_t value);
void json_bool(json *j, const char *key, bool value);

#endif
