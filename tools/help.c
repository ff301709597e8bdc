#include "tools/help.h"

#include "lib/support/escape.h"
#include "tools/option_groups.h"

enum { LABEL_WIDTH = 26, HELP_WIDTH = 80 };

static size_t
help_width(void)
{
    return output_width() ? MIN(output_width(), HELP_WIDTH) : HELP_WIDTH;
}

void
print_heading(const char *heading)
{
    text_char(output(), '\n');
    output_wrapped(STYLE_BOLD, heading, 0, 0);
}

void
print_help_entry(const char *label, const char *explanation)
{
    g_autofree char *escaped = escape_line(label);
    int padding = LABEL_WIDTH - 2 - (int)display_width(escaped);
    text_printf(output(), "  %s%s%*s", escaped, padding < 2 ? "\n" : "",
                padding < 2 ? LABEL_WIDTH : padding, "");
    output_wrapped(STYLE_PLAIN, explanation ? explanation : "", LABEL_WIDTH, help_width());
}

void
print_option_help(const mprof_option *option, const char *explanation)
{
    char letter = option_letter(option->key);
    const char short_form[] = {'-', letter, ',', 0};
    g_autofree char *label =
        g_strdup_printf("%3s --%s%s%s", letter ? short_form : "", option->key,
                        option->argument ? " " : "", option->argument ? option->argument : "");
    print_help_entry(label, explanation);
}

char *
formats_with_option(const mprof_registry *registry, const char *key)
{
    GString *names = g_string_new(NULL);
    for (size_t i = 0; mprof_registry_get(registry, i); i++) {
        const mprof_emitter *format = mprof_registry_get(registry, i);
        if (find_option(format->options, key))
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", format->name);
    }
    return g_string_free(names, FALSE);
}

static void
print_options(const command *c, const mprof_registry *registry)
{
    g_autoptr(GArray) list = list_options(c, registry);
    const char *group = "";
    for (guint i = 0; i < list->len; i++) {
        const listed_option *listed = &g_array_index(list, listed_option, i);
        if (!g_str_equal(listed->group, group))
            print_heading(listed->group);
        group = listed->group;
        const char *help = listed->option.help ? listed->option.help : "";
        g_autofree char *formats = formats_with_option(registry, listed->option.key);
        g_autofree char *explanation = g_str_equal(group, FORMAT_GROUP)
                                           ? g_strdup_printf("%s [%s]", help, formats)
                                           : g_strdup(help);
        print_option_help(&listed->option, explanation);
    }
}

static void
print_format_names(const mprof_registry *registry)
{
    print_heading("Formats");
    for (size_t i = 0; mprof_registry_get(registry, i); i++) {
        const mprof_emitter *format = mprof_registry_get(registry, i);
        print_help_entry(format->name, format->summary);
    }
}

void
print_command_help(const command *c, const mprof_registry *registry)
{
    text_printf(output(), "Usage: " PROGRAM " %s %s\n\n", c->name, c->synopsis);
    output_wrapped(STYLE_PLAIN, c->description, 0, help_width());
    print_options(c, registry);
    if (c->takes & TAKES_FORMAT_OPTIONS)
        print_format_names(registry);
    print_heading("Examples");
    for (const char *const *example = c->examples; *example; example++)
        text_printf(output(), "  " PROGRAM " %s%s%s\n", c->name, **example ? " " : "", *example);
}
