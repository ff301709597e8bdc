#include "lib/pipeline/selection.h"

#include "lib/support/names.h"
#include "lib/support/options.h"
#include "lib/support/units.h"
#include "lib/view/names.h"

enum { MOST_LISTED = 24 };

static bool
parse_bound(const char *const *options, const char *key, int64_t *bound, mprof_error *failure)
{
    const char *value = options_get(options, key);
    return !value || parse_time(value, bound) ||
           fail(failure, MPROF_ERROR_OPTION,
                "--%s takes a time with its unit, such as 1.5s or 200ms, not \"%s\"", key, value);
}

bool
selection_parse(selection *s, const char *const *options, mprof_error *failure)
{
    static const char *const keys[] = {"thread",    "from",     "to",   "include", "exclude",
                                       "max-depth", "raw-time", "mine", NULL};
    *s = (selection){.from = INT64_MIN, .to = INT64_MAX};
    const char *unknown = options_unknown(options, keys),
               *depth = options_get(options, "max-depth");
    uint64_t max_depth = UINT32_MAX;
    if (unknown)
        return fail(failure, MPROF_ERROR_OPTION, "there is no filter \"%s\"", unknown);
    if (!options_switch(options, "mine", &s->mine))
        return fail(failure, MPROF_ERROR_OPTION, "--mine takes yes or no, not \"%s\"",
                    options_get(options, "mine"));
    if (depth && (!parse_count(depth, &max_depth) || !max_depth))
        return fail(failure, MPROF_ERROR_OPTION, "--max-depth takes a number from 1, not \"%s\"",
                    depth);
    if (!options_switch(options, "raw-time", &s->has_raw_times))
        return fail(failure, MPROF_ERROR_OPTION, "--raw-time takes yes or no");
    if (!parse_bound(options, "from", &s->from, failure) ||
        !parse_bound(options, "to", &s->to, failure))
        return false;
    if (s->from >= s->to)
        return fail(failure, MPROF_ERROR_OPTION, "--from must be earlier than --to");
    s->max_depth = (uint32_t)MIN(max_depth, UINT32_MAX);
    s->options = options && *options ? g_strdupv((char **)options) : NULL;
    return true;
}

void
selection_clear(selection *s)
{
    g_strfreev(s->options);
    g_free(s->threads);
    g_free(s->methods);
}

static void
end_list(GString *list, uint32_t count)
{
    if (count > MOST_LISTED)
        g_string_append_printf(list, ", and %u more", count - MOST_LISTED);
    if (!count)
        g_string_append(list, "none");
}

static void
fail_on_thread(mprof_log *log, const char *wanted)
{
    const mprof_thread *by_number[MOST_LISTED] = {0};
    for (uint32_t id = 1; id <= log->summary.threads; id++)
        if (mprof_log_thread(log, id)->number - 1 < MOST_LISTED)
            by_number[mprof_log_thread(log, id)->number - 1] = mprof_log_thread(log, id);
    g_autoptr(GString) list = g_string_new(NULL);
    for (size_t i = 0; i < MOST_LISTED && by_number[i]; i++)
        g_string_append_printf(list, "%s%zu%s%s", i ? ", " : "", i + 1,
                               by_number[i]->name ? " " : "",
                               by_number[i]->name ? by_number[i]->name : "");
    end_list(list, log->summary.threads);
    fail(&log->failure, MPROF_ERROR_NO_DATA, "no thread matches \"%s\"; the threads are: %s",
         wanted, list->str);
}

static void
choose_threads(selection *s, mprof_log *log, const char *wanted)
{
    uint64_t number;
    bool is_number = parse_count(wanted, &number), found = false;
    s->thread_count = log->summary.threads + 1;
    if (!s->threads)
        s->threads = g_new0(bool, s->thread_count);
    g_autofree char *valid = g_utf8_make_valid(wanted, -1), *glob = g_utf8_strdown(valid, -1);
    for (uint32_t id = 1; id < s->thread_count; id++) {
        const mprof_thread *thread = mprof_log_thread(log, id);
        g_autofree char *name = thread->name ? g_utf8_strdown(thread->name, -1) : NULL;
        if (is_number ? thread->number == number : name && g_pattern_match_simple(glob, name))
            found = s->threads[id] = true;
    }
    if (!found)
        fail_on_thread(log, wanted);
}

/* A filter can also name a method's class or assembly. One that may be of several assemblies, such
 * as two versions of one, matches if all do. */
