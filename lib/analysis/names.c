#include "lib/analysis/names.h"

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
