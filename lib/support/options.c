#include "lib/support/options.h"

#include <glib.h>
#include <string.h>

const char *
option_value(const char *option, const char *key)
{
    if (!g_str_has_prefix(option, key))
        return NULL;
    const char *rest = option + strlen(key);
    if (*rest == '=')
        return rest + 1;
    return *rest ? NULL : "yes";
}

const char *
options_get(const char *const *options, const char *key)
{
    const char *last = NULL;
    for (; options && *options; options++) {
        const char *value = option_value(*options, key);
        if (value)
            last = value;
    }
    return last;
}

bool
options_switch(const char *const *options, const char *key, bool *on)
{
    const char *value = options_get(options, key);
    if (!value)
        return true;
    *on = g_strv_contains((const char *const[]){"yes", "true", "1", NULL}, value);
    return *on || g_strv_contains((const char *const[]){"no", "false", "0", NULL}, value);
}

const char *
options_unknown(const char *const *options, const char *const *keys)
{
    for (; options && *options; options++) {
        const char *const *key = keys;
        while (*key && !option_value(*options, *key))
            key++;
        if (!*key)
            return *options;
    }
    return NULL;
}

/* As in Mono, a comma in quotes or after a backslash is part of a value. */
char *
recorded_option(const char *recorded_with, const char *key)
{
    if (!recorded_with)
        return NULL;
    size_t prefix = strcspn(recorded_with, ":,=");
    const char *at = recorded_with + (recorded_with[prefix] == ':' ? prefix + 1 : 0);
    g_autoptr(GString) option = g_string_new(NULL);
    char *last = NULL;
    for (bool quoted = false; *at; at += *at == ',') {
        for (g_string_truncate(option, 0); *at && (quoted || *at != ','); at++) {
            if (*at == '"' || *at == '\'')
                quoted = !quoted;
            else
                g_string_append_c(option, *at == '\\' && at[1] ? *++at : *at);
        }
        const char *value = option_value(option->str, key);
        if (value) {
            g_free(last);
            last = g_strdup(value);
        }
    }
    return last;
}

bool
was_recorded_with(const char *recorded_with, const char *key)
{
    g_autofree char *value = recorded_option(recorded_with, key);
    return value != NULL;
}
