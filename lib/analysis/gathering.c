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
gathering_begin(mprof_profile *profile, uint32_t needs)
{
    GArray *slots = g_array_new(TRUE, FALSE, sizeof(slot));
    for (const analysis *const *a = analyses; *a; a++)
        if ((*a)->gatherer && ((*a)->gatherer->need & needs))
            g_array_append_vals(slots, &(slot){(*a)->gatherer, NULL}, 1);
    profile_attach(profile, g_array_free(slots, FALSE), free_slots);
}

bool
gathering_takes_events(uint32_t needs)
{
    for (const analysis *const *a = analyses; *a; a++)
        if ((*a)->gatherer && ((*a)->gatherer->need & needs) && (*a)->gatherer->events)
            return true;
    return false;
}

void
gathering_events(const mprof_profile *profile, const mprof_batch *batch)
{
    for (slot *s = profile_attachment(profile); s->gatherer; s++)
        if (s->gatherer->events)
            s->gatherer->events(&s->state, profile, batch);
}

void
gathering_pause(const mprof_profile *profile, mprof_heap *heap, const mprof_pause *pause)
{
    for (slot *s = profile_attachment(profile); s->gatherer; s++)
        if (s->gatherer->pause)
            s->gatherer->pause(&s->state, profile, heap, pause);
}

const void *
gathered_by(const gatherer *g, const mprof_profile *profile)
{
    const slot *s = profile_attachment(profile);
    while (s->gatherer && s->gatherer != g)
        s++;
    return s->state;
}
