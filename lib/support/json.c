#include "lib/support/json.h"

void
json_start_line(const json *j, unsigned depth)
{
    text_char(j->out, '\n');
    while (depth--)
        text_string(j->out, "  ");
}

void
json_close(json *j, char bracket)
{
    if (j->has_members && j->depth <= j->lined_depth)
        json_start_line(j, j->depth - 1);
    text_char(j->out, bracket);
    j->has_members = --j->depth > 0;
    if (!j->depth && !j->compact)
        text_char(j->out, '\n');
}

void
json_signed(json *j, const char *key, int64_t value)
{
    json_key(j, key);
    text_signed(j->out, value);
}

void
json_bool(json *j, const char *key, bool value)
{
    json_raw(j, key, value ? "true" : "false");
}
