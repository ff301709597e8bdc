#include "lib/analysis/gathering.h"

#include "lib/analysis/analyses.h"
#include "lib/profile/profile.h"

/* A profile has an array of these, which ends with a NULL gatherer. */
typedef struct {
    const gatherer *gatherer;
    void *state;
} slot;

static void
free_slots(void *slots)
{
    for (slot *s = slots; s->gatherer; s++)
        s->gatherer->release(s->state);
    g_free(slots);
}

void
gathering_begin(mprof_profile *profile, uint32_t needs, const gathering_run *run)
{
    GArray *slots = g_array_new(TRUE, FALSE, sizeof(slot));
    for (const analysis *const *a = analyses; *a; a++)
        if ((*a)->gatherer && ((*a)->gatherer->need & needs))
            g_array_append_vals(slots, &(slot){(*a)->gatherer, NULL}, 1);
    profile_attach(profile, g_array_free(slots, FALSE), free_slots);
    for (slot *s = profile_attachment(profile); s->gatherer; s++)
        if (s->gatherer->begin)
            s->gatherer->begin(&s->state, run);
}

bool
gathering_takes_leaves(uint32_t needs)
{
    for (const analysis *const *a = analyses; *a; a++)
        if ((*a)->gatherer && ((*a)->gatherer->need & needs) && (*a)->gatherer->takes_leaves)
            return true;
    return false;
}

void
gathering_events(const gathering_run *run, const mprof_batch *batch)
{
    for (slot *s = profile_attachment(run->profile); s->gatherer; s++)
        if (s->gatherer->events)
            s->gatherer->events(&s->state, run, batch);
}

void
gathering_pause(const mprof_profile *profile, mprof_heap *heap, const mprof_pause *pause)
{
    for (slot *s = profile_attachment(profile); s->gatherer; s++)
        if (s->gatherer->pause)
            s->gatherer->pause(&s->state, profile, heap, pause);
}

void
gathering_finish(const gathering_run *run)
{
    for (slot *s = profile_attachment(run->profile); s->gatherer; s++)
        if (s->gatherer->finish && s->state)
            s->gatherer->finish(s->state, run);
}

mprof_status
gathering_fail_without(const char *analysis, mprof_error *error)
{
    return mprof_fail(error, MPROF_ERROR_OPTION,
                      "the run gathered nothing for %s: require what mprof_analysis_needs() gives",
                      analysis);
}

const void *
gathered_by(const gatherer *g, const mprof_profile *profile)
{
    const slot *s = profile_attachment(profile);
    while (s->gatherer && s->gatherer != g)
        s++;
    return s->state;
}
