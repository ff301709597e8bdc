#include "tools/record/profiler_options.h"

#include "lib/support/options.h"
#include "lib/support/units.h"
#include "tools/suggest.h"

#include <inttypes.h>

/* Gives the value as Mono wants it, or NULL if it is wrong. */
typedef char *(*value_reader)(const char *typed);

typedef struct {
    const char *key;
    enum { SWITCH, EVENT, OPTIONAL_VALUE, VALUE } form; /* an event has a "no" form */
    const char *old_spelling; /* "" for what is on anyway, NULL for what is not there */
    value_reader read;
    const char *expected;
} known_option;

static char *
read_number(const char *typed, uint64_t least, uint64_t most, const char *unit)
{
    uint64_t number;
    if (!parse_count(typed, &number) || number < least || number > most)
        return NULL;
    return g_strdup_printf("%" PRIu64 "%s", number, unit);
}

static char *
read_number_with_unit(const char *typed, const char *unit, uint64_t most, const char *spelled_unit)
{
    g_autofree char *number = g_ascii_strdown(typed, -1);
    if (g_str_has_suffix(number, unit))
        number[strlen(number) - strlen(unit)] = '\0';
    else if (*spelled_unit)
        return NULL;
    return read_number(number, 1, most, spelled_unit);
}

static char *
read_frequency(const char *typed)
{
    const char *number = g_str_has_prefix(typed, "cycles/") ? strchr(typed, '/') + 1 : typed;
    return read_number_with_unit(number, "hz", 100000, "");
}

static char *
read_heapshot_mode(const char *typed)
{
    int64_t ns;
    if (!g_ascii_strcasecmp(typed, "ondemand") || !g_ascii_strcasecmp(typed, "on-demand"))
        return g_strdup("ondemand");
    if (parse_time(typed, &ns) && ns >= 1000000 && ns / 1000000 <= INT32_MAX)
        return g_strdup_printf("%" PRId64 "ms", ns / 1000000);
    return read_number_with_unit(typed, "gc", INT32_MAX, "gc");
}

static char *
read_frames(const char *typed)
{
    return read_number(typed, 0, 32, "");
}

static char *
read_count(const char *typed)
{
    return read_number(typed, 1, INT32_MAX, "");
}

static char *
read_port(const char *typed)
{
    return read_number(typed, 1, UINT16_MAX, "");
}

static char *
read_callspec(const char *typed)
{
    if (!*typed || strpbrk(typed, "\"'\\"))
        return NULL;
    return strchr(typed, ',') ? g_strdup_printf("\"%s\"", typed) : g_strdup(typed);
}

/* Only an old Mono has it, and that knows no quotes. */
static char *
read_coverage_filter(const char *typed)
{
    return *typed && strchr("+-", *typed) && typed[1] && !strchr(typed, ',') ? g_strdup(typed)
                                                                             : NULL;
}

static const known_option known_options[] = {
    {"calls", EVENT, "calls", NULL, NULL},
    {"alloc", EVENT, "alloc", NULL, NULL},
    {"gcalloc", EVENT, "alloc", NULL, NULL},
    {"exception", EVENT, "", NULL, NULL},
    {"monitor", EVENT, "", NULL, NULL},
    {"gc", EVENT, "", NULL, NULL},
    {"gcmove", EVENT, "", NULL, NULL},
    {"gcroot", EVENT, "", NULL, NULL},
    {"gchandle", EVENT, "", NULL, NULL},
    {"finalization", EVENT, "", NULL, NULL},
    {"jit", EVENT, "", NULL, NULL},
    {"legacy", EVENT, "", NULL, NULL},
    {"counter", EVENT, "counters", NULL, NULL},
    {"counters", EVENT, "counters", NULL, NULL},
    {"nodefaults", SWITCH, NULL, NULL, NULL},
    {"zip", SWITCH, "zip", NULL, NULL},
    {"heapshot-on-shutdown", SWITCH, NULL, NULL, NULL},
    {"heapshot", OPTIONAL_VALUE, "heapshot", read_heapshot_mode,
     "a time such as 500ms, a number of collections such as 5gc, or ondemand"},
    {"sample", OPTIONAL_VALUE, "sample", read_frequency, "a frequency from 1 to 100000"},
    {"sample-real", OPTIONAL_VALUE, "sampling-real,sample", read_frequency,
     "a frequency from 1 to 100000"},
    {"maxsamples", VALUE, "maxsamples", read_count, "a number from 1"},
    {"maxframes", VALUE, "maxframes", read_frames, "a number from 0 to 32"},
    {"calldepth", VALUE, "calldepth", read_count, "a number from 1"},
    {"callspec", VALUE, NULL, read_callspec, "methods such as N:Shop, or \"T:Shop.Cart,N:Demo\""},
    {"coverage", SWITCH, "coverage", NULL, NULL},
    {"covfilter", VALUE, "covfilter", read_coverage_filter,
     "+ or - before an assembly or class, such as +[app] or -[app]Shop.Cart"},
    {"port", VALUE, "port", read_port, "a number from 1 to 65535"},
};

