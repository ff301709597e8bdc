/* A profiler for Mono that loads the log profiler, and mends what none of its options can.
 * Mono is never given --profile=log itself: where this module does not load, no port opens. */
#include "tools/record/module/collections.h"
#include "tools/record/module/flushing.h"
#include "tools/record/module/imports.h"
#include "tools/record/module/mono_api.h"
#include "tools/record/module/probes.h"
#include "tools/record/module/settings.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <netinet/in.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define PROFILER "libmono-profiler-log.so"
#define EXPORTED __attribute__((visibility("default")))

static bool opens_port, forces_collections;
static atomic_bool has_set_suspend;
static int started_fd = -1;

static void
complain(const char *what, const char *why)
{
    (void)fprintf(stderr, "mlpd2clrprof: %s: %s\n", what, why);
}

static int
bind_privately(int fd, const struct sockaddr_in *wanted, socklen_t size)
{
    if (wanted->sin_family != AF_INET) {
        errno = EAFNOSUPPORT;
        return -1;
    }
    struct sockaddr_in address = *wanted;
    if (!opens_port)
        address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    fcntl(fd, F_SETFD, FD_CLOEXEC);
    return bind(fd, (struct sockaddr *)&address, size);
}

/* Mono 6 stops a running thread for a collection only where that thread agrees to. At shutdown
 * the main thread waits for the sampler's without agreeing, and that one waits for the collector's
 * lock. So a heap shot, whose collection comes from the finalizer's thread, can deadlock. Stopping
 * threads by a signal, as Mono 5 does, cannot. Mono reads the variable after it has loaded us. */
static void
prevent_hang_at_shutdown(const char *options)
{
    if (strstr(options, "heapshot") && !getenv(ENV_SUSPEND))
        has_set_suspend = setenv(ENV_SUSPEND, SAFE_SUSPEND, true) == 0;
}

/* The profiler binds its port only once the runtime is up. False if it is not installed. */
static bool
load_log_profiler(const char *options, int fd)
{
    static char *description; /* the profiler may keep it */
    if ((fd < 0 ? asprintf(&description, "log:%s", options)
                : asprintf(&description, "log:%s,output=#%d", options, fd)) < 0)
        return false;
    flank_probes(options);
    mono_profiler_load(description);
    flank_probes(options);
    bool linked_in = dlsym(RTLD_DEFAULT, "mono_profiler_init_log") ||
                     dlsym(RTLD_DEFAULT, "mono_profiler_startup_log");
    if (!linked_in && !library_is_loaded(PROFILER))
        return false;
    if (!redirect_import(PROFILER, "bind", (any_function)bind_privately) && !opens_port) {
        complain("stopping Mono", "its profiler's port cannot be kept to the loopback address");
        _exit(EXIT_FAILURE);
    }
    flush_regularly(PROFILER, fd);
    prevent_hang_at_shutdown(options);
    return true;
}

/* Adds a number to a name that is taken. */
static int
create_own_log(void)
{
    char path[PATH_MAX], number[16] = "";
    int fd = -1;
    for (unsigned next = 2; fd < 0; next++) {
        (void)snprintf(path, sizeof path, "%s%d%s%s", getenv(ENV_NAME_START), (int)getpid(), number,
                       getenv(ENV_NAME_END));
        fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (fd < 0 && errno != EEXIST) {
            complain(path, strerror(errno));
            return -1;
        }
        (void)snprintf(number, sizeof number, "-%u", next);
    }
    flock(fd, LOCK_EX);
    const char *list_path = getenv(ENV_LIST);
    int list = list_path ? open(list_path, O_WRONLY | O_APPEND | O_NOFOLLOW) : -1;
    if (list >= 0) {
        (void)!write(list, path, strlen(path) + 1);
        close(list);
    }
    return fd;
}

