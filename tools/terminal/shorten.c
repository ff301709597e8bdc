#include "tools/terminal/shorten.h"

#include "lib/support/names.h"
#include "tools/terminal/terminal.h"

#define CUT_MARK ".."

static char *
keep_ending(const char *name, size_t width)
{
    size_t room = width > strlen(CUT_MARK) ? width - strlen(CUT_MARK) : 0;
    const char *start = name + strlen(name);
    while (start > name && display_width(g_utf8_prev_char(start)) <= room)
        start = g_utf8_prev_char(start);
    return g_strconcat(CUT_MARK, start, NULL);
}

char *
shorten(const char *escaped, size_t width)
{
    enum { MOST_ROUNDS = 32 };
    g_autoptr(GString) name = g_string_new(escaped);
    for (int round = 0; round < MOST_ROUNDS && display_width(name->str) > width; round++)
        if (!name_abridge(name))
            break;
    if (display_width(name->str) <= width)
        return g_strdup(name->str);
    /* Remarks in brackets give way before the name does. */
    g_autoptr(GRegex) remark = g_regex_new(" \\(([^()]{9})[^()]{3,}\\)", 0, 0, NULL);
    g_autofree char *brief =
        g_regex_replace(remark, name->str, -1, 0, " (\\1" CUT_MARK ")", 0, NULL);
    return display_width(brief) > width ? keep_ending(brief, width) : g_steal_pointer(&brief);
}