static const known_option *
find_known(const char *key)
{
    for (size_t i = 0; i < G_N_ELEMENTS(known_options); i++)
        if (g_str_equal(known_options[i].key, key))
            return &known_options[i];
    return NULL;
}

/* The event that a key such as "noalloc" switches off, or NULL. */
static const known_option *
find_negated(const char *key)
{
    const known_option *known = g_str_has_prefix(key, "no") ? find_known(key + 2) : NULL;
    return known && known->form == EVENT ? known : NULL;
}

static char *
key_of(const char *option)
{
    return g_strndup(option, strcspn(option, "="));
}

profiler_options *
profiler_options_new(void)
{
    return g_ptr_array_new_with_free_func(g_free);
}

static void
forget(profiler_options *options, const char *key)
{
    g_autofree char *negated = g_strconcat("no", key, NULL);
    for (guint i = options->len; i--;)
        if (option_value(options->pdata[i], key) || g_str_equal(options->pdata[i], negated))
            g_ptr_array_remove_index(options, i);
}

static char *
describe_unknown(const char *key)
{
    if (g_str_equal(key, "output") || g_str_equal(key, "report"))
        return g_strdup_printf(
            "the profiler option '%s' is not for --options: name the log with -o.", key);
    suggestion meant = {.typed = g_str_equal(key, "hsmode") ? "heapshot" : key};
    for (size_t i = 0; i < G_N_ELEMENTS(known_options); i++)
        suggestion_offer(&meant, known_options[i].key);
    g_autofree char *hint = suggestion_sentence(&meant, "");
    return g_strdup_printf("unknown profiler option '%s'.%s", key, hint);
}

static char *
add_one(profiler_options *options, const char *item)
{
    g_auto(GStrv) parts = g_strsplit(item, "=", 2);
    g_autofree char *key = g_ascii_strdown(g_strstrip(parts[0]), -1);
    const known_option *known = find_known(key) ? find_known(key) : find_negated(key);
    if (!known)
        return describe_unknown(key);
    if (parts[1] && !known->read)
        return g_strdup_printf("the profiler option '%s' takes no value.", key);
    g_autofree char *value = parts[1] ? known->read(g_strstrip(parts[1])) : NULL;
    if (!value && (parts[1] || known->form == VALUE))
        return g_strdup_printf("the profiler option '%s' takes %s: not '%s'.", key, known->expected,
                               parts[1] ? parts[1] : "");
    if (known->read != read_coverage_filter) /* these add up */
        forget(options, known->key);
    if (known->read == read_frequency) {
        forget(options, "sample");
        forget(options, "sample-real");
    }
    /* Mono takes nodefaults only in first place. */
    g_ptr_array_insert(options, g_str_equal(key, "nodefaults") ? 0 : -1,
                       g_strjoin("=", key, value, NULL));
    return NULL;
}

