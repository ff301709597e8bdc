#include "lib/support/names.h"

#include <stdbool.h>

#define WRAPPER_PREFIX "(wrapper "

name_parts
name_split(const char *method)
{
    name_parts parts = {0};
    const char *at = method, *end = at + strlen(at);
    const char *wrapper_end = g_str_has_prefix(at, WRAPPER_PREFIX) ? strstr(at, ") ") : NULL;
    if (wrapper_end) {
        parts.wrapper = (name_part){at + strlen(WRAPPER_PREFIX), wrapper_end};
        at = wrapper_end + 2;
    }
    const char *opening = strstr(at, " (");
    if (opening && end[-1] == ')') {
        parts.parameters = (name_part){opening + 2, end - 1};
        end = opening;
    }
    const char *colon = memchr(at, ':', (size_t)(end - at));
    if (colon)
        parts.type = (name_part){at, colon};
    parts.member = (name_part){colon ? colon + 1 : at, end};
    return parts;
}

const char *
name_without_keyword(const char *type)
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
    for (size_t i = 0; g_ascii_islower(*type) && i < G_N_ELEMENTS(keywords); i++)
        if (strcmp(type, keywords[i][0]) == 0)
            return keywords[i][1];
    return type;
}

/* From the '<' of type arguments to their '>', and counts them. Anywhere else it stays put, as at a
 * '<' that begins a name, which is the compiler's: <Main>c__AnonStorey0. */
static const char *
skip_arguments(const char *name, const char *at, unsigned *count)
{
    if (*at != '<' || at == name || at[-1] == '.' || at[-1] == '/')
        return at;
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

size_t
name_length_without_arguments(const char *name)
{
    unsigned count;
    const char *at = name, *last;
    while (*at && ((last = skip_arguments(name, at, &count)) == at || strcmp(last, ">") != 0))
        at = last + 1;
    return (size_t)(at - name);
}

/* Drops arities ("`1") and perhaps type arguments, and returns how many there were. */
static unsigned
strip(const char *name, bool keep_arguments, GString *out)
{
    unsigned arguments = 0, declared = 0;
    g_string_truncate(out, 0);
    for (const char *at = name, *last; *at; at = last + 1) {
        last = keep_arguments ? at : skip_arguments(name, at, &arguments);
        if (*at == '`') {
            declared += (unsigned)g_ascii_strtoull(at + 1, NULL, 10);
            last += strspn(at + 1, "0123456789");
        } else if (last == at) {
            g_string_append_c(out, *at == '/' ? '.' : *at);
        }
    }
    return arguments ? arguments : declared;
}

void
name_type_key(const char *type, GString *key)
{
    unsigned arity = strip(name_without_keyword(type), false, key);
    if (arity)
        g_string_append_printf(key, "`%u", arity);
}

/* Without blanks and arities, and with one dot for each separator and before the start. */
static char *
loosen(const char *name, bool keep_arguments)
{
    g_autoptr(GString) dotted = g_string_new(".");
    for (; *name; name++)
        if (strchr(".:/+", *name) ? dotted->str[dotted->len - 1] != '.' : !g_ascii_isspace(*name))
            g_string_append_c(dotted, strchr(":/+", *name) ? '.' : *name);
    GString *loose = g_string_new(NULL);
    strip(dotted->str, keep_arguments, loose);
    return g_string_free(loose, FALSE);
}

static bool
matches_ending(const char *pattern, const char *name)
{
    g_autofree char *ending = g_strconcat("*", pattern, NULL);
    const char *parameters = strrchr(name, '(');
    g_autofree char *bare = g_strndup(name, parameters ? (size_t)(parameters - name) : 0);
    return g_pattern_match_simple(ending, name) || g_pattern_match_simple(ending, bare);
}

static name_match
match_loosely(const char *typed, const char *unwrapped, bool keep_arguments)
{
    g_autofree char *pattern = loosen(typed, true), *name = loosen(unwrapped, keep_arguments);
    if (matches_ending(pattern, name))
        return MATCH_ENDING;
    g_autofree char *low_pattern = g_ascii_strdown(pattern, -1), *low = g_ascii_strdown(name, -1);
    if (matches_ending(low_pattern, low))
        return MATCH_ANY_CASE;
    low_pattern[strcspn(low_pattern, "(")] = '\0';
    return strstr(low, strrchr(low_pattern, '.') + 1) ? MATCH_SIMILAR : MATCH_NONE;
}

name_match
name_match_method(const char *typed, const char *method)
{
    name_parts parts = name_split(method);
    const char *unwrapped = parts.type.start ? parts.type.start : parts.member.start;
    g_autofree char *bare = g_strndup(unwrapped, (size_t)(parts.member.end - unwrapped));
    if (g_pattern_match_simple(typed, method) || g_pattern_match_simple(typed, bare) ||
        g_pattern_match_simple(typed, bare + (parts.member.start - unwrapped)) ||
        g_pattern_match_simple(typed, g_strdelimit(bare, ":/", '.')))
        return MATCH_WHOLE;
    name_match without_arguments = match_loosely(typed, unwrapped, false);
    name_match with_arguments = match_loosely(typed, unwrapped, true);
    return MAX(without_arguments, with_arguments);
}
