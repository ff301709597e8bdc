#include "lib/analysis/leaks/chains.h"

#include <glib.h>
#include <string.h>

/* A tree of mixed types has nearly a chain for each object. Past this many links, a new step starts
 * from the earliest link of its type, which leaves one link for each pair of types. */
enum { EXACT_LINKS = 200000 };

/* Marks an object as reached, on no chain yet. */
#define EXPLORED UINT32_MAX

typedef struct {
    chains *chains;
    budget *budget;
    const mprof_shot *shot;
    placement *placement;
    uint32_t *queue; /* every placed object, nearest to a root first */
    uint32_t head, tail;
    bool failed;
} search;

static uint32_t
add_link(search *s, uint32_t parent, uint32_t type, uint32_t kind)
{
    chains *c = s->chains;
    uint32_t index = (uint32_t)c->links.count;
    const chain_link *above = &c->links.items[parent];
    chain_link link = {.parent = parent, .depth = above->depth + 1, .type = type, .kind = kind};
    link.top = link.depth > 2 ? above->top : index;
    link.earliest = intmap_get(&c->earliest, intmap_pair(link.top, type));
    if (!link.earliest) {
        link.earliest = index;
        s->failed |= !intmap_put(s->budget, &c->earliest, intmap_pair(link.top, type), index);
    }
    if (index < EXPLORED && vector_push(s->budget, &c->links, link))
        return index;
    s->failed = true;
    return 0;
}

static uint32_t
holder_link(search *s, uint32_t kind, uint32_t type)
{
    uint32_t link = intmap_get(&s->chains->holders, intmap_pair(kind, type));
    if (!link) {
        link = add_link(s, 0, type, kind);
        s->failed |= !intmap_put(s->budget, &s->chains->holders, intmap_pair(kind, type), link);
    }
    return link;
}

/* The link that a step loops back to, or 0. A longer loop takes the same two types in a row: one
 * recurring type, such as object[], does not make one. */
static uint32_t
earlier_step(const chain_link *links, uint32_t from, uint32_t type)
{
    if (links[from].depth > 1 && links[from].type == type)
        return from;
    for (uint32_t at = from; links[at].depth > 2; at = links[at].parent)
        if (links[at].type == type && links[links[at].parent].type == links[from].type)
            return at;
    return 0;
}

static uint32_t
next_link(search *s, uint32_t from, uint32_t type)
{
    chains *c = s->chains;
    uint32_t link = intmap_get(&c->steps, intmap_pair(from, type));
    if (link)
        return link;
    if (c->links.count > EXACT_LINKS) {
        c->approximate |= from != c->links.items[from].earliest;
        from = c->links.items[from].earliest;
    }
    if (c->links.items[from].depth == CHAIN_MAX_DEPTH) {
        from = c->links.items[from].parent;
        c->links.items[from].repeats = true;
    }
    link = intmap_get(&c->steps, intmap_pair(from, type));
    if (link)
        return link;
    link = earlier_step(c->links.items, from, type);
    if (link)
        c->links.items[link].repeats = true;
    else
        link = add_link(s, from, type, 0);
    s->failed |= !intmap_put(s->budget, &c->steps, intmap_pair(from, type), link);
    return link;
}

static void
reach(search *s, uint32_t object, uint32_t from)
{
    uint32_t *link = &s->placement->links[object];
    if (*link || s->failed)
        return;
    s->queue[s->tail++] = object;
    if (from == EXPLORED) {
        *link = EXPLORED;
        return;
    }
    *link = next_link(s, from, s->shot->objects[object].type);
    chain_link *reached = &s->chains->links.items[*link];
    if (!reached->last.objects && !reached->bytes_before)
        s->failed |= !vector_push(s->budget, &s->chains->occupied, *link);
    amount_add(&reached->last, s->shot->objects[object].size);
}

static void
spread(search *s)
{
    while (s->head < s->tail) {
        uint32_t object = s->queue[s->head++];
        const mprof_shot_object *from = &s->shot->objects[object];
        for (uint32_t r = from[0].first_reference; r < from[1].first_reference; r++)
            reach(s, s->shot->references[r].target, s->placement->links[object]);
    }
}

static void
enter(search *s, const mprof_shot_root *root)
{
    placement *p = s->placement;
    s->failed |= !vector_push(s->budget, &p->entries, root->object);
    if (p->links[root->object])
        return;
    reach(s, root->object, holder_link(s, root->kind, root->type));
    chain_link *link = &s->chains->links.items[p->links[root->object]];
    link->thread = link->last.objects == 1 || link->thread == root->thread ? root->thread : 0;
}

enum { STATIC_ROOT, LASTING_ROOT, PASSING_ROOT };

