#include "lib/analysis/leaks/verdicts.h"
#include "lib/heap/heap.h"
#include "lib/profile/profile.h"

#include <glib.h>
#include <mprof/budget.h>

static void
release(void *state)
{
    growth *g = state;
    if (!g)
        return;
    budget *b = g->budget;
    budget_free(b, g->types);
    budget_free(b, g->verdicts);
    chains_clear(&g->chains, b);
    routes_clear(&g->routes, b);
    vector_clear(b, &g->present);
    vector_clear(b, &g->marks);
    vector_clear(b, &g->handles);
    vector_clear(b, &g->suspects);
    vector_clear(b, &g->survivors);
    vector_clear(b, &g->allocations);
    budget_free(b, g);
}

/* NULL if there is no memory. */
static growth *
growth_new(const mprof_log *log, budget *b)
{
    growth *g = budget_alloc(b, 1, sizeof *g);
    if (!g)
        return NULL;
    g->log = log;
    g->budget = b;
    g->types = budget_alloc(b, (size_t)mprof_log_summary(log)->types + 1, sizeof *g->types);
    if (!g->types)
        g_clear_pointer(&g, release);
    return g;
}

static void
close_interval(type_history *type, bool is_first_shot)
{
    if (is_first_shot)
        type->first = type->last = type->counted;
    if (type->counted.objects > type->last.objects) {
        uint64_t gain = type->counted.objects - type->last.objects;
        type->least = type->rises++ ? MIN(type->least, gain) : gain;
        type->most = MAX(type->most, gain);
    }
    type->swells += type->counted.bytes > type->last.bytes;
    type->last = type->counted;
    type->counted = (amount){0};
}

static void
note_release(growth *g, uint32_t id)
{
    const type_history *type = &g->types[id];
    uint64_t kept = MAX(type->first.bytes, type->counted.bytes);
    if (type->last.bytes > kept + g->released_bytes) {
        g->released_type = id;
        g->released_bytes = type->last.bytes - kept;
    }
}

/* Visits only the types of this shot and the one before: there can be many shots. */
static bool
count_types(growth *g, const mprof_shot *shot)
{
    g->last = (amount){0};
    g->released_bytes = 0;
    for (uint32_t i = 0; i < shot->object_count; i++) {
        const mprof_shot_object *object = &shot->objects[i];
        type_history *type = &g->types[object->type];
        if (!type->counted.objects && !type->last.objects &&
            !vector_push(g->budget, &g->present, object->type))
            return false;
        amount_add(&type->counted, object->size);
        amount_add(&g->last, object->size);
    }
    size_t kept = 0;
    for (size_t i = 0; i < g->present.count; i++) {
        type_history *type = &g->types[g->present.items[i]];
        note_release(g, g->present.items[i]);
        close_interval(type, g->shot_count == 1);
        if (type->last.objects)
            g->present.items[kept++] = g->present.items[i];
    }
    g->present.count = kept;
    return true;
}

static bool
look_up(mprof_heap *heap, const mprof_shot_object *listed, mprof_object *object)
{
    return mprof_heap_seek(heap, listed->address, object) && object->address == listed->address;
}

static void
keep_as_first(growth *g, mprof_heap *heap, const mprof_shot *shot)
{
    g->first = g->last;
    g->first_number = shot->number;
    for (size_t i = 0; i < g->chains.links.count; i++)
        g->chains.links.items[i].first = g->chains.links.items[i].last;
    mprof_object object;
    for (uint32_t i = 0; i < shot->object_count; i++)
        if (look_up(heap, &shot->objects[i], &object))
            g->newest_id = MAX(g->newest_id, object.id);
}

/* Ids are handed out in order, so a higher one than any in the first shot came after it. */
static void
count_fresh(growth *g, mprof_heap *heap, const mprof_shot *shot, const placement *p)
{
    mprof_object object;
    for (uint32_t i = 0; i < shot->object_count; i++)
        if (!look_up(heap, &shot->objects[i], &object) || object.id > g->newest_id)
            amount_add(&g->chains.links.items[p->links[i]].fresh, shot->objects[i].size);
}

static bool
measure_retention(growth *g, const mprof_shot *shot, const placement *p)
{
    dominator_node *tree = dominator_tree(g->budget, shot, p->entries.items, p->entries.count);
    if (!tree)
        return false;
    for (uint32_t i = 0; i < shot->object_count; i++) {
        uint32_t object = tree[i].object;
        retention_add(&g->types[shot->objects[object].type].retained, tree, i);
        retention_add(&g->suspects.items[g->verdicts[p->links[object]].owned_by].retained, tree, i);
    }
    budget_free(g->budget, tree);
    return true;
}

