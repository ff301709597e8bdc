#include "tools/record/log_name.h"

#include <glib.h>

/* Replaces one placeholder, and leaves the others as they are. */
static char *
expand(const char *name, char letter, const char *value, const char *percent)
{
    GString *expanded = g_string_new(NULL);
    for (const char *at = name; *at; at++) {
        if (at[0] == '%' && (at[1] == letter || at[1] == '%'))
            g_string_append(expanded, *++at == letter ? value : percent);
        else
            g_string_append_c(expanded, *at);
    }
    return g_string_free(expanded, FALSE);
}

char *
name_with_time(const char *pattern)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *stamp = g_date_time_format(now, "%Y%m%d%H%M%S");
    return expand(pattern, 't', stamp, "%%");
}

char *
name_with_process(const char *pattern, const char *process)
{
    return expand(pattern, 'p', process, "%");
}

char *
name_with_suffix(const char *name, const char *suffix)
{
    size_t stem = strlen(name) - (g_str_has_suffix(name, ".gz") ? strlen(".gz") : 0);
    const char *dot = g_strrstr_len(name, (gssize)stem, ".");
    if (dot && dot != name && dot[-1] != '/' && !strchr(dot, '/'))
        stem = (size_t)(dot - name);
    return g_strdup_printf("%.*s-%s%s", (int)stem, name, suffix, name + stem);
}
