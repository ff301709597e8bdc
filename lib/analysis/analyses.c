#include "lib/analysis/analyses.h"

#include "lib/analysis/stack_notes.h"
#include "lib/support/options.h"
#include "lib/support/units.h"

#include <glib.h>
#include <mprof/budget.h>
#include <mprof/emitter.h>
#include <string.h>

const analysis *const analyses[] = {&top_analysis,     &leaks_analysis, &gc_analysis,
                                    &slowest_analysis, &diff_analysis,  NULL};

mprof_status
refuse_option(const char *const *options, const char *key, const char *wanted, mprof_error *error)
{
    return mprof_fail(error, MPROF_ERROR_OPTION, "--%s takes %s, not \"%s\"", key, wanted,
                      options_get(options, key));
}

static mprof_status
read_options(const analysis *a, const char *const *options, request *r, mprof_error *error)
{
    const char *unknown = options_unknown(options, a->keys);
    if (unknown) {
        g_autofree char *keys = g_strjoinv(", ", (char **)a->keys);
        return mprof_fail(error, MPROF_ERROR_OPTION, "%s has no option \"%s\"; it has %s", a->name,
                          unknown, keys);
    }
    const char *by = options_get(options, "by");
    r->by = by ? ranking_find(by) : NULL;
    r->by_pauses = by && a->compare && g_ascii_strcasecmp(by, "gc") == 0;
    if (by && !r->by)
        return refuse_option(options, "by",
                             "calls, time, self, alloc, samples, exceptions or locks", error);
    const char *limit = options_get(options, "limit");
    uint64_t count = 0;
    if (limit && !parse_count(limit, &count))
        return refuse_option(options, "limit", "a number of rows, or 0 for all", error);
    r->has_limit = limit != NULL;
    r->limit = (size_t)MIN(count, SIZE_MAX);
    r->fail_over = options_get(options, "fail-over");
    return a->configure(r, options, error);
}

static mprof_status
read_request(const char *name, const char *const *options, const analysis **found, request *r,
             mprof_error *error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (const analysis *const *a = analyses; (*found = *a); a++) {
        if (g_strcmp0(name, (*a)->name) == 0)
            return read_options(*a, options, r, error);
        g_string_append_printf(names, "%s%s",
                               a == analyses ? ""
                               : a[1]        ? ", "
                                             : " and ",
                               (*a)->name);
    }
    mprof_fail(error, MPROF_ERROR_OPTION, "there is no analysis \"%s\"; there are %s",
               name ? name : "", names->str);
    return MPROF_ERROR_OPTION;
}

mprof_status
mprof_analysis_needs(const char *analysis, const char *const *options, uint32_t *needs,
                     mprof_error *error)
{
    const struct analysis *a;
    request r = {0};
    mprof_status status = read_request(analysis, options, &a, &r, error);
    if (status == MPROF_OK)
        *needs = MPROF_NEED_PROFILE | r.needs;
    return status;
}

static mprof_table *
fail_without_profile(mprof_error *error)
{
    mprof_fail(
        error, MPROF_ERROR_OPTION,
        "there is no profile: run a pipeline that requires what mprof_analysis_needs() gives");
    return NULL;
}

mprof_table *
mprof_analyse(const mprof_profile *profile, const char *analysis, const char *const *options,
              mprof_error *error)
{
    const struct analysis *a;
    request r = {0};
    if (read_request(analysis, options, &a, &r, error) != MPROF_OK)
        return NULL;
    if (!a->answer) {
        mprof_fail(error, MPROF_ERROR_OPTION, "%s takes two profiles: call mprof_compare()",
                   analysis);
        return NULL;
    }
    if (!profile)
        return fail_without_profile(error);
    table *t = table_new(mprof_log_budget(profile->log));
    table_locate_methods(t, profile->log);
    mprof_status status = a->answer(t, profile, &r, error);
    if (status == MPROF_OK && a == &top_analysis) {
        const ranking *by =
            r.by ? ranking_for(r.by, profile) : ranking_default(profile, profile, error);
        note_partial_stacks(t, profile, ranking_figure(by).metric);
    }
    return table_finish(t, status, error);
}

mprof_table *
mprof_compare(const mprof_profile *before, const mprof_profile *after, const char *const *options,
              mprof_error *error)
{
    request r = {0};
    if (read_options(&diff_analysis, options, &r, error) != MPROF_OK)
        return NULL;
    if (!before || !after)
        return fail_without_profile(error);
    table *t = table_new(mprof_log_budget(after->log));
    return table_finish(t, diff_analysis.compare(t, before, after, &r, error), error);
}
