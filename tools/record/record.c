#include "lib/support/options.h"
#include "lib/support/presets.h"
#include "tools/input.h"
#include "tools/record/launch.h"
#include "tools/suggest.h"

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
    /* Mono's default drops calls deeper than 100, without a sign. This is more than a stack of
     * the usual size holds, and less than the reader's limit. */
    if (status == STATUS_DONE && records_calls(r->options) &&
        !profiler_option(r->options, "calldepth"))
        status = add_options(r, args, "calldepth=1000000");
    const char *named = options_get(args->options, "output");
    if (status == STATUS_DONE && named && g_str_has_suffix(named, ".gz"))
        status = add_options(r, args, "zip");
    /* A schedule of the user's own stands. */
    r->forces_collections &= g_strcmp0(profiler_option(r->options, "heapshot"), "yes") == 0;
    r->wants_exceptions |=
        profiler_option(r->options, "exception") || profiler_option(r->options, "legacy");
    return status;
}

static int
fit_options_to_mono(recording *r, const arguments *args)
{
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
    g_autofree char *advice = port_advice(r);
    complain(STATUS_DONE, /* since --quiet would drop a note */
             "warning: with log:, Mono listens on a TCP port of every interface, with no password, "
             "and no option prevents that. Whoever reaches the port can stop the program for heap "
             "shots. %s",
             advice);
    if (records_calls(r->options) && output_width())
        note("where the host allows it, give Mono -O=-aot too: precompiled code logs no calls");
    return STATUS_DONE;
}

static int
run_record(const arguments *args)
{
    const char *named = options_get(args->options, "output");
    if (named && (!*named || is_standard_stream(named)))
        return usage_error(args, "-o needs a file's name: standard output is the program's.");
    g_auto(recording) r = {.args = args,
                           .options = profiler_options_new(),
                           .program = args->operands,
                           .children = has_option(args, "children"),
                           .opens_port = has_option(args, "open-port")};
    int status = choose_options(&r, args);
    if (status == STATUS_DONE)
        status = find_mono(&r);
    if (status == STATUS_DONE)
        status = fit_options_to_mono(&r, args);
    if (status != STATUS_DONE)
        return status;
    return has_option(args, "print") ? print_options(&r, args) : launch(&r);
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
            {"print", NULL,
             "Only print the option string, for hosts such as Godot and Xamarin. With it, Mono "
             "takes commands from any machine, with no password: no option stops that."},
            {NULL, NULL, NULL},
        },
    .takes = TAKES_PROGRAM,
    .run = run_record,
};
