#include "tools/option_groups.h"

static const mprof_option json_options[] = {
    {"json", NULL, "Print JSON, with the keys that the man page lists."},
    {NULL, NULL, NULL},
};

static const mprof_option plugin_options[] = {
    {"plugin", "FILE", "Load one more format from this shared object. May repeat."},
    {NULL, NULL, NULL},
};

static const mprof_option general_options[] = {
    {"quiet", NULL, "No warnings, notes or progress bar. Errors and damage are still reported."},
    {"help", NULL, "Show this help."},
    {NULL, NULL, NULL},
};

const mprof_option filter_options[] = {
    {"thread", "THREAD", "Only this thread, by number or name; * and ? work. May repeat."},
    {"from", "TIME", "Only what follows this time, such as 1.5s or 200ms."},
    {"to", "TIME", "Only what precedes this time. Calls are clipped to the window."},
    {"mine", NULL, "Keep only the program's own frames. The framework's cost goes to them."},
    {"include", "GLOB", "Keep only frames whose method or assembly matches. May repeat."},
    {"exclude", "GLOB", "Hide such frames. Their cost goes to the caller. May repeat."},
    {"max-depth", "N", "Hide frames deeper than N."},
    {"raw-time", NULL, "Keep the log's own times, with the profiler's cost in them."},
    {NULL, NULL, NULL},
};

const mprof_option frame_options[] = {
    {"all-frames", NULL, "Keep the runtime's allocator and runtime-invoke wrappers."},
    {NULL, NULL, NULL},
};

const mprof_option reader_options[] = {
    {"strict", NULL, "Fail at any damage, instead of reading around it."},
    {"force", NULL, "Try the newest known layout on a newer data version."},
    {"jobs", "N", "Threads to use. The default is up to 4. The output is the same."},
    {"max-memory", "SIZE",
     "Fail rather than use more memory, such as 512M. The default is " DEFAULT_MAX_MEMORY_TEXT "."},
    {"assemblies", "DIR",
     "Seek assemblies here too, for field names and source lines. May repeat."},
    {"no-assemblies", NULL, "Open no assembly: show no field names or source lines."},
    {NULL, NULL, NULL},
};

static bool
is_listed(const GArray *list, const char *key)
{
    for (guint i = 0; i < list->len; i++)
        if (g_str_equal(g_array_index(list, listed_option, i).option.key, key))
            return true;
    return false;
}

static void
add_group(GArray *list, const char *group, const mprof_option *options)
{
    for (; options && options->key; options++)
        if (!is_listed(list, options->key))
            g_array_append_vals(list, &(listed_option){*options, group}, 1);
}

GArray *
list_options(const command *c, const mprof_registry *registry)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(listed_option));
    add_group(list, "Options", c->options);
    add_group(list, "Options", c->takes & TAKES_JSON ? json_options : NULL);
    add_group(list, "Options", c->takes & TAKES_PLUGINS ? plugin_options : NULL);
    add_group(list, "Options", general_options);
    add_group(list, "Filters", c->takes & TAKES_FILTERS ? filter_options : NULL);
    add_group(list, "Filters", c->takes & TAKES_FILTERS ? frame_options : NULL);
    add_group(list, "Reading", c->takes & TAKES_READER_OPTIONS ? reader_options : NULL);
    for (size_t i = 0; (c->takes & TAKES_FORMAT_OPTIONS) && mprof_registry_get(registry, i); i++)
        add_group(list, FORMAT_GROUP, mprof_registry_get(registry, i)->options);
    return list;
}

const mprof_option *
find_option(const mprof_option *declared, const char *key)
{
    for (; declared && declared->key; declared++)
        if (g_str_equal(declared->key, key))
            return declared;
    return NULL;
}

char
option_letter(const char *key)
{
    static const char *const with_letters[] = {"format", "output", "quiet", "help", NULL};
    return (char)(g_strv_contains(with_letters, key) ? key[0] : 0);
}
