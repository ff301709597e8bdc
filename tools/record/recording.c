#include "tools/record/recording.h"

#include "lib/support/units.h"
#include "tools/record/child.h"
#include "tools/record/command_port.h"
#include "tools/record/log_file.h"
#include "tools/terminal/terminal.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(log_file, log_file_clear)

static bool
takes_shots_on_demand(const recording *r)
{
    return g_strcmp0(profiler_option(r->options, "heapshot"), "ondemand") == 0;
}

/* Settles the port if it matters. One that is taken is refused: commands would go astray. */
static bool
reserve_port(recording *r, uint16_t *port)
{
    const char *typed = profiler_option(r->options, "port");
    uint64_t wanted = 0;
    if (typed ? !parse_count(typed, &wanted) : !takes_shots_on_demand(r))
        return true;
    *port = find_free_port((uint16_t)wanted);
    if (!*port) {
        complain(STATUS_FAILED, "the profiler cannot have port %u: %s", (unsigned)wanted,
                 g_strerror(errno));
        return false;
    }
    if (!typed)
        g_ptr_array_add(r->options, g_strdup_printf("port=%u", *port));
    return true;
}

static char **
command_line(const recording *r, const log_file *log)
{
    g_autofree char *options = profiler_options_spell(r->options, r->spoken);
    g_autofree char *profile = g_strdup_printf("--profile=%s,output=#%d", options, log->fd);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add(words, r->mono);
    /* Precompiled code logs no calls. */
    if (records_calls(r->options))
        g_strv_builder_add(words, "-O=-aot");
    g_strv_builder_add(words, profile);
    for (const char *const *word = r->program; *word; word++)
        g_strv_builder_add(words, *word);
    return g_strv_builder_end(words);
}

static void
take_heapshot(uint16_t port)
{
    if (request_heapshot(port))
        note("asked Mono for a heap shot");
    else
        complain(STATUS_FAILED, "cannot ask Mono for a heap shot on port %u: %s", port,
                 g_strerror(errno));
}

static void
supervise(child *mono, log_file *log, uint16_t port)
{
    bool shot_wanted = false;
    for (;;) {
        bool begun = log_file_has_begun(log);
        child_state state = child_wait(mono, !begun || shot_wanted);
        if (state == CHILD_ENDED)
            return;
        /* The request waits until the port is known to be Mono's. It writes the log's header
         * only once it has the port, but under zip, or to a pipe, we cannot see that. */
        bool has_header = begun && !log->in_place;
        if (shot_wanted && (has_header || listens_on(mono->process, port))) {
            take_heapshot(port);
            shot_wanted = false;
        }
        shot_wanted |= state == CHILD_GOT_USR1;
    }
}

static void
suggest_next(const recording *r, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return;
    bool calls = records_calls(r->options), shots = profiler_option(r->options, "heapshot");
    bool samples =
        profiler_option(r->options, "sample") || profiler_option(r->options, "sample-real");
    note("recorded %s (%s). Next:", path, format_bytes((uint64_t)status.st_size).text);
    if (calls || samples)
        note_command(calls ? "top" : "top --by samples", path);
    if (shots)
        note_command("leaks", path);
    else if (profiler_option(r->options, "alloc"))
        note_command("top --by alloc", path);
    note_command("convert -f html", path);
}

static void
explain_missing_log(const recording *r)
{
    complain(STATUS_FAILED,
             "no log was written. Unless Mono did not start, the usual cause is that its profiler "
             "library, libmono-profiler-log, is missing: on Debian and Ubuntu, install "
             "libmono-profiler; for a Mono in a folder of its own, put its lib folder on "
             "LD_LIBRARY_PATH.%s",
             profiler_option(r->options, "zip")
                 ? " With zip, a program that is killed early leaves none either."
                 : "");
}

static bool
record_with(recording *r, child *mono)
{
    g_auto(log_file) log = {0};
    uint16_t port = 0;
    if (!reserve_port(r, &port) || !log_file_create(&log, r->log_name))
        return false;
    child_prepare(mono, takes_shots_on_demand(r));
    g_auto(GStrv) words = command_line(r, &log);
    int failure = child_start(mono, words);
    if (failure) {
        complain(STATUS_FAILED, "cannot run %s: %s", r->mono, g_strerror(failure));
        return false;
    }
    /* A closed standard error must not end us before the program. */
    (void)signal(SIGPIPE, SIG_IGN);
    log_file_set_process(&log, mono->process);
    if (takes_shots_on_demand(r))
        note("for a heap shot, run: kill -USR1 %jd", (intmax_t)getpid());
    supervise(mono, &log, port);
    if (log_file_has_begun(&log))
        suggest_next(r, log.path);
    else
        explain_missing_log(r);
    return true;
}

int
recording_run(recording *r)
{
    child mono = {0};
    return record_with(r, &mono) ? child_pass_status(&mono) : STATUS_FAILED;
}
