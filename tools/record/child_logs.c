#include "tools/record/child_logs.h"

#include "tools/record/log_name.h"
#include "tools/record/module/settings.h"
#include "tools/record/module_setup.h"
#include "tools/terminal/terminal.h"

#include <errno.h>
#include <unistd.h>

/* Stands for the process id. */
#define MARK "\x01"

/* What comes before the process id and after it, or NULL. The processes may change folder. */
static char **
split_name(const recording *r)
{
    g_autofree char *pattern = name_with_time(r->log_name);
    g_autofree char *given = name_with_process(pattern, MARK);
    g_autofree char *name = strstr(given, MARK) ? g_strdup(given) : name_with_suffix(given, MARK);
    g_autofree char *here = g_get_current_dir();
    g_autofree char *path = g_build_filename(g_path_is_absolute(name) ? "/" : here, name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_auto(GStrv) parts = g_strsplit(path, MARK, -1);
    if (parts[2])
        complain(STATUS_FAILED, "with --children, the log's name can have only one %%p");
    else if (access(folder, W_OK | X_OK) != 0)
        complain(STATUS_FAILED, "cannot write %s: %s", r->log_name, g_strerror(errno));
    else
        return g_steal_pointer(&parts);
    return NULL;
}

char *
child_logs_prepare(const recording *r, char ***environment)
{
    g_auto(GStrv) name = split_name(r);
    if (!name)
        return NULL;
    char *list = NULL;
    g_autoptr(GError) error = NULL;
    int fd = g_file_open_tmp(PROGRAM "-XXXXXX", &list, &error);
    if (fd < 0) {
        complain(STATUS_FAILED, "%s", error->message);
        return NULL;
    }
    close(fd);
    g_autofree char *options = profiler_options_spell(r->options, r->spoken);
    const char *others = g_getenv("MONO_ENV_OPTIONS");
    /* Godot takes all that follows a leading --profile= as one word: the colon ends the name. */
    set_variable(environment, "MONO_ENV_OPTIONS", "--profile=%s:%s%s%s%s", module_name(r->spoken),
                 records_calls(r->options) ? " -O=-aot" : "",
                 profiler_option(r->options, "coverage") ? " --debug -O=-aot,-inline" : "",
                 others ? " " : "", others ? others : "");
    set_variable(environment, ENV_OPTIONS, "%s", options);
    set_variable(environment, ENV_NAME_START, "%s", name[0]);
    set_variable(environment, ENV_NAME_END, "%s", name[1]);
    set_variable(environment, ENV_LIST, "%s", list);
    return list;
}

GPtrArray *
child_logs_collect(const char *list)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *listed = NULL, *folder = g_get_current_dir();
    g_autofree char *here = g_strconcat(folder, "/", NULL);
    gsize size = 0;
    g_file_get_contents(list, &listed, &size, NULL);
    unlink(list);
    for (gsize at = 0; at < size; at += strlen(listed + at) + 1) {
        const char *path = listed + at;
        g_ptr_array_add(paths, g_strdup(path + (g_str_has_prefix(path, here) ? strlen(here) : 0)));
    }
    return paths;
}
