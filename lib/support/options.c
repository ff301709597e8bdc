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
