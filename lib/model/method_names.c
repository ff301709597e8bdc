#include "lib/model/method_names.h"

#define WRAPPER_PREFIX "(wrapper "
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

/* Only the native calls count, since they have no callees whose time would be counted as well. */
static bool
waits(const mprof_method *method)
{
    static const struct {
        const char *type, *members[6];
    } blockers[] = {
        {"System.Threading.Monitor",
         {"Enter", "try_enter", "Monitor_try_enter", "Monitor_wait", "InternalWait"}},
        {"System.Threading.Thread", {"Sleep", "Join"}},
        {"System.Threading.WaitHandle", {"Wait", "SignalAndWait"}},
        {"System.Threading.LowLevelLifoSemaphore", {"TimedWait"}},
        {"System.GC", {"WaitForPendingFinalizers"}},
        {"System.Diagnostics.Process", {"WaitFor"}},
        {"Microsoft.Win32.NativeMethods", {"WaitFor"}},
        {"System.Net.Sockets.Socket", {"Accept", "Poll", "Select", "Receive", "Connect"}},
    };
    if (strcmp(method->wrapper, "managed-to-native") != 0)
        return false;
    const char *function = wrapped_function(method);
    if (function)
        return strstr(function, "monitor_enter") && !g_str_has_suffix(function, "_fast");
    for (size_t i = 0; i < G_N_ELEMENTS(blockers); i++)
        if (strcmp(method->type_name, blockers[i].type) == 0)
            return starts_with_any(method->member, blockers[i].members);
    return false;
}

mprof_method
method_without_parts(const char *lasting_name, uint32_t flags)
{
    return (mprof_method){.name = lasting_name,
                          .wrapper = "",
                          .type_name = "",
                          .member = lasting_name,
                          .parameters = "",
                          .flags = flags};
}

mprof_method
method_from_name(const char *lasting_name, string_table *strings)
{
    mprof_method method = method_without_parts(lasting_name, 0);
    const char *at = lasting_name, *end = at + strlen(at);
    const char *wrapper_end = g_str_has_prefix(at, WRAPPER_PREFIX) ? strstr(at, ") ") : NULL;
    if (wrapper_end) {
        method.wrapper = strings_part(strings, at + strlen(WRAPPER_PREFIX), wrapper_end);
        method.flags = MPROF_METHOD_WRAPPER;
        at = wrapper_end + 2;
    }
    const char *opening = strstr(at, " (");
    if (opening && end[-1] == ')') {
        method.parameters = strings_part(strings, opening + 2, end - 1);
        end = opening;
    }
    const char *colon = memchr(at, ':', (size_t)(end - at));
    if (colon) {
        method.type_name = strings_part(strings, at, colon);
        at = colon + 1;
    }
    method.member = strings_part(strings, at, end);
    if (wrapper_end && is_hidden(&method))
        method.flags |= MPROF_METHOD_HIDDEN;
    if (wrapper_end && waits(&method))
        method.flags |= MPROF_METHOD_WAITS;
    return method;
}

static const char *
without_keyword(const char *name)
{
    static const char *const keywords[][2] = {
        {"object", "System.Object"},   {"string", "System.String"},
        {"bool", "System.Boolean"},    {"char", "System.Char"},
        {"sbyte", "System.SByte"},     {"byte", "System.Byte"},
        {"int16", "System.Int16"},     {"uint16", "System.UInt16"},
        {"int", "System.Int32"},       {"uint", "System.UInt32"},
        {"long", "System.Int64"},      {"ulong", "System.UInt64"},
        {"single", "System.Single"},   {"double", "System.Double"},
        {"void", "System.Void"},       {"intptr", "System.IntPtr"},
        {"uintptr", "System.UIntPtr"}, {"typedbyref", "System.TypedReference"}};
    for (size_t i = 0; g_ascii_islower(*name) && i < G_N_ELEMENTS(keywords); i++)
        if (strcmp(name, keywords[i][0]) == 0)
            return keywords[i][1];
    return name;
}

/* Skips type arguments, from their '<' to their '>', and counts them. */
static const char *
skip_arguments(const char *at, unsigned *count)
{
    unsigned depth = 0;
    for (*count = 1; at[1]; at++) {
        if (*at == '<' || *at == '[')
            depth++;
        else if (*at == ',' && depth == 1)
            ++*count;
        else if ((*at == '>' || *at == ']') && --depth == 0)
            break;
    }
    return at;
}

void
type_key(const char *name, GString *key)
{
    unsigned arguments = 0, declared = 0;
    const char *start = without_keyword(name);
    char *end = g_string_set_size(key, strlen(start))->str;
    for (const char *at = start; *at; at++) {
        /* A '<' that begins a name is the compiler's: <Main>c__AnonStorey0. */
        if (*at == '<' && at > start && at[-1] != '.' && at[-1] != '/') {
            at = skip_arguments(at, &arguments);
        } else if (*at == '`') {
            unsigned arity = 0;
            for (; g_ascii_isdigit(at[1]); at++)
                arity = arity * 10 + (unsigned)(at[1] - '0');
            declared += arity;
        } else {
            *end++ = (char)(*at == '/' ? '.' : *at);
        }
    }
    g_string_truncate(key, (size_t)(end - key->str));
    if (arguments || declared)
        g_string_append_printf(key, "`%u", arguments ? arguments : declared);
}
