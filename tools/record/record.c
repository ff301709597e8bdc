#include "lib/support/options.h"
#include "lib/support/os.h"
#include "lib/support/presets.h"
#include "tools/file_identity.h"
#include "tools/input.h"
#include "tools/record/module_setup.h"
#include "tools/record/recording.h"
#include "tools/suggest.h"

#include <errno.h>
#include <unistd.h>

static void
recording_clear(recording *r)
{
    g_free(r->mono);
    g_free(r->launcher);
    g_free(r->log_name);
    g_ptr_array_unref(r->options);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(recording, recording_clear)

static int
add_options(recording *r, const arguments *args, const char *typed)
{
    g_autofree char *mistake = profiler_options_add(r->options, typed);
    return mistake ? usage_error(args, "%s", mistake) : STATUS_DONE;
}

static int
add_preset(recording *r, const arguments *args, const char *name)
{
    suggestion meant = {.typed = name};
    for (size_t i = 0; presets[i].name; i++) {
        if (g_ascii_strcasecmp(presets[i].name, name) == 0) {
            r->forces_collections |= g_str_equal(presets[i].name, "leaks");
            r->wants_exceptions |= !g_str_equal(presets[i].name, "cpu");
            return add_options(r, args, presets[i].options);
        }
        suggestion_offer(&meant, presets[i].name);
    }
    g_autofree char *hint = suggestion_sentence(&meant, "");
    return usage_error(args, "--for takes cpu, calls, memory, leaks or all: not '%s'.%s", name,
                       hint);
}

static int
add_each(recording *r, const arguments *args, const char *key,
         int (*add)(recording *, const arguments *, const char *))
{
    int status = STATUS_DONE;
    for (const char **option = args->options; *option && status == STATUS_DONE; option++)
        if (option_value(*option, key))
            status = add(r, args, option_value(*option, key));
    return status;
}

static int
choose_options(recording *r, const arguments *args)
{
    int status =
        has_option(args, "for") ? add_each(r, args, "for", add_preset) : add_preset(r, args, "all");
    if (status == STATUS_DONE)
        status = add_each(r, args, "options", add_options);
    /* Mono's default drops calls deeper than 100, without a sign. */
    if (status == STATUS_DONE && records_calls(r->options) &&
        !profiler_option(r->options, "calldepth"))
        status = add_options(r, args, "calldepth=1000");
    const char *named = options_get(args->options, "output");
    if (status == STATUS_DONE && named && g_str_has_suffix(named, ".gz"))
        status = add_options(r, args, "zip");
    /* A schedule of the user's own stands. */
    r->forces_collections &= g_strcmp0(profiler_option(r->options, "heapshot"), "yes") == 0;
    r->wants_exceptions |=
        profiler_option(r->options, "exception") || profiler_option(r->options, "legacy");
    return status;
}

/* From a line such as "Mono JIT compiler version 4.8.1 (Stable)". */
static dialect
dialect_of(char *mono)
{
    g_autofree char *banner = NULL;
    g_spawn_sync(NULL, (char *[]){mono, "--version", NULL}, NULL, G_SPAWN_STDERR_TO_DEV_NULL, NULL,
                 NULL, &banner, NULL, NULL, NULL);
    bool old = banner && g_regex_match_simple("^Mono .* version ([0-4]\\.|5\\.[0-5]\\.)", banner,
                                              G_REGEX_RAW, 0);
    return old ? DIALECT_OLD : DIALECT_CURRENT;
}

static int
find_mono(recording *r, const arguments *args)
{
    const char *named = options_get(args->options, "mono");
    r->mono = g_find_program_in_path(named ? named : "mono");
    if (!r->mono && named)
        return complain(STATUS_FAILED, "cannot run %s: no such program", named);
    if (!r->mono && !has_option(args, "print"))
        return complain(STATUS_FAILED, "there is no mono on the PATH. Install it (on Debian and "
                                       "Ubuntu: mono-runtime and libmono-profiler), or name it "
                                       "with --mono.");
    r->spoken = r->mono ? dialect_of(r->mono) : DIALECT_CURRENT;
    const char *unsupported = profiler_options_unsupported(r->options, r->spoken);
    if (unsupported && r->spoken == DIALECT_CURRENT)
        return usage_error(args,
                           "only a Mono before 5.6 has the profiler option '%s'. To see which "
                           "methods ran, record --for calls, and convert -f lcov.",
                           unsupported);
    if (unsupported)
        return usage_error(args, "%s is too old for the profiler option '%s'.", r->mono,
                           unsupported);
    /* These are on by default, and include every finally block that runs. */
    if (!r->wants_exceptions && r->spoken == DIALECT_CURRENT)
        return add_options(r, args, "noexception");
    return STATUS_DONE;
}

static int
print_options(const recording *r, const arguments *args)
{
    const char *path = options_get(args->options, "output");
    g_autofree char *options = profiler_options_spell(r->options, r->spoken);
    g_autofree char *file = path ? spell_output(path, r->spoken) : NULL;
    if (path && !file)
        return usage_error(args, "%s cannot take a log's name with a comma in it.", r->mono);
    g_autofree char *all = g_strconcat("log:", options, file ? "," : "", file, NULL);
    output_wrapped(STYLE_PLAIN, all, 0, 0);
    g_autofree char *folder = module_folder(r->spoken);
    note("with log:, Mono takes commands on a TCP port of every interface. On this machine, write "
         "%s: in its place and put %s on LD_LIBRARY_PATH, or run the host under record --children.",
         module_name(r->spoken), folder);
    if (records_calls(r->options) && output_width())
        note("where the host allows it, give Mono -O=-aot too: precompiled code logs no calls");
    return STATUS_DONE;
}

/* Mono's own options may come before the program. */
static const char *
find_assembly(const char *const *words)
{
    if (words[0][0] != '-')
        return words[0];
    for (; *words; words++)
        if (**words != '-' &&
            (g_str_has_suffix(*words, ".exe") || g_str_has_suffix(*words, ".dll")))
            return *words;
    return NULL;
}

static char *
default_log_name(const char *program)
{
    g_autofree char *stem = g_path_get_basename(program ? program : "output");
    char *dot = strrchr(stem, '.');
    if (dot && dot != stem)
        *dot = '\0';
    GString *name = g_string_new(stem);
    g_string_replace(name, "%", "%%", 0);
    return g_string_free(g_string_append(name, ".mlpd"), FALSE);
}

static bool
is_assembly(const char *path)
{
    char magic[2];
    int fd = os_open_to_read(path);
    bool is = fd >= 0 && os_read_at(fd, magic, 2, 0) == 2 && memcmp(magic, "MZ", 2) == 0;
    if (fd >= 0)
        os_close(fd);
    return is;
}

/* Anything but an assembly can only be a launcher: a command that starts Mono itself. */
static int
check_program(recording *r, const char *program)
{
    if (is_assembly(program))
        return STATUS_DONE;
    r->launcher = program == r->program[0] ? g_find_program_in_path(program) : NULL;
    if (r->launcher && r->children)
        return STATUS_DONE;
    g_autofree char *word = shell_word(program);
    if (r->launcher)
        return complain(STATUS_FAILED,
                        "%s is a script or a native program, not an assembly. To record each Mono "
                        "that it starts, run: " PROGRAM " record --children -- %s",
                        program, word);
    return complain(STATUS_FAILED, "cannot run %s: %s", program,
                    access(program, R_OK) != 0
                        ? g_strerror(errno)
                        : "it is not an assembly. For a script, use: --children -- sh SCRIPT");
}

static int
start(recording *r, const arguments *args)
{
    const char *program = find_assembly(r->program), *named = options_get(args->options, "output");
    if (r->children && (profiler_option(r->options, "port") || takes_shots_on_demand(r)))
        return usage_error(args, "--children cannot go with port= or heapshot=ondemand: the "
                                 "processes would all want one port.");
    if (program && named) {
        g_autofree char *input_file = file_identity(program, -1), *log = file_identity(named, -1);
        if (g_strcmp0(input_file, log) == 0)
            return usage_error(args, "%s is the program itself, which is never replaced.", named);
    }
    r->log_name = named ? g_strdup(named) : default_log_name(program);
    int status = program ? check_program(r, program) : STATUS_DONE;
    return status == STATUS_DONE ? recording_run(r) : status;
}

static int
run_record(const arguments *args)
{
    const char *named = options_get(args->options, "output");
    if (named && (!*named || is_standard_stream(named)))
        return usage_error(args, "-o needs a file's name: standard output is the program's.");
    if (!args->operands[0] && !has_option(args, "print"))
        return usage_error(args, "record needs a program to run, such as: record -- app.exe.");
    g_auto(recording) r = {.args = args,
                           .options = profiler_options_new(),
                           .program = args->operands,
                           .children = has_option(args, "children"),
                           .opens_port = has_option(args, "open-port")};
    int status = choose_options(&r, args);
    if (status == STATUS_DONE)
        status = find_mono(&r, args);
    if (status != STATUS_DONE)
        return status;
    return has_option(args, "print") ? print_options(&r, args) : start(&r, args);
}

const command record_command = {
    .name = "record",
    .summary = "Run a program under Mono's profiler",
    .synopsis = "[OPTION]... [-o LOG] -- PROGRAM.exe [ARG]...",
    .description = "Runs a program with the right profiler options for the Mono at hand. Its "
                   "arguments, input, output, signals and exit status pass through. However it "
                   "ends, the log lacks at most its last two seconds.",
    .examples = (const char *const[]){"-- app.exe input.txt", "--for cpu -o app-%p.mlpd -- app.exe",
                                      "--for leaks --options heapshot=ondemand -- server.exe",
                                      "--for cpu --children -- xbuild App.sln",
                                      "--for memory --print", NULL},
    .options =
        (const mprof_option[]){
            {"for", "PRESET",
             "What to record: cpu (samples and collections; the lightest), calls (every call, lock "
             "wait and "
             "exception), memory (allocations, lock waits and exceptions), leaks (allocations and "
             "heap shots, with collections forced where there are few) or all (everything but "
             "samples; the default). May repeat."},
            {"options", "STRING",
             "Add the profiler's own options, with commas: events such as gchandle or noalloc, "
             "sample=HZ, heapshot=500ms|5gc|ondemand, maxframes=N, calldepth=N, callspec=SPEC, "
             "zip, port=N. With heapshot=ondemand, SIGUSR1 takes a shot."},
            {"output", "LOG",
             "Write the log here; gzipped if it ends in .gz. %p is the process id, and %t the "
             "time. Only a log is replaced, and only once the program has started. The default is "
             "PROGRAM.mlpd, with a number if that exists."},
            {"children", NULL,
             "Record every Mono process that the program starts too, each in a log with its "
             "process id in the name. The program may be a script or a native program."},
            {"open-port", NULL,
             "Let Mono take profiler commands from any machine, with no password. By default it "
             "listens on the loopback address only, and record refuses where it cannot."},
            {"mono", "FILE", "The Mono to run. The default is the one on the PATH."},
            {"print", NULL, "Only print the option string, for hosts such as Godot and Xamarin."},
            {NULL, NULL, NULL},
        },
    .takes = TAKES_PROGRAM,
    .run = run_record,
};
