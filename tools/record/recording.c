#include "tools/record/recording.h"

#include "lib/support/units.h"
#include "tools/record/child.h"
#include "tools/record/child_logs.h"
#include "tools/record/command_port.h"
#include "tools/record/log_file.h"
#include "tools/record/log_summary.h"
#include "tools/record/module/settings.h"
#include "tools/record/module_setup.h"
#include "tools/terminal/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define INSTALL_PROFILER                                                                           \
    "on Debian and Ubuntu, install libmono-profiler; for a Mono in a folder of its own, put its "  \
    "lib folder on LD_LIBRARY_PATH."

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(log_file, log_file_clear)

typedef struct {
    recording *r;
    bool has_module;
    char **environment;
    child process;
    uint16_t port;   /* 0 if we have no use for it */
    GPtrArray *logs; /* the paths of those that were kept */
} session;

bool
takes_shots_on_demand(const recording *r)
{
    return g_strcmp0(profiler_option(r->options, "heapshot"), "ondemand") == 0;
}

static bool
set_up_module(session *s)
{
    module_state state = module_check(s->r);
    s->has_module = state == MODULE_WORKS;
    s->environment = s->has_module ? module_environment(s->r) : g_get_environ();
    if (s->has_module)
        return true;
    if (state == MODULE_LACKS_PROFILER) {
        complain(STATUS_FAILED, "%s has no libmono-profiler-log: " INSTALL_PROFILER, s->r->mono);
        return false;
    }
    g_autofree char *folder = module_folder(s->r->spoken);
    bool goes_on = s->r->opens_port && !s->r->children;
    complain(STATUS_FAILED, "%s cannot load libmono-profiler-%s.so from %s, %s", s->r->mono,
             module_name(s->r->spoken), folder,
             goes_on          ? "so no collection is forced, and a kill can lose all samples."
             : s->r->children ? "which --children needs."
                              : "so its profiler would take commands from any machine. To record "
                                "all the same, give --open-port.");
    return goes_on;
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

/* profile is NULL if the environment has the options. */
static bool
launch(session *s, const char *profile)
{
    const recording *r = s->r;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, r->launcher ? r->launcher : r->mono);
    /* Precompiled code logs no calls. */
    if (profile && records_calls(r->options))
        g_strv_builder_add(builder, "-O=-aot");
    /* Without these, coverage has no lines, and an inlined method seems never to have run. */
    if (profile && profiler_option(r->options, "coverage"))
        g_strv_builder_addv(builder, (const char *[]){"--debug", "-O=-aot,-inline", NULL});
    if (profile)
        g_strv_builder_add(builder, profile);
    for (const char *const *word = r->program + (r->launcher != NULL); *word; word++)
        g_strv_builder_add(builder, *word);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    child_prepare(&s->process, takes_shots_on_demand(r));
    int failure = child_start(&s->process, words, s->environment);
    if (failure)
        complain(STATUS_FAILED, "cannot run %s: %s", words[0], g_strerror(failure));
    /* A closed standard error must not end us before the program. */
    (void)signal(SIGPIPE, SIG_IGN);
    return !failure;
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

/* Until the process ends. Returns whether the log was kept. Without the module we know only
 * that Mono has started, which is no reason to replace a log. */
static bool
supervise(session *s, log_file *log, int started_fd)
{
    bool started = false, shot_wanted = false;
    for (child_state state = CHILD_RUNNING; state != CHILD_ENDED;) {
        state = child_wait(&s->process, !started || shot_wanted);
        char byte;
        if (!started &&
            (s->has_module ? read(started_fd, &byte, 1) == 1 : !log_file_is_empty(log))) {
            log_file_keep(log, s->has_module);
            started = true;
        }
        /* The request waits until the port is known to be Mono's. */
        shot_wanted |= state == CHILD_GOT_USR1;
        if (shot_wanted && state != CHILD_ENDED &&
            ((started && s->has_module) || listens_on(s->process.process, s->port))) {
            take_heapshot(s->port);
            shot_wanted = false;
        }
    }
    /* A run that went well is kept even if the module missed its start. */
    if (started || s->process.wait_status != 0 || log_file_is_empty(log))
        return started;
    log_file_keep(log, false);
    return true;
}

static bool
launch_with_log(session *s, const log_file *log, int started_fd)
{
    g_autofree char *options = profiler_options_spell(s->r->options, s->r->spoken);
    g_autofree char *profile =
        s->has_module ? g_strdup_printf("--profile=%s:%s", module_name(s->r->spoken), options)
                      : g_strdup_printf("--profile=log:%s,output=#%d", options, log->file.fd);
    if (s->has_module) {
        fcntl(started_fd, F_SETFD, 0);
        set_variable(&s->environment, ENV_STARTED_FD, "%d", started_fd);
        set_variable(&s->environment, ENV_LOG_FD, "%d", log->file.fd);
    }
    return launch(s, profile);
}

static bool
record_one(session *s)
{
    g_auto(log_file) log = {.file.fd = -1};
    if (!reserve_port(s->r, &s->port) ||
        !log_file_create(&log, s->r->log_name, has_option(s->r->args, "output")))
        return false;
    int started[2];
    if (pipe2(started, O_CLOEXEC | O_NONBLOCK) != 0) {
        complain(STATUS_FAILED, "cannot make a pipe: %s", g_strerror(errno));
        return false;
    }
    bool launched = launch_with_log(s, &log, started[1]);
    if (launched) {
        log_file_set_process(&log, s->process.process);
        if (takes_shots_on_demand(s->r))
            note("for a heap shot, run: kill -USR1 %jd", (intmax_t)getpid());
        if (supervise(s, &log, started[0]))
            g_ptr_array_add(s->logs, g_strdup(log.path));
        else if (s->has_module)
            complain(STATUS_FAILED, "the program did not start, so no log was written");
        else
            complain(STATUS_FAILED, "no log was written. If Mono started, it lacks "
                                    "libmono-profiler-log: " INSTALL_PROFILER);
    }
    close(started[0]);
    close(started[1]);
    return launched;
}

static bool
record_children(session *s)
{
    g_autofree char *list = child_logs_prepare(s->r, &s->environment);
    if (!list)
        return false;
    bool launched = launch(s, NULL);
    while (launched && child_wait(&s->process, false) != CHILD_ENDED)
        continue;
    g_ptr_array_extend_and_steal(s->logs, child_logs_collect(list));
    if (launched && !s->logs->len)
        complain(STATUS_FAILED,
                 "no log was written: %s started no Mono that reads MONO_ENV_OPTIONS. If it has a "
                 "Mono of its own, name that with --mono.",
                 s->r->program[0]);
    return launched;
}

int
recording_run(recording *r)
{
    g_autoptr(GPtrArray) logs = g_ptr_array_new_with_free_func(g_free);
    session s = {.r = r, .logs = logs};
    bool ran = set_up_module(&s) && (r->children ? record_children(&s) : record_one(&s));
    g_strfreev(s.environment);
    if (!ran)
        return STATUS_FAILED;
    child_release_signals(&s.process);
    summarize_logs(r, logs);
    int status = child_pass_status(&s.process);
    return status == STATUS_DONE && !logs->len ? STATUS_FAILED : status;
}
