#include "tools/command.h"

#include "lib/support/options.h"
#include "tools/help.h"
#include "tools/option_groups.h"
#include "tools/suggest.h"

#include <getopt.h>

/* What getopt_long() returns for an operand, and for the first long option. */
enum { OPERAND = 1, FIRST_LONG_OPTION = 256 };

/* One reading of the command line. */
typedef struct {
    GArray *known; /* of listed_option */
    GPtrArray *options, *operands;
    char *mistake; /* the first */
} parse;

static void
parse_clear(parse *p)
{
    g_array_unref(p->known);
    g_ptr_array_unref(p->options);
    g_ptr_array_unref(p->operands);
    g_free(p->mistake);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(parse, parse_clear)

static const mprof_option *
known_option(const parse *p, guint index)
{
    return &g_array_index(p->known, listed_option, index).option;
}

/* The option that a word spells in full. An abbreviation would break when an option is added. */
static const mprof_option *
identify(const parse *p, const char *word, int letter)
{
    for (guint i = 0; i < p->known->len; i++) {
        const mprof_option *option = known_option(p, i);
        if (g_str_has_prefix(word, "--") ? option_value(word + 2, option->key) != NULL
                                         : letter && letter == option_letter(option->key))
            return option;
    }
    return NULL;
}

static char *
describe_unknown(const parse *p, const char *word)
{
    g_autofree char *name = g_strndup(word, strcspn(word, "="));
    suggestion meant = {.typed = name + strspn(name, "-")};
    for (guint i = 0; i < p->known->len; i++)
        suggestion_offer(&meant, known_option(p, i)->key);
    g_autofree char *hint = suggestion_sentence(&meant, "--");
    return g_strdup_printf("unknown option '%s'.%s", name, hint);
}

static void
take_option(parse *p, const char *word, int code)
{
    bool refused = code == '?' || code == ':';
    const mprof_option *option = identify(p, word, refused ? optopt : code);
    if (option && !refused)
        g_ptr_array_add(p->options, g_strjoin("=", option->key, optarg, NULL));
    else if (!p->mistake && !option)
        p->mistake = describe_unknown(p, word);
    else if (!p->mistake)
        p->mistake = g_strdup_printf("--%s %s.", option->key,
                                     option->argument ? "needs a value" : "takes no value");
}

static void
scan(parse *p, bool operand_ends_options, int argc, char **argv)
{
    g_autoptr(GArray) long_forms = g_array_new(TRUE, TRUE, sizeof(struct option));
    g_autoptr(GString) letters = g_string_new(operand_ends_options ? "+:" : "-:");
    for (guint i = 0; i < p->known->len; i++) {
        const mprof_option *option = known_option(p, i);
        struct option form = {option->key, option->argument != NULL, NULL,
                              FIRST_LONG_OPTION + (int)i};
        g_array_append_val(long_forms, form);
        if (option_letter(option->key))
            g_string_append_printf(letters, "%c%s", option_letter(option->key),
                                   option->argument ? ":" : "");
    }
    for (optind = 0;;) {
        const char *word = argv[MAX(optind, 1)];
        int code =
            getopt_long(argc, argv, letters->str, (struct option *)(void *)long_forms->data, NULL);
        if (code == -1)
            break;
        if (code == OPERAND)
            g_ptr_array_add(p->operands, optarg);
        else
            take_option(p, word, code);
    }
    for (int i = optind; i < argc; i++)
        g_ptr_array_add(p->operands, argv[i]);
}

/* The arguments borrow from the result. */
static parse
parse_words(arguments *args, int argc, char **argv)
{
    parse p = {list_options(args->command, args->registry), g_ptr_array_new_with_free_func(g_free),
               g_ptr_array_new(), NULL};
    scan(&p, args->command->takes & TAKES_PROGRAM, argc, argv);
    g_ptr_array_add(p.options, NULL);
    g_ptr_array_add(p.operands, NULL);
    args->options = (const char **)p.options->pdata;
    args->operands = (const char **)p.operands->pdata;
    return p;
}

/* Plug-ins bring options, so the words are read once just to find them. */
static int
load_plugins(arguments args, int argc, char **argv)
{
    g_auto(parse) p = parse_words(&args, argc, argv);
    for (void **option = p.options->pdata; *option; option++) {
        const char *path = option_value(*option, "plugin");
        mprof_error error;
        if (path && mprof_registry_load(args.registry, path, &error) != MPROF_OK)
            return complain(STATUS_FAILED, "%s", error.message);
    }
    return STATUS_DONE;
}

static int
check_operands(const arguments *args, guint count)
{
    unsigned wanted = args->command->logs;
    if (count < wanted)
        return usage_error(args, "%s needs %s.", args->command->name,
                           wanted == 1 ? "a log to read" : "two logs to compare");
    wanted += (args->command->takes & TAKES_METHOD) != 0;
    if (count > wanted && !(args->command->takes & TAKES_PROGRAM))
        return usage_error(
            args, "'%s' is one argument too many.%s", args->operands[wanted],
            find_option(args->command->options, "output") ? " Name an output with -o." : "");
    return STATUS_DONE;
}

int
command_run(const command *c, int argc, char **argv)
{
    g_autoptr(mprof_registry) registry = mprof_registry_new();
    arguments args = {.command = c, .registry = registry};
    int status = load_plugins(args, argc, argv);
    if (status != STATUS_DONE)
        return status;
    g_auto(parse) p = parse_words(&args, argc, argv);
    if (has_option(&args, "help")) {
        print_command_help(c, registry);
        return STATUS_DONE;
    }
    if (p.mistake)
        return usage_error(&args, "%s", p.mistake);
    set_quiet(has_option(&args, "quiet"));
    status = check_operands(&args, p.operands->len - 1);
    return status == STATUS_DONE ? c->run(&args) : status;
}

int
usage_error(const arguments *args, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *message = g_strdup_vprintf(format, values);
    va_end(values);
    bool ended = g_str_has_suffix(message, ".") || g_str_has_suffix(message, "?");
    return complain(STATUS_USAGE, "%s%s See '" PROGRAM " %s --help'.", message, ended ? "" : ".",
                    args->command->name);
}

const char **
select_options(const arguments *args, const mprof_option *declared)
{
    const char **selected = g_new0(const char *, g_strv_length((char **)args->options) + 2);
    size_t count = 0;
    for (const char **option = args->options; *option; option++) {
        g_autofree char *key = g_strndup(*option, strcspn(*option, "="));
        if (find_option(declared, key))
            selected[count++] = *option;
    }
    return selected;
}

bool
has_option(const arguments *args, const char *key)
{
    return options_get(args->options, key) != NULL;
}
