#include "tools/terminal/shorten.h"

#include "tools/terminal/terminal.h"

#define CUT_MARK ".."

/* Each repeats for as long as it matches and the text is too wide. */
static const struct {
    const char *pattern, *replacement;
} steps[] = {
    {"(:[^ ]++) \\([^()]{3,}+\\)", "\\1 (" CUT_MARK ")"},
    {"\\(wrapper [a-z-]++\\) ", ""},
    /* Not the brackets of a compiler's name, such as Type:<Main>m__0. */
    {"(?<=\\w)<(?!\\.\\.>)((?:[^<>]++|<(?1)>)*+)>", "<" CUT_MARK ">"},
    {"(?<![\\w.:/`])\\w++\\.(?=\\w)", ""},
    {" \\((?:\\.\\.)?\\)", ""},
};

static GRegex *
step_pattern(size_t step)
{
    static GRegex *compiled[G_N_ELEMENTS(steps)];
    if (!compiled[step])
        compiled[step] = g_regex_new(steps[step].pattern, 0, 0, NULL);
    return compiled[step];
}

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
    g_autofree char *name = g_strdup(escaped);
    for (size_t step = 0; step < G_N_ELEMENTS(steps); step++) {
        for (int round = 0; round < MOST_ROUNDS && display_width(name) > width; round++) {
            char *shorter =
                g_regex_replace(step_pattern(step), name, -1, 0, steps[step].replacement, 0, NULL);
            bool changed = shorter && !g_str_equal(shorter, name);
            g_free(changed ? name : shorter);
            if (!changed)
                break;
            name = shorter;
        }
    }
    return display_width(name) > width ? keep_ending(name, width) : g_steal_pointer(&name);
}
