#include "tools/commands/outputs.h"

#include "lib/support/options.h"
#include "tools/file_identity.h"
#include "tools/help.h"
#include "tools/input.h"
#include "tools/option_groups.h"
#include "tools/suggest.h"
#include "tools/system.h"

#include <unistd.h>

#define DEFAULT_FORMAT "clrprof"

const char *
default_extension(const mprof_emitter *format)
{
    return format->extensions ? format->extensions[0] : NULL;
}

static void
clear_output(void *element)
{
    planned_output *planned = element;
    mprof_sink_discard(planned->sink);
    g_free(planned->path);
}

/* NULL after a usage error. */
static const mprof_emitter *
find_format(const arguments *args, const char *typed)
{
    const mprof_emitter *found = mprof_registry_find(args->registry, typed);
    if (found)
        return found;
    g_autoptr(GString) names = g_string_new(NULL);
    suggestion meant = {.typed = typed};
    for (size_t i = 0; mprof_registry_get(args->registry, i); i++) {
        const mprof_emitter *format = mprof_registry_get(args->registry, i);
        suggestion_offer(&meant, format->name);
        g_string_append_printf(names, "%s%s", i ? ", " : "", format->name);
    }
    g_autofree char *as_extension = g_strconcat("file.", typed, NULL);
    const mprof_emitter *by_extension = mprof_registry_find_for_file(args->registry, as_extension);
    if (by_extension)
        meant.nearest = by_extension->name;
    g_autofree char *hint = suggestion_sentence(&meant, "");
    usage_error(args, "unknown format '%s'.%s The formats are %s.", typed, hint, names->str);
    return NULL;
}

static void
strip_extension(GString *path, const char *extension)
{
    size_t length = strlen(extension);
    if (path->len > length && g_ascii_strcasecmp(path->str + path->len - length, extension) == 0)
        g_string_truncate(path, path->len - length);
}

static char *
path_beside(const char *log, const mprof_emitter *format)
{
    /* A pipe has no place beside it. */
    if (is_standard_stream(log) || g_str_equal(log, "/dev/stdin") ||
        g_str_has_prefix(log, "/dev/fd/") || g_str_has_prefix(log, "/proc/self/fd/"))
        return g_strdup("-");
    GString *path = g_string_new(log);
    strip_extension(path, ".gz");
    strip_extension(path, ".mlpd");
    if (default_extension(format))
        g_string_append(path, default_extension(format));
    else
        g_string_append_printf(path, ".%s", format->name);
    return g_string_free(path, FALSE);
}

static bool
has_extension(const char *path)
{
    g_autofree char *file = g_path_get_basename(path);
    g_autoptr(GString) name = g_string_new(file);
    strip_extension(name, ".gz");
    return strchr(name->str, '.');
}

/* Either the format or the path may be NULL, or both. */
static void
add_output(GArray *outputs, const arguments *args, const mprof_emitter *format, const char *path)
{
    if (!format && path)
        format = mprof_registry_find_for_file(args->registry, path);
    planned_output planned = {
        .format = format ? format : mprof_registry_find(args->registry, DEFAULT_FORMAT),
        .named_by_us = !path,
        .has_unknown_extension = !format && path && has_extension(path),
    };
    planned.path = path ? g_strdup(path) : path_beside(args->operands[0], planned.format);
    g_array_append_val(outputs, planned);
}

static int
pair_formats_with_paths(GArray *outputs, const arguments *args)
{
    const mprof_emitter *format = NULL;
    const char *last_unpaired = NULL;
    for (const char **option = args->options; *option; option++) {
        const char *name = option_value(*option, "format"), *path = option_value(*option, "output");
        if (path && !*path)
            return usage_error(args, "-o needs a file's name, or - for standard output.");
        if (path || (name && format)) {
            add_output(outputs, args, format, path);
            last_unpaired = format ? NULL : path;
            format = NULL;
        }
        if (name)
            format = find_format(args, name);
        if (name && !format)
            return STATUS_USAGE;
    }
    if (format && last_unpaired)
        return usage_error(args, "a -f applies to the -o after it: write -f %s -o %s.",
                           format->name, last_unpaired);
    if (format || !outputs->len)
        add_output(outputs, args, format, NULL);
    return STATUS_DONE;
}

static int
check_paths(const GArray *outputs, const arguments *args)
{
    g_autofree char *log = file_identity(args->operands[0], STDIN_FILENO);
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < outputs->len; i++) {
        const planned_output *planned = &g_array_index(outputs, planned_output, i);
        bool standard = is_standard_stream(planned->path);
        const char *name = standard ? "standard output" : planned->path;
        if (standard && planned->named_by_us && is_terminal(STDOUT_FILENO))
            return usage_error(args, "a log from a pipe needs an output: name one with -o.");
        g_autofree char *identity = file_identity(planned->path, STDOUT_FILENO);
        if (identity && g_strcmp0(identity, log) == 0)
            return usage_error(args, "%s is the log itself, which is never replaced.", name);
        if ((identity || standard) && !g_hash_table_add(taken, g_strdup(identity ? identity : "-")))
            return usage_error(args, "two outputs would go to %s.", name);
    }
    return STATUS_DONE;
}

static bool
any_declares(const GArray *outputs, const char *key)
{
    for (guint i = 0; i < outputs->len; i++)
        if (find_option(g_array_index(outputs, planned_output, i).format->options, key))
            return true;
    return false;
}

static int
check_format_options(const GArray *outputs, const arguments *args)
{
    g_autoptr(GArray) list = list_options(args->command, args->registry);
    for (guint i = 0; i < list->len; i++) {
        const listed_option *listed = &g_array_index(list, listed_option, i);
        const char *key = listed->option.key;
        if (g_str_equal(listed->group, FORMAT_GROUP) && has_option(args, key) &&
            !any_declares(outputs, key)) {
            g_autofree char *formats = formats_with_option(args->registry, key);
            return usage_error(args, "none of the chosen formats takes --%s: it is for %s.", key,
                               formats);
        }
    }
    return STATUS_DONE;
}

GArray *
plan_outputs(const arguments *args)
{
    g_autoptr(GArray) outputs = g_array_new(FALSE, FALSE, sizeof(planned_output));
    g_array_set_clear_func(outputs, clear_output);
    if (pair_formats_with_paths(outputs, args) != STATUS_DONE ||
        check_paths(outputs, args) != STATUS_DONE ||
        check_format_options(outputs, args) != STATUS_DONE)
        return NULL;
    return g_steal_pointer(&outputs);
}
