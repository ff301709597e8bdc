#include "tools/record/module_setup.h"

#include "tools/record/module/settings.h"
#include "tools/terminal/terminal.h"

const char *
module_name(dialect spoken)
{
    return spoken == DIALECT_OLD ? "mprof4" : "mprof";
}

/* The build folder and a moved installation have it in ../lib too. */
char *
module_folder(dialect spoken)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    if (!self)
        return g_strdup(MODULE_FOLDER);
    g_autofree char *folder = g_path_get_dirname(self);
    g_autofree char *near = g_canonicalize_filename(
        g_str_has_suffix(folder, "/.libs") ? "../../lib/libmprof" : "../lib/libmprof", folder);
    g_autofree char *file =
        g_strconcat(near, "/libmono-profiler-", module_name(spoken), ".so", NULL);
    return g_strdup(g_file_test(file, G_FILE_TEST_EXISTS) ? near : MODULE_FOLDER);
}

void
set_variable(char ***environment, const char *name, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *value = g_strdup_vprintf(format, values);
    va_end(values);
    *environment = g_environ_setenv(*environment, name, value, TRUE);
}

static char **
environment_with_path(dialect spoken)
{
    char **environment = g_get_environ();
    const char *path = g_getenv("LD_LIBRARY_PATH");
    g_autofree char *folder = module_folder(spoken);
    /* An empty entry would stand for the current folder. */
    g_autofree char *added = g_strconcat(folder, path && *path ? ":" : "", NULL);
    set_variable(&environment, "LD_LIBRARY_PATH", "%s%s", added, path ? path : "");
    set_variable(&environment, ENV_ADDED_PATH, "%s", added);
    return environment;
}

module_state
module_check(const recording *r)
{
    g_auto(GStrv) environment = environment_with_path(r->spoken);
    environment = g_environ_unsetenv(environment, "MONO_ENV_OPTIONS");
    g_autofree char *option = g_strdup_printf("--profile=%s:" MODULE_CHECK, module_name(r->spoken));
    g_autofree char *answer = NULL;
    g_spawn_sync(NULL, (char *[]){r->mono, option, "/dev/null", NULL}, environment,
                 G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &answer, NULL, NULL, NULL);
    if (answer && g_str_has_suffix(answer, MODULE_NO_PROFILER))
        return MODULE_LACKS_PROFILER;
    return answer && g_str_has_suffix(answer, MODULE_READY) ? MODULE_WORKS : MODULE_DOES_NOT_LOAD;
}

char **
module_environment(const recording *r)
{
    char **environment = environment_with_path(r->spoken);
    if (r->opens_port)
        set_variable(&environment, ENV_OPEN_PORT, "yes");
    else
        environment = g_environ_unsetenv(environment, ENV_OPEN_PORT);
    const char *suspend = g_getenv(ENV_SUSPEND);
    if (profiler_option(r->options, "heapshot") && suspend && !g_str_equal(suspend, SAFE_SUSPEND))
        note("warning: with " ENV_SUSPEND "=%s, Mono can hang if the program ends during a heap "
             "shot, so no collection is forced",
             suspend);
    else if (r->forces_collections)
        set_variable(&environment, ENV_COLLECT, "yes");
    return environment;
}
