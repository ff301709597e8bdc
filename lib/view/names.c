#include "lib/view/names.h"

#include "lib/support/names.h"

#include <glib.h>
#include <string.h>

/* Takes a type's name or an assembly's. */
static bool
has_framework_name(const char *name)
{
    static const char *const roots[] = {
        "System",     "Mono",    "Microsoft",   "mscorlib",    "netstandard", "I18N",    "FSharp",
        "Interop",    "Android", "Java",        "Foundation",  "UIKit",       "Xamarin", "Godot",
        "GodotSharp", "Unity",   "UnityEngine", "UnityEditor", "object",      "string"};
    name = name_without_keyword(name);
    size_t length = strcspn(name, "./[");
    for (size_t i = 0; i < G_N_ELEMENTS(roots); i++)
        if (strlen(roots[i]) == length && strncmp(name, roots[i], length) == 0)
            return true;
    return false;
}

/* An executable is the program, whatever its name: so is Mono's own xbuild. */
static bool
assembly_is_framework(const mprof_log *log, uint32_t id)
{
    const mprof_assembly *assembly = mprof_log_assembly(log, id);
    const char *extension = strrchr(assembly->module, '.');
    if (extension && g_ascii_strcasecmp(extension, ".exe") == 0)
        return false;
    return has_framework_name(assembly->name) || strstr(assembly->path, "/mono/gac/") ||
           strstr(assembly->path, "\\mono\\gac\\");
}

bool
type_is_framework(const mprof_log *log, uint32_t type)
{
    const mprof_type *t = mprof_log_type(log, type);
    /* A program may bring its own copy of a System type. */
    return !type || g_str_has_prefix(t->name, "System.") ||
           (t->assembly ? assembly_is_framework(log, t->assembly) : has_framework_name(t->name));
}

bool
method_is_framework(const mprof_log *log, uint32_t method)
{
    const mprof_method *m = mprof_log_method(log, method);
    if (!method || m->flags & (MPROF_METHOD_UNNAMED | MPROF_METHOD_WRAPPER | MPROF_METHOD_MARKER))
        return true;
    uint32_t of_framework = 0;
    for (uint32_t i = 0; i < m->candidate_count; i++)
        of_framework += assembly_is_framework(log, m->candidates[i]);
    bool assemblies_agree = m->candidate_count && of_framework % m->candidate_count == 0;
    return assemblies_agree ? of_framework != 0 : has_framework_name(m->type_name);
}

bool
method_is_site(const mprof_log *log, uint32_t method)
{
    const mprof_method *m = mprof_log_method(log, method);
    return m->flags & MPROF_METHOD_MARKER ? strcmp(m->name, "[callees cut]") == 0
                                          : !method_is_framework(log, method);
}

bool
method_starts_threads(const mprof_method *method)
{
    static const char *const types[] = {"System.Threading.ThreadHelper",
                                        "System.Threading.ExecutionContext",
                                        "System.Threading._ThreadPoolWaitCallback",
                                        "System.Threading.ThreadPoolWorkQueue",
                                        "System.Threading.QueueUserWorkItemCallback",
                                        NULL};
    return g_strv_contains(types, method->type_name);
}

const char *
known_method_name(const mprof_log *log, uint32_t method)
{
    return method ? mprof_log_method(log, method)->name : NULL;
}

const char *
known_type_name(const mprof_log *log, uint32_t type)
{
    return type ? mprof_log_type(log, type)->name : NULL;
}

const char *
method_label(const mprof_log *log, uint32_t method)
{
    return method ? known_method_name(log, method) : "[no stack]";
}

const char *
type_label(const mprof_log *log, uint32_t type)
{
    return type ? known_type_name(log, type) : "[unknown type]";
}

void
append_short_type(GString *text, const char *type_name)
{
    name_spell(type_name, NAME_OF_CLASS, text);
}

void
append_short_method(GString *text, const char *prefix, const mprof_log *log, uint32_t method)
{
    name_spell(method_label(log, method), NAME_SHORT, g_string_append(text, prefix));
}