static bool
count_survivors(growth *g, mprof_heap *heap, const mprof_shot *shot, const placement *p)
{
    intmap places = {0};
    bool ok = true;
    for (uint32_t i = 0; i < shot->object_count && ok; i++) {
        uint32_t owner = g->verdicts[p->links[i]].owned_by;
        if (!owner)
            continue;
        mprof_object object;
        bool traced = look_up(heap, &shot->objects[i], &object) &&
                      object.flags & MPROF_OBJECT_ALLOCATION_LOGGED;
        g->suspects.items[owner].has_untraced |= !traced;
        if (!traced || object.flags & MPROF_OBJECT_FILTERED)
            continue;
        uint64_t key = intmap_pair(owner, object.path);
        uint32_t place = intmap_get(&places, key);
        if (place)
            g->survivors.items[place - 1].objects++;
        else
            ok = vector_push(g->budget, &g->survivors, (survivors){owner, object.path, 1}) &&
                 intmap_put(g->budget, &places, key, (uint32_t)g->survivors.count);
    }
    intmap_clear(g->budget, &places);
    return ok;
}

static bool
trace_handles(growth *g, mprof_heap *heap, const mprof_shot *shot, const placement *p)
{
    intmap links = {0}; /* by object id */
    bool ok = true;
    mprof_object object;
    for (const mprof_shot_root *r = shot->roots; ok && r < shot->roots + shot->root_count; r++)
        if (r->kind == MPROF_ROOT_GC_HANDLE && look_up(heap, &shot->objects[r->object], &object))
            ok = intmap_put(g->budget, &links, object.id, p->links[r->object]);
    for (size_t i = 0; ok && i < heap->handles.count; i++) {
        const strong_handle *handle = &heap->handles.items[i];
        uint32_t link = handle->object ? intmap_get(&links, handle->object) : 0;
        if (link)
            ok = vector_push(g->budget, &g->handles, (handle_origin){link, handle->path});
    }
    intmap_clear(g->budget, &links);
    return ok;
}

static void
conclude(growth *g, mprof_heap *heap, const mprof_shot *shot, const placement *p)
{
    g->last_number = shot->number;
    g->unrooted = p->unrooted;
    count_fresh(g, heap, shot, p);
    g->concluded = find_suspects(g) && (g->shot_count == 1 || judge_suspects(g)) &&
                   measure_retention(g, shot, p) && count_survivors(g, heap, shot, p) &&
                   trace_handles(g, heap, shot, p);
}

/* What is allocated after the last shot cannot survive in it. */
static void
keep_allocations(growth *g, const mprof_profile *profile)
{
    size_t count;
    const mprof_typed_cost *costs = profile_typed_so_far(profile, &count);
    for (size_t i = 0; i < count; i++)
        if (costs[i].metric == MPROF_METRIC_ALLOC_BYTES &&
            !vector_push(g->budget, &g->allocations, costs[i]))
            return;
}

static void
add_shot(growth *g, mprof_heap *heap, const mprof_shot *shot, bool is_last)
{
    if (!shot->object_count) {
        g->empty_shots++;
        return;
    }
    const mprof_summary *summary = mprof_log_summary(g->log);
    shot_mark mark = {shot->number, summary->heapshots[shot->number - 1].time,
                      summary->allocations ? heap->last_id : 0};
    if (g->concluded || !vector_push(g->budget, &g->marks, mark))
        return;
    bool is_first = ++g->shot_count == 1;
    if (!count_types(g, shot))
        return;
    placement p;
    if (chains_place(&g->chains, g->budget, g->log, shot, &p) && (is_first || is_last) &&
        routes_trace(&g->routes, g->budget, heap, shot, &g->chains, &p, is_last)) {
        if (is_first)
            keep_as_first(g, heap, shot);
        if (is_last)
            conclude(g, heap, shot, &p);
    }
    placement_clear(&p, g->budget);
}

static void
take_pause(void **state, const mprof_profile *profile, mprof_heap *heap, const mprof_pause *pause)
{
    const mprof_shot *shot = pause->shot;
    if (!shot || !mprof_log_summary(profile->log)->heapshots[shot->number - 1].usable)
        return;
    growth *g = *state = *state ? *state : growth_new(profile->log, mprof_log_budget(profile->log));
    if (!g)
        return;
    bool is_last = log_is_last_usable_heapshot(profile->log, shot->number);
    add_shot(g, heap, shot, is_last);
    if (is_last)
        keep_allocations(g, profile);
}

const gatherer growth_gatherer = {MPROF_NEED_LEAKS, .pause = take_pause, .release = release};
