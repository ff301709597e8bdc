#include "lib/profile/timeline.h"

#include <mprof/emitter.h>

mprof_profile *
profile_new(mprof_log *log, uint32_t needs, call_tally *calls)
{
    profile_state *p = g_new(profile_state, 1);
    *p = (profile_state){
        .public.log = log, .log = log, .budget = &log->budget, .needs = needs, .calls = calls};
    p->timeline = needs & MPROF_NEED_TIMELINE ? timeline_new(p) : NULL;
    return &p->public;
}

static void
forget_places(profile_state *p)
{
    for (size_t metric = 0; metric < METRIC_COUNT; metric++)
        intmap_clear(p->budget, &p->typed_places[metric]);
    intmap_clear(p->budget, &p->exception_subjects);
    vector_clear(p->budget, &p->exceptions);
}

void
profile_free(mprof_profile *profile)
{
    profile_state *p = (profile_state *)profile;
    if (!p)
        return;
    forget_places(p);
    timeline_free(p->timeline);
    for (size_t metric = 0; metric < METRIC_COUNT; metric++) {
        vector_clear(p->budget, &p->self[metric]);
        vector_clear(p->budget, &p->total[metric]);
    }

    vector_clear(p->budget, &p->path_flags);
    vector_clear(p->budget, &p->typed);
    vector_clear(p->budget, &p->order);
    if (p->attachment)
        p->release_attachment(p->attachment);
    g_free(p);
}

bool
profile_has_raw_times(const mprof_profile *profile)
{
    return ((const profile_state *)profile)->calls->is_raw;
}

uint64_t
profile_core_wait(const mprof_profile *profile)
{
    return ((const profile_state *)profile)->core_wait;
}

budget *
profile_budget(const mprof_profile *profile)
{
    return ((const profile_state *)profile)->budget;
}

const mprof_typed_cost *
profile_typed_so_far(const mprof_profile *profile, size_t *count)
{
    const profile_state *p = (const profile_state *)profile;
    *count = p->typed.count;
    return p->typed.items;
}

void
profile_attach(mprof_profile *profile, void *attachment, GDestroyNotify release)
{
    profile_state *p = (profile_state *)profile;
    p->attachment = attachment;
    p->release_attachment = release;
}

void *
profile_attachment(const mprof_profile *profile)
{
    return ((const profile_state *)profile)->attachment;
}

const mprof_costs *
mprof_profile_costs(const mprof_profile *profile, mprof_metric metric)
{
    const profile_state *p = (const profile_state *)profile;
    return (unsigned)metric < METRIC_COUNT && p->costs[metric].sum ? &p->costs[metric] : NULL;
}

static void
add_cost(profile_state *p, mprof_metric metric, uint32_t path, uint64_t amount)
{
    if (vector_extend(p->budget, &p->self[metric], (size_t)path + 1))
        p->self[metric].items[path] += amount;
}

/* The subject tells the costs of one path apart. */
static void
add_typed_cost(profile_state *p, mprof_typed_cost cost, uint32_t subject)
{
    add_cost(p, cost.metric, cost.path, cost.amount);
    if (!(p->needs & MPROF_NEED_TYPED_COSTS))
        return;
    intmap *places = &p->typed_places[cost.metric];
    uint32_t place = intmap_get(places, intmap_pair(cost.path, subject));
    if (place) {
        mprof_typed_cost *known = &p->typed.items[place - 1];
        known->count++;
        known->amount += cost.amount;
        known->longest = MAX(known->longest, cost.longest);
    } else if (vector_push(p->budget, &p->typed, cost)) {
        intmap_put(p->budget, places, intmap_pair(cost.path, subject), (uint32_t)p->typed.count);
    }
}

static void
add_object(profile_state *p, mprof_metric bytes_metric, uint32_t path, uint32_t type, uint32_t size)
{
    _Static_assert(MPROF_METRIC_ALLOC_OBJECTS == MPROF_METRIC_ALLOC_BYTES + 1 &&
                       MPROF_METRIC_LIVE_OBJECTS == MPROF_METRIC_LIVE_BYTES + 1,
                   "the objects follow the bytes");
    add_cost(p, bytes_metric + 1, path, 1);
    add_typed_cost(p, (mprof_typed_cost){bytes_metric, path, type, 0, 1, size, 0}, type);
}

