#include "lib/support/names.h"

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

/* As in a method's name, as a class, and as in C#. The first two alone are no value types. */
static const struct {
    const char *logged, *type, *source;
} KEYWORDS[] = {{"object", "System.Object", "object"},
                {"string", "System.String", "string"},
                {"bool", "System.Boolean", "bool"},
                {"char", "System.Char", "char"},
                {"sbyte", "System.SByte", "sbyte"},
                {"byte", "System.Byte", "byte"},
                {"int16", "System.Int16", "short"},
                {"uint16", "System.UInt16", "ushort"},
                {"int", "System.Int32", "int"},
                {"uint", "System.UInt32", "uint"},
                {"long", "System.Int64", "long"},
                {"ulong", "System.UInt64", "ulong"},
                {"single", "System.Single", "float"},
                {"double", "System.Double", "double"},
                {"void", "System.Void", "void"},
                {"intptr", "System.IntPtr", "IntPtr"},
                {"uintptr", "System.UIntPtr", "UIntPtr"},
                {"System.Decimal", "System.Decimal", "decimal"},
                {"typedbyref", "System.TypedReference", "TypedReference"}};

const char *
name_without_keyword(const char *type)
{
    for (size_t i = 0; g_ascii_islower(*type) && i < G_N_ELEMENTS(KEYWORDS); i++)
        if (strcmp(type, KEYWORDS[i].logged) == 0)
            return KEYWORDS[i].type;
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

static size_t
length_of(name_part part)
{
    return (size_t)(part.end - part.start);
}

static bool
begins(name_part part, const char *prefix)
{
    return length_of(part) >= strlen(prefix) && memcmp(part.start, prefix, strlen(prefix)) == 0;
}

static bool
equals(name_part part, const char *text)
{
    return length_of(part) == strlen(text) && begins(part, text);
}

static void
append(GString *out, name_part part)
{
    g_string_append_len(out, part.start, (gssize)length_of(part));
}

/* The first of these characters outside any brackets, or the end. */
static const char *
find_outside(const char *at, const char *end, const char *wanted)
{
    for (int depth = 0; at < end && (depth || !strchr(wanted, *at)); at++)
        depth += (*at == '<' || *at == '[') - (*at == '>' || *at == ']');
    return at;
}

/* Past the '>' that goes with a '<', or the end. */
static const char *
past_brackets(const char *at, const char *end)
{
    at = find_outside(at + 1, end, ">");
    return at + (at < end);
}

/* An identifier of the compiler's may begin with brackets. */
static name_part
identifier_at(const char *at, const char *end)
{
    const char *tail = at < end && *at == '<' ? past_brackets(at, end) : at;
    return (name_part){at, find_outside(tail, end, "./<[&*")};
}

bool
name_is_value_type(const char *type)
{
    static const char *const others[] = {"System.DateTime",
                                         "System.TimeSpan",
                                         "System.Guid",
                                         "System.ValueTuple",
                                         "System.Collections.DictionaryEntry",
                                         "System.Collections.Generic.KeyValuePair",
                                         "System.Collections.Generic.List.Enumerator",
                                         "System.Collections.Generic.Dictionary.Enumerator"};
    name_part bare = {type, type + name_length_without_arguments(type)};
    for (size_t i = 2; i < G_N_ELEMENTS(KEYWORDS); i++)
        if (equals(bare, KEYWORDS[i].type))
            return true;
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        if (equals(bare, others[i]))
            return true;
    return false;
}

/* What the identifiers that a compiler made up say about a name. */
typedef struct {
    const char *role;       /* NULL if it has none */
    name_part owner, local; /* the method in the source, and a local function in that */
    char number[32];        /* tells those of one owner and role apart */
} origin;

/* Of mcs, then of Roslyn, whose iterators and async methods look alike. */
static const struct {
    const char *prefix, *role;
} ROLES[] = {{"c__AnonStorey", "closure"},
             {"c__Iterator", "iterator"},
             {"c__async", "async"},
             {"__Finally", "finally"},
             {"m__Finally", "finally"},
             {"m__", "lambda"},
             {"b__", "lambda"},
             {"g__", "local function"},
             {"c", "closure"},
             {"d", "state machine"}};

/* Reads "<OWNER>TAIL", where the owner may be of that form too. False for any other identifier. */
static bool
read_origin(name_part word, origin *o) /* NOLINT(misc-no-recursion): the name is short */
{
    if (!begins(word, "<"))
        return false;
    name_part tail = {past_brackets(word.start, word.end), word.end};
    size_t i = 0;
    while (i < G_N_ELEMENTS(ROLES) && !begins(tail, ROLES[i].prefix))
        i++;
    if (i == G_N_ELEMENTS(ROLES))
        return false;
    name_part owner = {word.start + 1, tail.start - 1};
    bool is_nested = read_origin(owner, o);
    if (!is_nested && length_of(owner))
        o->owner = owner;
    /* A lambda cannot be an iterator. */
    o->role = is_nested && strcmp(o->role, "lambda") == 0 && !begins(tail, "m__") ? "async lambda"
                                                                                  : ROLES[i].role;
    if (begins(tail, "g__")) {
        o->local = (name_part){tail.start + strlen("g__"), find_outside(tail.start, tail.end, "|")};
        tail.start = o->local.end;
    }
    for (const char *at = tail.start; at < tail.end && *at != '`'; at++) {
        if (g_ascii_isdigit(*at) && *o->number && !g_ascii_isdigit(at[-1]))
            g_strlcat(o->number, ".", sizeof o->number);
        if (g_ascii_isdigit(*at))
            g_strlcat(o->number, (char[]){*at, '\0'}, sizeof o->number);
    }
    return true;
}

typedef struct {
    GString *out;
    bool namespaces, parameters, keywords;
} speller;

static void spell_types(const speller *s, name_part list);

/* Without its arity, and without the marks of an anonymous type or of shared generic code. */
static void
spell_identifier(const speller *s, name_part word)
{
    static const char *const shared[] = {"_REF", "_INST", "_GSHAREDVT"};
    word.end = find_outside(word.start, word.end, "`");
    if (begins(word, "<>__Anon") || begins(word, "<>f__Anon"))
        word.start = strchr(word.start, 'A');
    name_part tail = {begins(word, "<") ? past_brackets(word.start, word.end) : word.end, word.end};
    if (begins(tail, "__T") || begins(tail, "j__T")) /* an anonymous type's parameter */
        word = (name_part){strchr(tail.start, 'T'), strchr(tail.start, 'T') + 1};
    for (size_t i = 0; i < G_N_ELEMENTS(shared); i++)
        if (length_of(word) > strlen(shared[i]) &&
            equals((name_part){word.end - strlen(shared[i]), word.end}, shared[i]))
            word.end -= strlen(shared[i]);
    append(s->out, word);
}

/* Spells "A.B/C<ARGUMENTS>[]", but for what goes into the origin. */
static void
spell_path(const speller *s, name_part name, origin *o) /* NOLINT(misc-no-recursion) */
{
    size_t start = s->out->len;
    const char *at = name.start;
    name_part element = {at, find_outside(at, name.end, "[&*")};
    for (size_t i = 0; s->keywords && i < G_N_ELEMENTS(KEYWORDS); i++) {
        if (equals(element, KEYWORDS[i].logged) || equals(element, KEYWORDS[i].type)) {
            g_string_append(s->out, KEYWORDS[i].source);
            append(s->out, (name_part){element.end, name.end});
            return;
        }
    }
    for (char separator = '/'; separator == '.' || separator == '/';) {
        name_part word = identifier_at(at, name.end);
        if (!read_origin(word, o)) {
            if (separator == '.' && !s->namespaces && !begins(word, "<"))
                g_string_truncate(s->out, start);
            g_string_append(s->out, s->out->len > start ? "." : "");
            spell_identifier(s, word);
        }
        at = word.end;
        if (at < name.end && *at == '<') {
            const char *closing = find_outside(at + 1, name.end, ">");
            g_string_append_c(s->out, '<');
            spell_types(s, (name_part){at + 1, closing});
            g_string_append_c(s->out, '>');
            at = closing + (closing < name.end);
        }
        separator = *(at < name.end ? at : "");
        at += separator == '.' || separator == '/';
    }
    append(s->out, (name_part){at, name.end});
}

/* Appends ".Member". For one that the source has under another name, returns what it is. */
static const char *
spell_member(const speller *s, name_part member) /* NOLINT(misc-no-recursion) */
{
    static const char *const accessors[][2] = {
        {"get_", "get"}, {"set_", "set"}, {"add_", "add"}, {"remove_", "remove"}};
    if (equals(member, ".ctor") || equals(member, ".cctor"))
        return equals(member, ".ctor") ? "constructor" : "static constructor";
    g_string_append_c(s->out, '.');
    /* An explicit implementation begins with its interface. */
    const char *last = member.start, *role = NULL;
    for (const char *dot; (dot = find_outside(last, member.end, ".")) < member.end;)
        last = dot + 1;
    if (last != member.start && s->namespaces) {
        spell_path(s, (name_part){member.start, last - 1}, &(origin){0});
        g_string_append_c(s->out, '.');
    }
    member.start = last;
    for (size_t i = 0; !role && i < G_N_ELEMENTS(accessors); i++) {
        if (begins(member, accessors[i][0])) {
            role = accessors[i][1];
            member.start += strlen(accessors[i][0]);
        }
    }
    name_part word = identifier_at(member.start, member.end);
    append(s->out, word);
    if (word.end + 1 < member.end && *word.end == '<') {
        g_string_append_c(s->out, '<');
        spell_types(s, (name_part){word.end + 1, member.end - 1});
        g_string_append_c(s->out, '>');
    } else {
        append(s->out, (name_part){word.end, member.end});
    }
    return role;
}

/* Appends ".Owner.Local (role", and leaves the bracket open. */
static void
spell_origin(const speller *s, const origin *o) /* NOLINT(misc-no-recursion) */
{
    const char *owner_role = o->owner.start ? spell_member(s, o->owner) : NULL;
    if (o->local.start)
        g_string_append_printf(s->out, ".%.*s", (int)length_of(o->local), o->local.start);
    g_string_append_printf(s->out, " (%s", o->role);
    if (s->parameters && *o->number)
        g_string_append_printf(s->out, " %s", o->number);
    if (owner_role)
        g_string_append_printf(s->out, " in %s", owner_role);
}

static void
spell_types(const speller *s, name_part list) /* NOLINT(misc-no-recursion) */
{
    for (const char *at = list.start, *end; at < list.end; at = end + 1) {
        end = find_outside(at, list.end, ",");
        g_string_append(s->out, at > list.start ? ", " : "");
        origin o = {0};
        spell_path(s, (name_part){at + (*at == ' '), end}, &o);
        if (o.role) {
            spell_origin(s, &o);
            g_string_append_c(s->out, ')');
        }
    }
}

static void
spell_method(const speller *s, name_parts p)
{
    static const char runtime[] = "__icall_wrapper_";
    if (begins(p.member, runtime)) {
        append(s->out, (name_part){p.member.start + strlen(runtime), p.member.end});
        g_string_append(s->out, " (runtime)");
        return;
    }
    origin o = {0};
    spell_path(s, p.type, &o);
    bool is_body = read_origin(identifier_at(p.member.start, p.member.end), &o) ||
                   equals(p.member, "MoveNext");
    if (o.role) {
        spell_origin(s, &o);
        if (!is_body) {
            g_string_append(s->out, ", ");
            size_t dot = s->out->len;
            const char *role = spell_member(s, p.member);
            if (s->out->len > dot)
                g_string_erase(s->out, (gssize)dot, 1);
            else
                g_string_append(s->out, role);
        }
        g_string_append_c(s->out, ')');
    } else {
        const char *role = spell_member(s, p.member);
        if (s->parameters && (!role || length_of(p.parameters))) {
            g_string_append_c(s->out, '(');
            spell_types(s, p.parameters);
            g_string_append_c(s->out, ')');
        }
        if (role)
            g_string_append_printf(s->out, " (%s)", role);
    }
    if (equals(p.wrapper, "managed-to-native"))
        g_string_append(s->out, " (native)");
    else if (p.wrapper.start)
        g_string_append_printf(s->out, " (%.*s)", (int)length_of(p.wrapper), p.wrapper.start);
}

void
name_spell(const char *logged, name_detail detail, GString *out)
{
    enum { LONGEST = 2000 }; /* which bounds the recursion */
    speller s = {out, detail == NAME_NAMESPACES || detail == NAME_FULL,
                 detail == NAME_PARAMETERS || detail == NAME_FULL, detail != NAME_OF_CLASS};
    name_parts parts = name_split(logged);
    bool is_method = parts.type.start && parts.parameters.start;
    if (detail == NAME_AS_LOGGED || strlen(logged) > LONGEST ||
        (!is_method && strpbrk(logged, " :")))
        g_string_append(out, logged);
    else if (is_method)
        spell_method(&s, parts);
    else
        spell_types(&s, parts.member);
}

bool
name_abridge(GString *spelled)
{
    /* The last type arguments, and then the parameters. A role's bracket follows a blank. */
    const char *end = spelled->str + spelled->len;
    name_part list = {0};
    for (const char *pair = "<>()"; *pair && !list.start; pair += 2) {
        for (const char *at = spelled->str + 1; at < end; at++) {
            if (*at != pair[0] || strchr(" .", at[-1]))
                continue;
            const char *closing = find_outside(at + 1, end, (char[]){pair[1], '\0'});
            if (closing < end && (size_t)(closing - at) > strlen("<.."))
                list = (name_part){at + 1, closing};
            at = closing;
        }
    }
    if (!list.start)
        return false;
    gssize position = list.start - spelled->str;
    g_string_insert(g_string_erase(spelled, position, (gssize)length_of(list)), position, "..");
    return true;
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

/* Every name that is at all similar has the last word before any brackets, in some case. */
static bool
has_last_word(const char *typed, const char *method)
{
    name_part word = {.end = typed + strcspn(typed, "(<`")};
    while (word.end > typed && !g_ascii_isalnum(word.end[-1]))
        word.end--;
    for (word.start = word.end; word.start > typed && g_ascii_isalnum(word.start[-1]);)
        word.start--;
    const char firsts[] = {g_ascii_tolower(*word.start), g_ascii_toupper(*word.start), '\0'};
    for (const char *at = method; length_of(word) && (at = strpbrk(at, firsts)); at++)
        if (g_ascii_strncasecmp(at, word.start, length_of(word)) == 0)
            return true;
    return !length_of(word);
}

bool
name_match_whole(const char *typed, const char *method)
{
    if (!has_last_word(typed, method))
        return false;
    name_parts parts = name_split(method);
    const char *unwrapped = parts.type.start ? parts.type.start : parts.member.start;
    g_autofree char *bare = g_strndup(unwrapped, (size_t)(parts.member.end - unwrapped));
    return g_pattern_match_simple(typed, method) || g_pattern_match_simple(typed, bare) ||
           g_pattern_match_simple(typed, bare + (parts.member.start - unwrapped)) ||
           g_pattern_match_simple(typed, g_strdelimit(bare, ":/", '.'));
}

name_match
name_match_method(const char *typed, const char *method)
{
    if (!has_last_word(typed, method))
        return MATCH_NONE;
    if (name_match_whole(typed, method))
        return MATCH_WHOLE;
    g_autoptr(GString) spelled = g_string_new(NULL);
    for (name_detail detail = NAME_SHORT; detail <= NAME_FULL; detail++) {
        name_spell(method, detail, g_string_truncate(spelled, 0));
        if (g_pattern_match_simple(typed, spelled->str))
            return MATCH_ENDING;
    }
    name_parts parts = name_split(method);
    const char *unwrapped = parts.type.start ? parts.type.start : parts.member.start;
    name_match without_arguments = match_loosely(typed, unwrapped, false);
    name_match with_arguments = match_loosely(typed, unwrapped, true);
    return MAX(without_arguments, with_arguments);
}

const char *
name_of_file(const char *path)
{
    const char *part = path + strlen(path);
    while (part > path && part[-1] != '/' && part[-1] != '\\')
        part--;
    return part;
}
