#include "lib/support/presets.h"

#include <glib.h>

/* Of two that give the same events, the first is advised. */
const preset presets[] = {
    {"memory", "alloc,monitor,exception"},
    {"cpu", "sample,gc"},
    {"calls", "calls,monitor,exception,gc"},
    {"leaks", "alloc,heapshot,gchandle"},
    {"all", "calls,alloc,heapshot,monitor,exception"},
    {NULL, NULL},
};

/* Appends the options that a preset lacks to rest, each after a comma. */
static size_t
count_lacking(const preset *p, const char *options, GString *rest)
{
    g_auto(GStrv) wanted = g_strsplit(options, ",", -1), given = g_strsplit(p->options, ",", -1);
    size_t count = 0;
    for (char **option = wanted; *option; option++) {
        if (!g_strv_contains((const char *const *)given, *option)) {
            g_string_append_printf(rest, ",%s", *option);
            count++;
        }
    }
    return count;
}

advice_text
how_to_record(const char *options)
{
    advice_text advice = {"", ""};
    size_t fewest = G_MAXSIZE;
    for (const preset *p = presets; p->name; p++) {
        g_autoptr(GString) rest = g_string_new(NULL);
        size_t lacking = count_lacking(p, options, rest);
        if (lacking < fewest)
            g_snprintf(advice.command, sizeof advice.command, "record --for %s%s%s", p->name,
                       lacking ? " --options " : "", lacking ? rest->str + 1 : "");
        fewest = MIN(fewest, lacking);
    }
    g_snprintf(advice.text, sizeof advice.text, "mlpd2clrprof %s (profiler options: %s)",
               advice.command, options);
    return advice;
}
