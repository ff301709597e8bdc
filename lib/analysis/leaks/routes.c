#include "lib/analysis/leaks/routes.h"

#include <glib.h>

/* A graph of mixed types can have a route for each object. Past this, the deepest get none. */
enum { MOST_ROUTES = 200000 };
/* A second route is named only if it weighs this part of the first. */
enum { SECOND_DIVISOR = 5 };

typedef struct {
    routes *routes;
    budget *budget;
    mprof_heap *heap;
    const mprof_shot *shot;
    const chain_link *links;
    const uint32_t *link_of; /* by object */
    uint32_t *route_of;      /* by object; 0 until it is reached */
    uint32_t *queue;
    uint32_t tail;
} tracer;

/* Finds or adds it. 0 if there is no room. A name's address stands for the name. */
static uint32_t
child_route(tracer *t, route wanted)
{
    routes *r = t->routes;
    uint32_t field = intmap_number(t->budget, &r->fields, (uintptr_t)wanted.field);
    uint32_t step = intmap_number(t->budget, &r->steps, intmap_pair(wanted.link, field));
    uint64_t key = intmap_pair(wanted.parent, step);
    uint32_t found = intmap_get(&r->children, key);
    if (found || r->list.count > MOST_ROUTES || !vector_push(t->budget, &r->list, wanted))
        return found;
    found = (uint32_t)r->list.count - 1;
    return intmap_put(t->budget, &r->children, key, found) ? found : 0;
}

static void
reach(tracer *t, uint32_t object, uint32_t by)
{
    if (!by)
        return;
    t->route_of[object] = by;
    t->queue[t->tail++] = object;
    t->routes->list.items[by].last_bytes += t->shot->objects[object].size;
}

static void
enter_roots(tracer *t, const placement *p)
{
    for (const mprof_shot_root *root = t->shot->roots; root < t->shot->roots + t->shot->root_count;
         root++) {
        route entry = {.link = t->link_of[root->object]};
        const chain_link *holder = &t->links[t->links[entry.link].parent];
        if (!root->type || t->route_of[root->object] || holder->depth != 1 ||
            holder->type != root->type)
            continue;
        entry.field = mprof_heap_static_name(t->heap, root, &entry.note);
        reach(t, root->object, child_route(t, entry));
    }
    for (size_t i = 0; i < p->entries.count; i++) {
        uint32_t object = p->entries.items[i], link = t->link_of[object];
        if (!t->route_of[object] && t->links[link].depth == 2)
            reach(t, object, child_route(t, (route){.link = link}));
    }
}

/* The route on from an object along a reference, or 0 if the chains do not go that way. */
static uint32_t
follow(tracer *t, uint32_t object, mprof_shot_reference reference)
{
    route next = {.parent = t->route_of[object], .link = t->link_of[reference.target]};
    if (t->links[next.link].parent == t->link_of[object]) {
        next.field = mprof_heap_field_name(t->heap, t->shot->objects[object].type, reference.offset,
                                           &next.note);
        return child_route(t, next);
    }
    const route *list = t->routes->list.items;
    uint32_t above = t->links[next.link].repeats ? next.parent : 0;
    while (above && list[above].link != next.link)
        above = list[above].parent;
    return above;
}

static void
spread(tracer *t)
{
    for (uint32_t head = 0; head < t->tail; head++) {
        uint32_t object = t->queue[head];
        const mprof_shot_object *from = &t->shot->objects[object];
        for (uint32_t i = from[0].first_reference; i < from[1].first_reference; i++) {
            mprof_shot_reference reference = t->shot->references[i];
            if (!t->route_of[reference.target])
                reach(t, reference.target, follow(t, object, reference));
        }
    }
}

static uint64_t
gain(const route *r)
{
    return r->last_bytes - MIN(r->first_bytes, r->last_bytes);
}

static bool
outweighs(const route *one, const route *other)
{
    return gain(one) != gain(other) ? gain(one) > gain(other) : one->last_bytes > other->last_bytes;
}

static void
choose_main_routes(routes *r)
{
    const route *list = r->list.items;
    for (uint32_t i = 1; i < r->list.count; i++) {
        main_routes *best = &r->of_link.items[list[i].link];
        if (outweighs(&list[i], &list[best->first]))
            *best = (main_routes){i, best->first};
        else if (outweighs(&list[i], &list[best->second]))
            best->second = i;
    }
}

bool
routes_trace(routes *r, budget *b, mprof_heap *heap, const mprof_shot *shot, const chains *c,
             const placement *p, bool is_last)
{
    tracer t = {r, b, heap, shot, c->links.items, .link_of = p->links};
    t.route_of = budget_alloc(b, shot->object_count, sizeof *t.route_of);
    t.queue = budget_alloc(b, shot->object_count, sizeof *t.queue);
    if (t.route_of && t.queue && vector_extend(b, &r->list, 1)) {
        for (route *each = r->list.items; each < r->list.items + r->list.count; each++) {
            each->first_bytes = each->last_bytes;
            each->last_bytes = 0;
        }
        enter_roots(&t, p);
        spread(&t);
    }
    budget_free(b, t.route_of);
    budget_free(b, t.queue);
    if (is_last && vector_extend(b, &r->of_link, c->links.count))
        choose_main_routes(r);
    return !b->exceeded;
}

void
routes_clear(routes *r, budget *b)
{
    vector_clear(b, &r->list);
    vector_clear(b, &r->of_link);
    intmap_clear(b, &r->fields);
    intmap_clear(b, &r->steps);
    intmap_clear(b, &r->children);
}

char **
routes_fields(const routes *r, uint32_t link, size_t count, const char **note)
{
    const route *list = r->list.items;
    const route *first = &list[r->of_link.items[link].first];
    const route *second = &list[r->of_link.items[link].second];
    if (gain(first) ? gain(second) < gain(first) / SECOND_DIVISOR + 1
                    : second->last_bytes < first->last_bytes / SECOND_DIVISOR + 1)
        second = first;
    char **fields = g_new0(char *, count + 1);
    for (size_t i = count; i--; first = &list[first->parent], second = &list[second->parent]) {
        bool differ = first->field && second->field && first->field != second->field;
        fields[i] =
            g_strconcat(first->field ? first->field : "", differ ? "|" : NULL, second->field, NULL);
        if (!*note)
            *note = first->note;
    }
    return fields;
}
