#include "lib/analysis/method_search.h"

#include <glib.h>
#include <string.h>

enum { MAX_LISTED = 6 };

/* Only the closest kind of match counts. */
typedef enum {
    MATCH_NONE,
    MATCH_SIMILAR, /* good only as a suggestion */
    MATCH_WRAPPER,
    MATCH_ANY_CASE,
    MATCH_PART,
    MATCH_WHOLE
} match;

/* Drops blanks, arities ("`1") and perhaps type arguments, and makes each separator one dot. */
static char *
plain(const char *name, bool keep_type_arguments)
{
    GString *text = g_string_new(NULL);
    size_t depth = 0;
    for (const char *at = name; *at; at++) {
        bool after_separator = !text->len || text->str[text->len - 1] == '.';
        if (*at == '`')
            at += strspn(at + 1, "0123456789");
        else if (*at == '<' && !keep_type_arguments && !after_separator)
            depth++;
        else if (depth)
            depth -= *at == '>';
        else if (!strchr(" \t.:/+", *at))
            g_string_append_c(text, *at);
        else if (!g_ascii_isspace(*at) && !after_separator)
            g_string_append_c(text, '.');
    }
    return g_string_free(text, FALSE);
}

/* The pattern must match from the start of a name's part to the end, with or without parameters. */
static bool
matches_tail(const char *pattern, const char *name)
{
    g_autofree char *tail = g_strconcat("*.", pattern, NULL);
    g_autofree char *dotted = g_strconcat(".", name, NULL);
    if (g_pattern_match_simple(tail, dotted))
        return true;
    char *parameters = strrchr(dotted, '(');
    if (parameters)
        *parameters = '\0';
    return g_pattern_match_simple(tail, dotted);
}

static match
match_plain(const char *pattern, const char *name)
{
    if (matches_tail(pattern, name))
        return MATCH_PART;
    g_autofree char *small_pattern = g_ascii_strdown(pattern, -1);
    g_autofree char *small_name = g_ascii_strdown(name, -1);
    if (matches_tail(small_pattern, small_name))
        return MATCH_ANY_CASE;
    small_pattern[strcspn(small_pattern, "(")] = '\0';
    const char *dot = strrchr(small_pattern, '.');
    return strstr(small_name, dot ? dot + 1 : small_pattern) ? MATCH_SIMILAR : MATCH_NONE;
}

static match
match_method(const mprof_method *method, const char *typed)
{
    if (strcmp(method->name, typed) == 0)
        return MATCH_WHOLE;
    const char *unwrapped = *method->wrapper ? strchr(method->name, ')') : NULL;
    g_autofree char *pattern = plain(typed, true);
    match best = g_pattern_match_simple(typed, method->name) ? MATCH_PART : MATCH_NONE;
    for (int keep_type_arguments = 0; keep_type_arguments < 2; keep_type_arguments++) {
        g_autofree char *name =
            plain(unwrapped ? unwrapped + 1 : method->name, keep_type_arguments);
        match found = match_plain(pattern, name);
        best = MAX(best, found);
    }
    return unwrapped ? MIN(best, MATCH_WRAPPER) : best;
}

mprof_status
method_search(const mprof_log *log, const uint32_t *methods, size_t count, const char *typed,
              uint32_t *found, mprof_error *error)
{
    g_autoptr(GString) list = g_string_new(NULL);
    match best = MATCH_NONE;
    size_t matches = 0;
    for (size_t i = 0; i < count; i++) {
        if (!methods[i])
            continue;
        const mprof_method *method = mprof_log_method(log, methods[i]);
        match quality = match_method(method, typed);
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
