#include "lib/model/method_names.h"

#include "lib/model/blocking_calls.h"
#include "lib/support/names.h"

#define ICALL_PREFIX "__icall_wrapper_"

static bool
starts_with_any(const char *string, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (g_str_has_prefix(string, *prefixes))
            return true;
    return false;
}

/* The name of the C function that a method wraps, or NULL. */
static const char *
wrapped_function(const mprof_method *method)
{
    return g_str_has_prefix(method->member, ICALL_PREFIX) ? method->member + strlen(ICALL_PREFIX)
                                                          : NULL;
}

static bool
is_hidden(const mprof_method *method)
{
    static const char *const allocators[] = {"mono_profiler_raise_gc_allocation",
                                             "mono_gc_alloc_",
                                             "mono_object_new",
                                             "mono_array_new",
                                             "ves_icall_object_new",
                                             "ves_icall_array_new",
                                             NULL};
    const char *function = wrapped_function(method);
    return strcmp(method->wrapper, "alloc") == 0 ||
           strcmp(method->wrapper, "runtime-invoke") == 0 ||
           (function && starts_with_any(function, allocators));
}

int
method_part_in_allocator(const mprof_method *method)
{
    static const char *const callees[] = {"mono_profiler_raise_gc_allocation", "mono_gc_alloc_",
                                          NULL};
    const char *function = wrapped_function(method);
    if (function)
        return starts_with_any(function, callees) ? -1 : 0;
    return strcmp(method->wrapper, "alloc") == 0;
}

mprof_method
method_from_name(const char *lasting_name, uint32_t flags, string_table *strings)
{
    name_parts p = name_split(lasting_name);
    mprof_method method = {.name = lasting_name, .flags = flags};
    method.wrapper = strings_part(strings, p.wrapper.start, p.wrapper.end);
    method.type_name = strings_part(strings, p.type.start, p.type.end);
    method.member = strings_part(strings, p.member.start, p.member.end);
    method.parameters = strings_part(strings, p.parameters.start, p.parameters.end);
    if (p.wrapper.start)
        method.flags |= MPROF_METHOD_WRAPPER | (is_hidden(&method) ? MPROF_METHOD_HIDDEN : 0);
    if (method_blocks(&method, wrapped_function(&method)))
        method.flags |= MPROF_METHOD_WAITS;
    return method;
}