static int
take_descriptor(const char *variable)
{
    const char *number = getenv(variable);
    int fd = number ? (int)strtol(number, NULL, 10) : -1;
    return fd >= 0 && fcntl(fd, F_SETFD, FD_CLOEXEC) == 0 ? fd : -1;
}

static void
remove_from_variable(const char *variable, const char *part)
{
    const char *value = getenv(variable);
    const char *found = value && part ? strstr(value, part) : NULL;
    char *rest;
    if (!found || asprintf(&rest, "%.*s%s", (int)(found - value), value, found + strlen(part)) < 0)
        return;
    if (*rest)
        setenv(variable, rest, true);
    else
        unsetenv(variable);
    free(rest);
}

static void
restore_environment(void)
{
    static const char *const ours[] = {ENV_OPEN_PORT, ENV_COLLECT, ENV_STARTED_FD, ENV_LOG_FD,
                                       ENV_ADDED_PATH};
    remove_from_variable("LD_LIBRARY_PATH", getenv(ENV_ADDED_PATH));
    for (size_t i = 0; i < sizeof ours / sizeof *ours; i++)
        unsetenv(ours[i]);
}

/* The program has started when a method of its own assembly is ready to run. */
static void
on_compiled(void *profiler, void *method, void *code)
{
    static atomic_bool started;
    (void)profiler, (void)code;
    if (atomic_exchange(&has_set_suspend, false))
        unsetenv(ENV_SUSPEND);
    void *program = started ? NULL : mono_assembly_get_main();
    if (!program ||
        mono_class_get_image(mono_method_get_class(method)) != mono_assembly_get_image(program) ||
        atomic_exchange(&started, true))
        return;
    register_counters();
    if (started_fd >= 0) {
        (void)!write(started_fd, "", 1);
        close(started_fd);
    }
    if (forces_collections)
        start_forcing_collections();
}

static void
start(const char *description)
{
    const char *colon = strchr(description, ':'), *options = colon ? colon + 1 : "";
    if (strcmp(options, MODULE_CHECK) == 0) {
        bool loaded = load_log_profiler("output=/dev/null", -1);
        (void)dprintf(STDOUT_FILENO, loaded ? MODULE_READY : MODULE_NO_PROFILER);
        _exit(EXIT_SUCCESS);
    }
    opens_port = getenv(ENV_OPEN_PORT);
    forces_collections = getenv(ENV_COLLECT);
    const char *shared_options = getenv(ENV_OPTIONS);
    if (shared_options && getenv(ENV_NAME_START) && getenv(ENV_NAME_END) && !getenv(ENV_LOG_FD)) {
        int fd = create_own_log();
        forces_collections &= fd >= 0 && load_log_profiler(shared_options, fd);
        return;
    }
    started_fd = take_descriptor(ENV_STARTED_FD);
    int fd = take_descriptor(ENV_LOG_FD);
    restore_environment();
    load_log_profiler(options, fd);
}

#ifdef OLD_PROFILER_API
static void
on_compilation_end(void *profiler, void *method, void *code, int result)
{
    if (result == MONO_PROFILE_OK)
        on_compiled(profiler, method, code);
}

EXPORTED void
mono_profiler_startup(const char *description)
{
    /* First, since at shutdown this Mono turns off only the last profiler's events. */
    mono_profiler_install(NULL, NULL);
    mono_profiler_install_jit_end(on_compilation_end);
    mono_profiler_install_gc_finalize(NULL, NULL, NULL, collect_if_due);
    mono_profiler_set_events(MONO_PROFILE_JIT_COMPILATION | MONO_PROFILE_GC_FINALIZATION);
    start(description);
}
#else
EXPORTED void
mono_profiler_init_mprof(const char *description)
{
    void *handle = mono_profiler_create(NULL);
    mono_profiler_set_jit_done_callback(handle, on_compiled);
    mono_profiler_set_gc_finalized_callback(handle, collect_if_due);
    start(description);
}
#endif
