#include "lib/analysis/method_search.h"

#include "lib/support/names.h"
#include "lib/view/names.h"

enum { MAX_LISTED = 6 };

/* An ending is as good as a whole name here, so that a rival is listed and not passed over. A
 * wrapper comes after any other method. */
static name_match
closeness(const mprof_method *method, const char *typed)
{
    if (strcmp(typed, method->name) == 0)
        return MATCH_WHOLE;
    name_match match = name_match_method(typed, method->name);
    return MIN(match, *method->wrapper ? MATCH_WRAPPER : MATCH_ENDING);
}

mprof_status
method_search(const mprof_log *log, const uint32_t *methods, size_t count, const char *typed,
              uint32_t *found, mprof_error *error)
{
    g_autoptr(GString) list = g_string_new(NULL);
    name_match best = MATCH_NONE;
    size_t matches = 0;
    for (size_t i = 0; i < count; i++) {
        if (!methods[i])
            continue;
        const mprof_method *method = mprof_log_method(log, methods[i]);
        name_match quality = closeness(method, typed);
        if (quality < best)
            continue;
        if (quality > best) {
            best = quality;
            matches = 0;
            g_string_truncate(list, 0);
        }
        *found = methods[i];
        if (++matches <= MAX_LISTED)
            g_string_append_printf(list, "%s\"%s\"", list->len ? ", " : "", method->name);
    }
    if (matches > MAX_LISTED)
        g_string_append_printf(list, " and %zu more", matches - MAX_LISTED);
    if (best <= MATCH_SIMILAR)
        return mprof_fail(error, MPROF_ERROR_NO_DATA, "no method matches \"%s\"; %s %s", typed,
                          best ? "similar are" : "there are", matches ? list->str : "none");
    if (matches > 1)
        return mprof_fail(error, MPROF_ERROR_OPTION, "\"%s\" matches %zu methods; choose from %s",
                          typed, matches, list->str);
    return MPROF_OK;
}

bool
method_is_state_machine(const mprof_method *method)
{
    return g_str_equal(method->member, "MoveNext") && strstr(method->type_name, "/<");
}

uint32_t
method_search_body(const mprof_log *log, const uint32_t *methods, size_t count, uint32_t method)
{
    static const char *const roles[] = {" (async)", " (iterator)", " (state machine)", NULL};
    g_autoptr(GString) own = g_string_new(NULL), other = g_string_new(NULL);
    name_spell(method_label(log, method), NAME_NAMESPACES, own);
    uint32_t body = 0;
    size_t bodies = 0;
    for (size_t i = 0; i < count; i++) {
        if (!method_is_state_machine(mprof_log_method(log, methods[i])))
            continue;
        name_spell(method_label(log, methods[i]), NAME_NAMESPACES, g_string_truncate(other, 0));
        if (g_str_has_prefix(other->str, own->str) &&
            g_strv_contains(roles, other->str + own->len)) {
            body = methods[i];
            bodies++;
        }
    }
    return bodies == 1 ? body : method;
}
