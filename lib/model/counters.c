#include "lib/model/counters.h"

#include "lib/decode/counter_types.h"

void
counters_init(counters *c, budget *b)
{
    *c = (counters){0};
    strings_init(&c->names, b);
}

void
counters_clear(counters *c)
{
    intmap_clear(c->names.budget, &c->places);
    vector_clear(c->names.budget, &c->known);
    strings_clear(&c->names);
}

void
counters_rewind(counters *c)
{
    for (size_t i = 0; i < c->known.count; i++)
        c->known.items[i].logged = 0;
}

static mprof_counter *
find_or_add(counters *c, uint32_t index)
{
    uint32_t place = intmap_number(c->names.budget, &c->places, index);
    return place && vector_extend(c->names.budget, &c->known, place) ? &c->known.items[place - 1]
                                                                     : NULL;
}

static void
describe(counters *c, mprof_counter *known, const mprof_counter *description)
{
    int64_t sum = known->logged;
    *known = *description;
    known->logged = sum;
    known->name = strings_intern(&c->names, description->name, NULL);
    if (description->category)
        known->category = strings_intern(&c->names, description->category, NULL);
}

static double
add_change(mprof_counter *known, const mprof_counter *logged)
{
    uint64_t before = known->section == PERFORMANCE_COUNTERS ? 0 : (uint64_t)known->logged;
    uint64_t sum = before + (uint64_t)logged->logged;
    known->logged = (int64_t)sum;
    switch (logged->type) {
    case COUNTER_INT32:
        return (int32_t)sum;
    case COUNTER_UINT32:
        return (uint32_t)sum;
    case COUNTER_UINT64:
        return (double)sum;
    default:
        return (double)known->logged;
    }
}

static void
complete(mprof_counter *known, mprof_counter *value)
{
    if (value->type != COUNTER_DOUBLE && value->type != COUNTER_STRING)
        value->value = add_change(known, value);
    value->name = known->name;
    value->category = known->category;
    value->section = known->section;
    value->unit = known->unit;
    value->variance = known->variance;
}

/* None of these falls. */
static void
keep_for_estimates(counters *c, const mprof_counter *counter, int64_t time)
{
    const struct {
        const char *name;
        double *value, scale;
    } wanted[] = {{"User Time", &c->user_time, 100},
                  {"System Time", &c->system_time, 100},
                  {"Usable cores", &c->cores, 1},
                  {"Slowest probe in ns", &c->slowest_probe, 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(wanted); i++)
        if (g_strcmp0(counter->name, wanted[i].name) == 0)
            *wanted[i].value = MAX(*wanted[i].value, counter->value * wanted[i].scale);
    c->last_read = MAX(c->last_read, time);
}

void
counters_resolve(counters *c, mprof_event *event)
{
    for (size_t i = 0; i < event->count; i++) {
        mprof_counter *counter = (mprof_counter *)&event->counters[i]; /* the chunk is ours */
        mprof_counter *known = find_or_add(c, counter->index);
        if (known && event->kind == MPROF_EVENT_COUNTER_DESCRIPTIONS)
            describe(c, known, counter);
        else if (known)
            complete(known, counter);
        if (event->kind == MPROF_EVENT_COUNTER_VALUES)
            keep_for_estimates(c, counter, event->time);
    }
}
