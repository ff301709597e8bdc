#include "tools/command.h"
#include "tools/help.h"
#include "tools/suggest.h"
#include "tools/system.h"

static const command *const commands[] = {
    &record_command, &info_command, &top_command,     &slowest_command, &leaks_command,
    &gc_command,     &diff_command, &convert_command, &formats_command, &dump_command,
};

static int
print_overview(void)
{
    text_string(output(), "Usage: " PROGRAM " COMMAND [OPTION]... [LOG]\n\n"
                          "Reads the logs of Mono's log profiler (.mlpd), plain or gzipped.\n");
    print_heading("Commands");
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        text_printf(output(), "  %-9s %s\n", commands[i]->name, commands[i]->summary);
    print_heading("Options");
    text_string(output(), "  -h, --help     Show this help, or after a command its own.\n"
                          "      --version  Show the version.\n");
    print_heading("Examples");
    text_string(output(), "  " PROGRAM " record -o app.mlpd -- app.exe\n"
                          "  " PROGRAM " top app.mlpd\n"
                          "  " PROGRAM " convert -o report.html app.mlpd\n");
    print_heading("Exit status");
    text_string(output(), "  0 done, 1 failed, 2 wrong usage, 3 damaged log, 4 over a threshold\n");
    return STATUS_DONE;
}

static const command *
find_command(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        if (g_str_equal(commands[i]->name, name))
            return commands[i];
    return NULL;
}

static int
refuse_command(const char *typed)
{
    suggestion meant = {.typed = typed + strspn(typed, "-")};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        suggestion_offer(&meant, commands[i]->name);
    if (*typed == '-' && !meant.nearest)
        return complain(STATUS_USAGE,
                        "name a command before '%s', such as info, top or convert. "
                        "See '" PROGRAM " --help'.",
                        typed);
    g_autofree char *word = shell_word(typed);
    g_autofree char *hint = g_file_test(typed, G_FILE_TEST_IS_REGULAR)
                                ? g_strdup_printf(" Did you mean: " PROGRAM " convert %s?", word)
                                : suggestion_sentence(&meant, "");
    return complain(STATUS_USAGE, "'%s' is not a command.%s See '" PROGRAM " --help'.", typed,
                    hint);
}

static int
dispatch(int argc, char **argv)
{
    if (argc < 2)
        return complain(STATUS_USAGE, "name a command, such as record, info, top or convert. "
                                      "See '" PROGRAM " --help'.");
    if (g_str_equal(argv[1], "--version")) {
        text_printf(output(), PROGRAM " %s\n", mprof_version());
        return STATUS_DONE;
    }
    bool help = g_strv_contains((const char *const[]){"help", "--help", "-h", NULL}, argv[1]);
    if (help && argc == 2)
        return print_overview();
    const char *name = argv[help ? 2 : 1];
    const command *c = find_command(name);
    if (!c)
        return refuse_command(name);
    if (help)
        return command_run(c, 2, (char *[]){argv[2], "--help", NULL});
    /* A program that we start must inherit the signals as they are. */
    if (!(c->takes & TAKES_PROGRAM))
        watch_for_interrupts();
    return command_run(c, argc - 1, argv + 1);
}

int
main(int argc, char **argv)
{
    system_start(&argc, &argv);
    int status = dispatch(argc, argv);
    end_if_interrupted();
    return output_finish(status);
}