/* Takes the text up to a comma outside quotes. NULL if a quote is not closed. */
static char *
next_item(const char **rest)
{
    GString *item = g_string_new(NULL);
    bool quoted = false;
    for (; **rest && (quoted || **rest != ','); (*rest)++) {
        if (**rest == '"' || **rest == '\'')
            quoted = !quoted;
        else
            g_string_append_c(item, **rest);
    }
    *rest += **rest == ',';
    return g_string_free(item, quoted);
}

char *
profiler_options_add(profiler_options *options, const char *typed)
{
    static const char *const pasted_prefixes[] = {"--profile=", "log:"};
    const char *rest = typed + strspn(typed, " ");
    for (size_t i = 0; i < G_N_ELEMENTS(pasted_prefixes); i++)
        rest += g_str_has_prefix(rest, pasted_prefixes[i]) ? strlen(pasted_prefixes[i]) : 0;
    char *mistake = NULL;
    while (*rest && !mistake) {
        g_autofree char *item = next_item(&rest);
        if (!item)
            mistake = g_strdup("a quote in --options is not closed.");
        else if (*g_strstrip(item))
            mistake = add_one(options, item);
    }
    return mistake;
}

const char *
profiler_option(const profiler_options *options, const char *key)
{
    const char *value = NULL;
    for (guint i = 0; i < options->len && !value; i++)
        value = option_value(options->pdata[i], key);
    return value;
}

bool
records_calls(const profiler_options *options)
{
    return profiler_option(options, "calls") != NULL;
}

/* NULL if 4.8 has no such option, and "" if it needs no word for it. */
static char *
spell_old(const char *option)
{
    if (g_str_equal(option, "nocalls") || g_str_equal(option, "noalloc"))
        return g_strdup("");
    g_autofree char *key = key_of(option);
    const known_option *known = find_known(key);
    if (!known || !known->old_spelling)
        return NULL;
    const char *value = strchr(option, '=');
    if (value && known->read == read_frequency)
        return g_strconcat(known->old_spelling, "=cycles/", value + 1, NULL);
    return g_strconcat(known->old_spelling, value, NULL);
}

const char *
profiler_options_unsupported(const profiler_options *options, dialect spoken)
{
    for (guint i = 0; i < options->len; i++) {
        g_autofree char *old = spell_old(options->pdata[i]);
        if (spoken == DIALECT_OLD ? !old : g_str_has_prefix(options->pdata[i], "cov"))
            return options->pdata[i];
    }
    return NULL;
}

static void
append_option(GString *all, const char *option)
{
    if (option && *option)
        g_string_append_printf(all, "%s%s", all->len ? "," : "", option);
}

char *
profiler_options_spell(const profiler_options *options, dialect spoken)
{
    GString *all = g_string_new(NULL);
    if (spoken == DIALECT_OLD && !records_calls(options))
        append_option(all, "nocalls");
    if (spoken == DIALECT_OLD && !profiler_option(options, "alloc") &&
        !profiler_option(options, "gcalloc"))
        append_option(all, "noalloc");
    for (guint i = 0; i < options->len; i++) {
        g_autofree char *old = spell_old(options->pdata[i]);
        if (spoken == DIALECT_OLD)
            append_option(all, old);
        else if (g_str_equal(options->pdata[i], "noalloc"))
            append_option(all, "nogcalloc"); /* Mono's noalloc also drops collections and roots */
        else if (!g_str_equal(options->pdata[i], "nocalls"))
            append_option(all, options->pdata[i]);
    }
    return g_string_free(all, FALSE);
}

char *
spell_output(const char *path, dialect spoken)
{
    if (spoken == DIALECT_OLD && strchr(path, ','))
        return NULL;
    /* These would start a command, name a descriptor, or change how the file is named. */
    GString *option = g_string_new(strchr("|#+-", path[0]) ? "output=./" : "output=");
    for (const char *at = path; *at; at++) {
        if (spoken == DIALECT_CURRENT && strchr(",\"'\\", *at))
            g_string_append_c(option, '\\');
        g_string_append_c(option, *at);
    }
    return g_string_free(option, FALSE);
}
