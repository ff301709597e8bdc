#include "lib/support/escape.h"

#include <glib.h>
#include <stdbool.h>

enum { PLAIN_RUN = 256 };

/* Whether a character can end a line, drive a terminal or reorder what is shown. */
static bool
is_active(gunichar c)
{
    return c < 0x20 || (c >= 0x7f && c < 0xa0) || (c >= 0x2028 && c <= 0x202e) ||
           (c >= 0x2066 && c <= 0x2069);
}

char *
escape_line(const char *string)
{
    g_autofree char *valid = g_utf8_make_valid(string, -1);
    GString *line = g_string_sized_new(strlen(valid));
    for (const char *at = valid, *plain; *at; at = g_utf8_next_char(at)) {
        for (plain = at; *at >= ' ' && *at <= '~'; at++)
            continue;
        g_string_append_len(line, plain, at - plain);
        if (!*at)
            break;
        gunichar c = g_utf8_get_char(at);
        if (is_active(c))
            g_string_append_printf(line, c < 0x100 ? "\\x%02x" : "\\u%04x", c);
        else
            g_string_append_unichar(line, c);
    }
    return g_string_free(line, FALSE);
}

void
text_json_string(text *t, const char *string)
{
    if (!string) {
        text_string(t, "null");
        return;
    }
    /* Most strings are short and plain. */
    char *out = text_room(t, PLAIN_RUN + 2), *end = out + PLAIN_RUN;
    *out++ = '"';
    while (out < end && *string >= ' ' && *string <= '~' && *string != '"' && *string != '\\' &&
           *string != '<')
        *out++ = *string++;
    *out = '"';
    text_advance(t, out + !*string);
    if (!*string)
        return;
    g_autofree char *repaired =
        g_utf8_validate(string, -1, NULL) ? NULL : g_utf8_make_valid(string, -1);
    for (const char *at = repaired ? repaired : string; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        bool opens_markup = c == '<' && (at[1] == '/' || at[1] == '!');
        if (c == '"' || c == '\\')
            text_char(t, '\\');
        if (is_active(c) || opens_markup)
            text_printf(t, "\\u%04x", c);
        else
            text_bytes(t, at, (size_t)(g_utf8_next_char(at) - at));
    }
    text_char(t, '"');
}
