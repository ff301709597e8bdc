#include "lib/support/json.h"
#include "tools/help.h"

static void
print_format(const mprof_emitter *format)
{
    g_autofree char *extensions =
        format->extensions ? g_strjoinv(" ", (char **)format->extensions) : g_strdup("");
    g_autofree char *label = g_strdup_printf("%-13s %s", format->name, extensions);
    output_wrapped(STYLE_BOLD, g_strchomp(label), 0, 0);
    text_string(output(), "  ");
    output_wrapped(STYLE_PLAIN, format->summary ? format->summary : "", 2, output_width());
    for (const mprof_option *option = format->options; option && option->key; option++)
        print_option_help(option, option->help);
}

static void
print_format_json(json *j, const mprof_emitter *format)
{
    json_open(j, NULL, '{');
    json_text(j, "name", format->name);
    json_text(j, "summary", format->summary);
    json_open(j, "extensions", '[');
    for (const char *const *extension = format->extensions; extension && *extension; extension++)
        json_text(j, NULL, *extension);
    json_close(j, ']');
    json_open(j, "options", '[');
    for (const mprof_option *option = format->options; option && option->key; option++) {
        json_open(j, NULL, '{');
        json_text(j, "name", option->key);
        json_text(j, "argument", option->argument);
        json_text(j, "help", option->help);
        json_close(j, '}');
    }
    json_close(j, ']');
    json_close(j, '}');
}

static int
run_formats(const arguments *args)
{
    if (has_option(args, "json")) {
        json j = {.out = output(), .lined_depth = 1};
        json_open(&j, NULL, '[');
        for (size_t i = 0; mprof_registry_get(args->registry, i); i++)
            print_format_json(&j, mprof_registry_get(args->registry, i));
        json_close(&j, ']');
        return STATUS_DONE;
    }
    for (size_t i = 0; mprof_registry_get(args->registry, i); i++) {
        text_string(output(), i ? "\n" : "");
        print_format(mprof_registry_get(args->registry, i));
    }
    return STATUS_DONE;
}

const command formats_command = {
    .name = "formats",
    .summary = "List the formats that convert writes",
    .synopsis = "[OPTION]...",
    .description = "Lists the formats that convert writes, with their extensions and options.",
    .examples = (const char *const[]){"", "--plugin ./count.so", NULL},
    .takes = TAKES_JSON | TAKES_PLUGINS,
    .run = run_formats,
};