static bool
matches_whole(const mprof_method *method, const char *glob, const bool *assemblies)
{
    bool in_assembly = method->candidate_count != 0;
    for (uint32_t i = 0; in_assembly && i < method->candidate_count; i++)
        in_assembly = assemblies[method->candidates[i]];
    return in_assembly || g_pattern_match_simple(glob, method->type_name) ||
           name_match_whole(glob, method->name);
}

/* Fills in how close each method is, and returns the closest. */
static name_match
match_methods(const mprof_log *log, const char *glob, name_match *matches)
{

    bool *assemblies = g_new0(bool, log->summary.assemblies + 1);
    for (uint32_t id = 1; id <= log->summary.assemblies; id++)
        assemblies[id] = g_pattern_match_simple(glob, mprof_log_assembly(log, id)->name) ||
                         g_pattern_match_simple(glob, mprof_log_assembly(log, id)->module);
    name_match best = MATCH_NONE;
    for (int loosely = 0; loosely <= 1 && !best; loosely++) {
        for (uint32_t id = 1; id <= log->summary.methods; id++) {
            const mprof_method *method = mprof_log_method(log, id);
            if (method->flags & MPROF_METHOD_MARKER)
                continue;
            if (loosely)
                matches[id] = name_match_method(glob, method->name);
            else if (matches_whole(method, glob, assemblies))
                matches[id] = MATCH_WHOLE;
            best = MAX(best, matches[id]);
        }
    }
    g_free(assemblies);
    return best;
}

static void
fail_on_glob(mprof_log *log, const char *glob)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (uint32_t id = 1; id <= MIN(log->summary.assemblies, MOST_LISTED); id++)
        g_string_append_printf(list, "%s%s", id > 1 ? ", " : "", mprof_log_assembly(log, id)->name);
    end_list(list, log->summary.assemblies);
    fail(&log->failure, MPROF_ERROR_NO_DATA,
         "no method or assembly matches \"%s\" (for part of a word, type \"*Pars*\"); "
         "the assemblies are: %s",
         glob, list->str);
}

/* The first filter decides whether the methods that none names are shown. */
static void
start_methods(selection *s, const mprof_log *log, bool shown)
{
    if (s->methods)
        return;
    s->method_count = log->summary.methods + 1;
    s->methods = g_new(bool, s->method_count);
    for (uint32_t id = 0; id < s->method_count; id++)
        s->methods[id] = shown || (mprof_log_method(log, id)->flags & MPROF_METHOD_MARKER);
}

static void
choose_own_methods(selection *s, mprof_log *log)
{
    bool found = false;
    start_methods(s, log, false);
    for (uint32_t id = 1; id < s->method_count; id++)
        if (!method_is_framework(log, id))
            found = s->methods[id] = true;
    if (!found && !options_get((const char *const *)s->options, "include"))
        fail(&log->failure, MPROF_ERROR_NO_DATA,
             "--mine leaves nothing, as the log names no method outside the framework; "
             "choose an assembly with --include");
}

static void
choose_methods(selection *s, mprof_log *log, const char *key, bool shown)
{
    for (char **option = s->options; *option; option++) {
        const char *glob = option_value(*option, key);
        if (!glob)
            continue;
        start_methods(s, log, !shown);
        /* Only the closest, or "System.*" would take "Game.System.Clock" too. */
        name_match *matches = g_new0(name_match, s->method_count);
        name_match best = match_methods(log, glob, matches);
        for (uint32_t id = 1; id < s->method_count; id++)
            if (matches[id] == best)
                s->methods[id] = shown;
        g_free(matches);
        if (best <= MATCH_SIMILAR)
            fail_on_glob(log, glob);
    }
}

void
selection_resolve(selection *s, mprof_log *log)
{
    for (char **option = s->options; *option; option++)
        if (option_value(*option, "thread"))
            choose_threads(s, log, option_value(*option, "thread"));
    if (s->mine)
        choose_own_methods(s, log);
    choose_methods(s, log, "include", true);
    log->summary.keeps_few_frames = s->methods != NULL;
    choose_methods(s, log, "exclude", false);
    if (s->from > log->summary.last_time)
        fail(&log->failure, MPROF_ERROR_NO_DATA,
             "nothing happens from %s on: the log runs from 0 to %s",
             format_time((uint64_t)s->from).text,
             format_time((uint64_t)log->summary.last_time).text);
    log_choose_heapshots(log, s->from, s->to);
}
