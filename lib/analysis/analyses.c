#include "lib/analysis/analyses.h"

#include "lib/analysis/growth.h"
#include "lib/support/options.h"
#include "lib/support/units.h"

#include <glib.h>
#include <mprof/budget.h>
#include <mprof/emitter.h>
#include <string.h>

typedef enum { TOP, LEAKS, DIFF } analysis_id;

const analysis analyses[] = {
    [TOP] = {"top", {"by", "callers", "tree", "limit"}, NULL},
    [LEAKS] = {"leaks", {"fail-over", "limit"}, &growth_gatherer},
    [DIFF] = {"diff", {"by", "fail-over", "limit"}, NULL},
};
const size_t analysis_count = G_N_ELEMENTS(analyses);

static mprof_status
refuse(const char *const *options, const char *key, const char *wanted, mprof_error *error)
{
    return mprof_fail(error, MPROF_ERROR_OPTION, "%s takes %s, not \"%s\"", key, wanted,
                      options_get(options, key));
}

static mprof_status
read_threshold(analysis_id id, const char *const *options, request *r, mprof_error *error)
{
    r->fail_over = options_get(options, "fail-over");
    if (!r->fail_over)
        return MPROF_OK;
    if (id == LEAKS && !parse_bytes(r->fail_over, &r->threshold))
        return refuse(options, "fail-over", "a size such as 10MB", error);
    if (id == DIFF && !parse_percent(r->fail_over, &r->threshold))
        return refuse(options, "fail-over", "a percentage such as 10%", error);
    if (id == DIFF && !r->by)
        return mprof_fail(error, MPROF_ERROR_OPTION,
                          "fail-over needs the option by to say what must not grow, such as alloc");
    return MPROF_OK;
}

static mprof_status
read_options(analysis_id id, const char *const *options, request *r, mprof_error *error)
{
    const char *unknown = options_unknown(options, analyses[id].keys);
    if (unknown) {
        g_autofree char *keys = g_strjoinv(", ", (char **)analyses[id].keys);
        return mprof_fail(error, MPROF_ERROR_OPTION, "%s has no option \"%s\"; it has %s",
                          analyses[id].name, unknown, keys);
    }
    const char *by = options_get(options, "by");
    r->by = by ? ranking_find(by) : NULL;
    if (by && !r->by)
        return refuse(options, "by", "calls, time, self, alloc, samples, exceptions or locks",
                      error);
    const char *limit = options_get(options, "limit");
    uint64_t count = 0;
    if (limit && !parse_count(limit, &count))
        return refuse(options, "limit", "a number of rows, or 0 for all", error);
    r->has_limit = limit != NULL;
    r->limit = (size_t)MIN(count, SIZE_MAX);
    if (!options_switch(options, "tree", &r->tree))
        return refuse(options, "tree", "yes or no", error);
    r->callers = options_get(options, "callers");
    if (r->callers && !*r->callers)
        return refuse(options, "callers", "a method's name", error);
    if (r->callers && r->tree)
        return mprof_fail(error, MPROF_ERROR_OPTION, "callers cannot go with the option tree");
    return read_threshold(id, options, r, error);
}

static mprof_status
read_request(const char *name, const char *const *options, analysis_id *id, request *r,
             mprof_error *error)
{
    *r = (request){0};
    for (*id = TOP; *id <= DIFF; (*id)++)
        if (g_strcmp0(name, analyses[*id].name) == 0)
            return read_options(*id, options, r, error);
    return mprof_fail(error, MPROF_ERROR_OPTION,
                      "there is no analysis \"%s\"; there are top, leaks and diff",
                      name ? name : "");
}

static uint32_t
needs_of(analysis_id id, const request *r)
{
    if (id == LEAKS)
        return MPROF_NEED_LEAKS | MPROF_NEED_TYPED_COSTS;
    if (r->callers || r->tree)
        return 0;
    /* Exceptions and locks are the default only without allocations, which give their types. */
    return r->by ? r->by->source->needs : MPROF_NEED_TYPED_COSTS;
}

mprof_status
mprof_analysis_needs(const char *analysis, const char *const *options, uint32_t *needs,
                     mprof_error *error)
{
    analysis_id id;
    request r;
    mprof_status status = read_request(analysis, options, &id, &r, error);
    if (status == MPROF_OK)
        *needs = MPROF_NEED_PROFILE | needs_of(id, &r);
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
    analysis_id id;
    request r;
    if (read_request(analysis, options, &id, &r, error) != MPROF_OK)
        return NULL;
    if (id == DIFF) {
        mprof_fail(error, MPROF_ERROR_OPTION, "diff takes two profiles: call mprof_compare()");
        return NULL;
    }
    if (!profile)
        return fail_without_profile(error);
    table *t = table_new(mprof_log_budget(profile->log));
    return table_finish(t, (id == TOP ? analyse_top : analyse_leaks)(t, profile, &r, error), error);
}

mprof_table *
mprof_compare(const mprof_profile *before, const mprof_profile *after, const char *const *options,
              mprof_error *error)
{
    request r = {0};
    if (read_options(DIFF, options, &r, error) != MPROF_OK)
        return NULL;
    if (!before || !after)
        return fail_without_profile(error);
    table *t = table_new(mprof_log_budget(after->log));
    return table_finish(t, analyse_diff(t, before, after, &r, error), error);
}