static int
root_rank(const mprof_shot_root *root)
{
    switch (root->kind) {
    case MPROF_ROOT_STATIC:
    case MPROF_ROOT_THREAD_STATIC:
    case MPROF_ROOT_CONTEXT_STATIC:
        return STATIC_ROOT;
    case MPROF_ROOT_STACK:
    case MPROF_ROOT_HANDLE_STACK:
    case MPROF_ROOT_FINALIZER_QUEUE:
    case MPROF_ROOT_EPHEMERON:
        return PASSING_ROOT;
    default:
        return root->flags & MPROF_ROOT_PINS && root->kind != MPROF_ROOT_GC_HANDLE ? PASSING_ROOT
                                                                                   : LASTING_ROOT;
    }
}

static int
compare_roots(const void *left, const void *right, void *log)
{
    const mprof_shot_root *l = left;
    const mprof_shot_root *r = right;
    if (root_rank(l) != root_rank(r))
        return root_rank(l) - root_rank(r);
    if (l->kind != r->kind)
        return COMPARE(l->kind, r->kind);
    return strcmp(mprof_log_type(log, l->type)->name, mprof_log_type(log, r->type)->name);
}

/* A stack that happens to point into a leak is not what holds it, so stacks get only the rest. */
static void
place_rooted(search *s, const mprof_log *log)
{
    uint32_t count = s->shot->root_count;
    mprof_shot_root *roots = budget_alloc(s->budget, count, sizeof *roots);
    if (!roots) {
        s->failed = true;
        return;
    }
    for (uint32_t i = 0; i < count; i++)
        roots[i] = s->shot->roots[i];
    vector_sort_items(roots, count, sizeof *roots, compare_roots, (void *)log);
    uint32_t next = 0;
    for (int rank = LASTING_ROOT; rank <= PASSING_ROOT; rank++) {
        while (next < count && root_rank(&roots[next]) <= rank)
            enter(s, &roots[next++]);
        spread(s);
    }
    budget_free(s->budget, roots);
}

/* Explores from each object that is left. A start can be reached only from a later one, so taking
 * the starts backwards enters just those that nothing outside their own cycle refers to. */
static void
place_unrooted(search *s)
{
    placement *p = s->placement;
    uint32_t rooted = s->tail;
    VECTOR(uint32_t) starts = {0};
    for (uint32_t object = 0; object < s->shot->object_count && !s->failed; object++) {
        if (p->links[object])
            continue;
        s->failed |= !vector_push(s->budget, &starts, object);
        reach(s, object, EXPLORED);
        spread(s);
    }
    for (uint32_t i = rooted; i < s->tail; i++) {
        p->links[s->queue[i]] = 0;
        amount_add(&p->unrooted, s->shot->objects[s->queue[i]].size);
    }
    s->head = s->tail = rooted;
    for (size_t i = starts.count; i-- && !s->failed;) {
        if (!p->links[starts.items[i]])
            enter(s, &(mprof_shot_root){.object = starts.items[i], .kind = ROOT_NOT_LOGGED});
        spread(s);
    }
    vector_clear(s->budget, &starts);
}

/* Visits only the links of this shot and the one before: there can be many shots. */
static void
note_changes(search *s)
{
    chains *c = s->chains;
    size_t kept = 0;
    for (size_t i = 0; i < c->occupied.count; i++) {
        uint32_t index = c->occupied.items[i];
        chain_link *link = &c->links.items[index];
        link_change change = {c->shot_count, index,
                              (int64_t)(link->last.bytes - link->bytes_before)};
        if (change.bytes)
            s->failed |= !vector_push(s->budget, &c->changes, change);
        link->bytes_before = link->last.bytes;
        if (link->last.bytes)
            c->occupied.items[kept++] = index;
    }
    c->occupied.count = kept;
    c->shot_count++;
}

bool
chains_place(chains *c, budget *b, const mprof_log *log, const mprof_shot *shot, placement *p)
{
    *p = (placement){.links = budget_alloc(b, shot->object_count, sizeof *p->links)};
    search s = {.chains = c, .budget = b, .shot = shot, .placement = p};
    s.queue = budget_alloc(b, shot->object_count, sizeof *s.queue);
    s.failed = !p->links || !s.queue || !vector_extend(b, &c->links, 1);
    if (!s.failed) {
        for (size_t i = 0; i < c->occupied.count; i++)
            c->links.items[c->occupied.items[i]].last = (amount){0};
        place_rooted(&s, log);
        place_unrooted(&s);
        note_changes(&s);
    }
    budget_free(b, s.queue);
    return !s.failed;
}

void
placement_clear(placement *p, budget *b)
{
    budget_free(b, p->links);
    vector_clear(b, &p->entries);
}

void
chains_clear(chains *c, budget *b)
{
    vector_clear(b, &c->links);
    vector_clear(b, &c->changes);
    vector_clear(b, &c->occupied);
    intmap_clear(b, &c->holders);
    intmap_clear(b, &c->steps);
    intmap_clear(b, &c->earliest);
}
