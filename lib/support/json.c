#include "lib/support/json.h"

#include "lib/support/escape.h"

static void
start_line(const json *j, unsigned depth)
{
    text_char(j->out, '\n');
    while (depth--)
        text_string(j->out, "  ");
}

void
json_key(json *j, const char *key)
{
    if (j->has_members)
        text_char(j->out, ',');
    if (j->depth && j->depth <= j->lined_depth)
        start_line(j, j->depth);
    else if (j->has_members)
        text_char(j->out, ' ');
    j->has_members = true;
    if (key) {
        text_json_string(j->out, key);
        text_string(j->out, ": ");
    }
}

void
json_open(json *j, const char *key, char bracket)
{
    json_key(j, key);
    text_char(j->out, bracket);
    j->depth++;
    j->has_members = false;
}

void
json_close(json *j, char bracket)
{
    if (j->has_members && j->depth <= j->lined_depth)
        start_line(j, j->depth - 1);
    text_char(j->out, bracket);
    j->has_members = --j->depth > 0;
    if (!j->depth)
        text_char(j->out, '\n');
}

void
json_text(json *j, const char *key, const char *value)
{
    json_key(j, key);
    text_json_string(j->out, value);
}

void
json_count(json *j, const char *key, uint64_t value)
{
    json_key(j, key);
    text_decimal(j->out, value);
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
    json_key(j, key);
    text_string(j->out, value ? "true" : "false");
}
