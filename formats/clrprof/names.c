#include "formats/clrprof/names.h"

#include <glib.h>

typedef enum { TYPE_NAME, HOLDER_NAME, FUNCTION_NAME, SIGNATURE } name_kind;

static void
write_escape(text *out, gunichar c)
{
    if (c <= 0xffff) {
        text_printf(out, "\\u%04x", c);
        return;
    }
    c -= 0x10000;
    text_printf(out, "\\u%04x\\u%04x", 0xd800 + (c >> 10), 0xdc00 + (c & 0x3ff));
}

/* An open '<' makes the viewer read on, past the end of the line, for its '>'. */
static bool
closes_every_bracket(const char *name)
{
    size_t open = 0;
    for (; *name; name++) {
        if (*name == '<')
            open++;
        else if (*name == '>' && open)
            open--;
    }
    return open == 0;
}

static void
write_name(text *out, const char *name, name_kind kind)
{
    bool balanced = closes_every_bracket(name);
    for (const char *at = name; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (c == ' ' && kind != TYPE_NAME) {
            if (at == name || at[-1] != ',')
                text_char(out, '_');
        } else if (c < ' ' || c > '~' || c == '\\' || (c == '<' && !balanced) ||
                   (c == ')' && kind == SIGNATURE) ||
                   ((c == '+' || c == '`') && kind == HOLDER_NAME) ||
                   (c == ' ' && (at == name || !at[1]))) {
            if (kind == HOLDER_NAME)
                text_char(out, '_');
            else
                write_escape(out, c);
        } else {
            text_char(out, (char)c);
        }
    }
}

void
write_type_name(text *out, const char *name)
{
    write_name(out, *name ? name : "<empty name>", TYPE_NAME);
}

void
write_holder_name(text *out, const char *name)
{
    write_name(out, *name ? name : "<empty name>", HOLDER_NAME);
}

void
write_function_name(text *out, const mprof_method *method)
{
    if (*method->wrapper) {
        text_string(out, "(wrapper_");
        write_name(out, method->wrapper, FUNCTION_NAME);
        text_char(out, ')');
    }
    if (*method->type_name) {
        write_name(out, method->type_name, FUNCTION_NAME);
        text_string(out, "::");
    }
    write_name(out, *method->member ? method->member : "<empty name>", FUNCTION_NAME);
    text_string(out, " (");
    write_name(out, method->parameters, SIGNATURE);
    text_char(out, ')');
}

void
write_plain_word(text *out, const char *name)
{
    for (const char *at = *name ? name : "unknown"; *at; at = g_utf8_next_char(at))
        text_char(out, (char)(g_ascii_isgraph(*at) && *at != '<' ? *at : '_'));
}
