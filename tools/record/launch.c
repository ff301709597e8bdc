#include "tools/record/launch.h"

#include "lib/support/options.h"
#include "lib/support/os.h"
#include "tools/file_identity.h"
#include "tools/record/module_setup.h"
#include "tools/terminal/terminal.h"

#include <errno.h>
#include <unistd.h>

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

int
find_mono(recording *r)
{
    const arguments *args = r->args;
    const char *named = options_get(args->options, "mono");
    if (!r->program[0] && !has_option(args, "print"))
        return usage_error(args, "record needs a program to run, such as: record -- app.exe.");
    r->mono = g_find_program_in_path(named ? named : "mono");
    if (!r->mono && named)
        return complain(STATUS_FAILED, "cannot run %s: no such program", named);
    if (!r->mono && !has_option(args, "print"))
        return complain(STATUS_FAILED, "there is no mono on the PATH. Install it (on Debian and "
                                       "Ubuntu: mono-runtime and libmono-profiler), or name it "
                                       "with --mono.");
    r->spoken = r->mono ? dialect_of(r->mono) : DIALECT_CURRENT;
    return STATUS_DONE;
}

char *
port_advice(const recording *r)
{
    g_autofree char *folder = module_folder(r->spoken);
    return g_strdup_printf("To keep it to this machine, write %s: in place of log: and put %s on "
                           "LD_LIBRARY_PATH, or run the host under record --children.",
                           module_name(r->spoken), folder);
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

int
launch(recording *r)
{
    const arguments *args = r->args;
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