static void
add_exception(profile_state *p, uncaught_throws *open, size_t index, uint32_t catcher)
{
    uint32_t path = open->throws[index].path, type = open->throws[index].type;
    uint32_t subject = intmap_number(p->budget, &p->exception_subjects, intmap_pair(type, catcher));
    add_typed_cost(p, (mprof_typed_cost){MPROF_METRIC_EXCEPTIONS, path, type, catcher, 1, 1, 0},
                   subject);
    memmove(&open->throws[index], &open->throws[index + 1],
            (--open->count - index) * sizeof *open->throws);
}

static void
give_up_on_catches(profile_state *p, uncaught_throws *open, size_t kept)
{
    while (open->count > kept)
        add_exception(p, open, 0, 0);
}

static void
follow_exception(profile_state *p, const mprof_event *event)
{
    if (!vector_extend(p->budget, &p->exceptions, (size_t)event->thread + 1))
        return;
    uncaught_throws *open = &p->exceptions.items[event->thread];
    const mprof_exception_event *e = &event->exception;
    if (event->kind == MPROF_EVENT_GAP) {
        give_up_on_catches(p, open, 0);
    } else if (event->kind == MPROF_EVENT_THROW) {
        give_up_on_catches(p, open, MOST_NESTED_THROWS - 1);
        if (open->count)
            open->throws[open->count - 1].was_interrupted = true;
        open->throws[open->count].address = e->address;
        open->throws[open->count].path = event->path;
        open->throws[open->count].type = e->type;
        open->throws[open->count++].was_interrupted = false;
    } else if (open->count &&
               (e->clause_kind == MPROF_CLAUSE_CATCH ||
                (e->clause_kind == MPROF_CLAUSE_FILTER && !p->log->layout->filter_logs_catch))) {
        /* An interrupted throw may have been given up for the later one. */
        size_t last = open->count - 1;
        if (!open->throws[last].was_interrupted || !e->address ||
            e->address == open->throws[last].address)
            add_exception(p, open, last, e->method);
    }
}

static void
add_sample(profile_state *p, const mprof_event *sample)
{
    mprof_metric part = profile_sample_part(p, sample);
    add_cost(p, MPROF_METRIC_SAMPLES, sample->path, 1);
    if (part != MPROF_METRIC_SAMPLES)
        add_cost(p, part, sample->path, 1);
}

static void
add_event(profile_state *p, const mprof_event *event)
{
    if (p->timeline)
        timeline_add_event(p, event);
    switch (event->kind) {
    case MPROF_EVENT_ALLOCATION:
        add_object(p, MPROF_METRIC_ALLOC_BYTES, event->path, event->allocation.type,
                   event->allocation.size);
        break;
    case MPROF_EVENT_SAMPLE:
        add_sample(p, event);
        break;
    case MPROF_EVENT_MONITOR:
        if (event->monitor.waited >= 0) {
            uint64_t waited = (uint64_t)event->monitor.waited;
            add_typed_cost(p,
                           (mprof_typed_cost){MPROF_METRIC_LOCK_TIME, event->path,
                                              event->monitor.type, 0, 1, waited, waited},
                           event->monitor.type);
        }
        break;
    case MPROF_EVENT_THROW:
    case MPROF_EVENT_CLAUSE:
    case MPROF_EVENT_GAP:
        follow_exception(p, event);
        break;
    default:
        break;
    }
}

void
profile_add_events(mprof_profile *profile, const mprof_event *events, size_t count)
{
    for (const mprof_event *event = events; event < events + count; event++)
        if (event->kind > MPROF_EVENT_LEAVE)
            add_event((profile_state *)profile, event);
}

void
profile_follow_calls(mprof_profile *profile, const mprof_event *events, size_t count)
{
    profile_state *p = (profile_state *)profile;
    if (p->timeline)
        timeline_follow_calls(p, events, count);
}

void
profile_add_live(mprof_profile *profile, mprof_heap *heap, const mprof_shot *shot)
{
    profile_state *p = (profile_state *)profile;
    for (size_t i = 0; (p->needs & MPROF_NEED_LIVE) && i < shot->object_count; i++) {
        const mprof_shot_object *listed = &shot->objects[i];
        mprof_object object;
        if (mprof_heap_seek(heap, listed->address, &object) &&
            !(object.flags & MPROF_OBJECT_FILTERED))
            add_object(p, MPROF_METRIC_LIVE_BYTES, object.path, listed->type, listed->size);
    }
}

void
profile_stop_adding(profile_state *p)
{
    for (size_t i = 0; i < p->exceptions.count; i++)
        give_up_on_catches(p, &p->exceptions.items[i], 0);
    forget_places(p);
}
