#include "lib/view/names.h"

#include <glib.h>
#include <string.h>

/* Takes a type's name or an assembly's. */
static bool
has_framework_name(const char *name)
{
    static const char *const roots[] = {
        "System",     "Mono",  "Microsoft", "mscorlib", "netstandard", "Android", "Java",
        "Foundation", "UIKit", "Xamarin",   "Godot",    "UnityEngine", "object",  "string"};
    size_t length = strcspn(name, ".[");
    for (size_t i = 0; i < G_N_ELEMENTS(roots); i++)
        if (strlen(roots[i]) == length && strncmp(name, roots[i], length) == 0)
            return true;
    return false;
}

static bool
is_framework(const mprof_log *log, const char *type_name, uint32_t assembly)
{
    return has_framework_name(type_name) ||
           (assembly && has_framework_name(mprof_log_assembly(log, assembly)->name));
}

bool
type_is_framework(const mprof_log *log, uint32_t type)
{
    const mprof_type *t = mprof_log_type(log, type);
    return !type || is_framework(log, t->name, t->assembly);
}

bool
method_is_framework(const mprof_log *log, uint32_t method)
{
    const mprof_method *m = mprof_log_method(log, method);
    return !method ||
           m->flags & (MPROF_METHOD_UNNAMED | MPROF_METHOD_WRAPPER | MPROF_METHOD_MARKER) ||
           is_framework(log, m->type_name, m->assembly);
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
    /* A generic type's name holds several, each with its namespace. */
    size_t word = text->len;
    for (const char *at = type_name; *at; at++) {
        /* A compiler-made name, such as "<>c", says nothing without the class around it. */
        if (*at == '.' && at[1] && at[1] != '<') {
            g_string_truncate(text, word);
            continue;
        }
        g_string_append_c(text, *at);
        if (strchr("<>, ", *at))
            word = text->len;
    }
}

void
append_short_method(GString *text, const char *prefix, const mprof_log *log, uint32_t method)
{
    const mprof_method *m = mprof_log_method(log, method);
    g_string_append(text, prefix);
    if (method && *m->type_name && *m->member) {
        append_short_type(text, m->type_name);
        g_string_append_printf(text, ".%s", m->member);
    } else {
        g_string_append(text, method_label(log, method));
    }
}
