#include "tools/json.h"

#include "lib/support/escape.h"
#include "tools/terminal.h"

static void
start_line(unsigned depth)
{
    text_char(output(), '\n');
    while (depth--)
        text_string(output(), "  ");
}

void
json_key(json *j, const char *key)
{
    if (j->has_members)
        text_char(output(), ',');
    if (j->depth && j->depth <= j->lined_depth)
        start_line(j->depth);
    else if (j->has_members)
        text_char(output(), ' ');
    j->has_members = true;
    if (key) {
        text_json_string(output(), key);
        text_string(output(), ": ");
    }
}

void
json_open(json *j, const char *key, char bracket)
{
    json_key(j, key);
    text_char(output(), bracket);
    j->depth++;
    j->has_members = false;
}

void
json_close(json *j, char bracket)
{
    if (j->has_members && j->depth <= j->lined_depth)
        start_line(j->depth - 1);
    text_char(output(), bracket);
    j->has_members = --j->depth > 0;
    if (!j->depth)
        text_char(output(), '\n');
}

void
json_text(json *j, const char *key, const char *value)
{
    json_key(j, key);
    text_json_string(output(), value);
}

void
json_count(json *j, const char *key, uint64_t value)
{
    json_key(j, key);
    text_decimal(output(), value);
}

void
json_signed(json *j, const char *key, int64_t value)
{
    json_key(j, key);
    text_signed(output(), value);
}

void
json_bool(json *j, const char *key, bool value)
{
    json_key(j, key);
    text_string(output(), value ? "true" : "false");
}
