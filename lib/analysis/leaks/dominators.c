/* Lengauer and Tarjan's algorithm with path compression: O(m log n) on any graph. The simpler
 * iterative and semi-NCA algorithms are quadratic on lists that an array also points into. */
#include "lib/analysis/leaks/dominators.h"

#include <glib.h>

/* How many references ahead to prefetch: in a tangled heap, nearly each is a cache miss. */
enum { AHEAD = 12 };

/* Objects are numbered from 1 in depth-first order, and 0 is the super-root. */
typedef struct {
    uint32_t object;
    uint32_t ancestor; /* at first its parent in the search; compression moves it up */
    uint32_t semi;
    uint32_t lowest;      /* the vertex of least semi on the way to the ancestor */
    uint32_t lowest_semi; /* a copy of that, which saves a cache miss */
    uint32_t bucket;      /* the first of the vertices whose semi this is */
    uint32_t idom;        /* until that is known, the next vertex in the same bucket */
} vertex;

typedef struct {
    const mprof_shot *shot;
    uint32_t count; /* of the objects numbered so far */
    vertex *vertices;
    uint32_t *numbers;        /* by object */
    uint32_t *first_referrer; /* by vertex, into referrers */
    uint32_t *referrers;
    uint32_t *scratch; /* by vertex */
} solver;

static uint32_t
add_vertex(solver *s, uint32_t object, uint32_t parent)
{
    uint32_t v = s->numbers[object] = ++s->count;
    s->vertices[v] = (vertex){.object = object, .ancestor = parent, .semi = parent, .lowest = v};
    const mprof_shot_object *from = &s->shot->objects[object];
    s->scratch[v] = from->first_reference;
    for (uint32_t r = from[0].first_reference; r < from[1].first_reference; r++) {
        __builtin_prefetch(&s->numbers[s->shot->references[r].target]);
        __builtin_prefetch(&s->shot->objects[s->shot->references[r].target]);
    }
    return v;
}

static void
number_from(solver *s, uint32_t entry)
{
    uint32_t *next_reference = s->scratch;
    if (s->numbers[entry]) {
        s->vertices[s->numbers[entry]].semi = 0;
        return;
    }
    for (uint32_t v = add_vertex(s, entry, 0); v;) {
        if (next_reference[v] == s->shot->objects[s->vertices[v].object + 1].first_reference) {
            v = s->vertices[v].ancestor;
            continue;
        }
        uint32_t target = s->shot->references[next_reference[v]++].target;
        if (!s->numbers[target])
            v = add_vertex(s, target, v);
    }
}

static void
index_referrers(solver *s)
{
    const mprof_shot *shot = s->shot;
    for (uint32_t r = 0; r < shot->reference_count; r++)
        s->first_referrer[s->numbers[shot->references[r].target]]++;
    for (uint32_t v = 0; v <= s->count; v++)
        s->first_referrer[v + 1] += s->first_referrer[v];
    for (uint32_t object = 0; object < shot->object_count; object++) {
        const mprof_shot_object *from = &shot->objects[object];
        for (uint32_t r = from[0].first_reference; r < from[1].first_reference; r++) {
            if (shot->reference_count - r > 2 * AHEAD) {
                const mprof_shot_reference *next = &shot->references[r + AHEAD];
                __builtin_prefetch(&s->numbers[next[AHEAD].target]);
                __builtin_prefetch(&s->first_referrer[s->numbers[next->target]]);
            }
            uint32_t to = s->numbers[shot->references[r].target];
            s->referrers[--s->first_referrer[to]] = s->numbers[object];
        }
    }
}

/* Makes v's `lowest` cover all its ancestors that are numbered above the limit, and returns v. */
static const vertex *
compress(solver *s, uint32_t v, uint32_t limit)
{
    vertex *all = s->vertices;
    uint32_t depth = 0;
    for (uint32_t at = v; all[at].ancestor > limit; at = all[at].ancestor)
        s->scratch[depth++] = at;
    while (depth) {
        vertex *below = &all[s->scratch[--depth]];
        const vertex *above = &all[below->ancestor];
        if (above->lowest_semi < below->lowest_semi) {
            below->lowest = above->lowest;
            below->lowest_semi = above->lowest_semi;
        }
        below->ancestor = above->ancestor;
    }
    return &all[v];
}

static void
empty_bucket(solver *s, uint32_t w)
{
    for (uint32_t v = s->vertices[w].bucket, next; v; v = next) {
        const vertex *at = compress(s, v, w);
        next = at->idom;
        s->vertices[v].idom = at->lowest_semi < w ? at->lowest : w;
    }
}

static void
find_dominators(solver *s)
{
    vertex *all = s->vertices;
    for (uint32_t w = s->count; w; w--) {
        empty_bucket(s, w);
        for (uint32_t r = s->first_referrer[w + 1]; r-- > s->first_referrer[w];) {
            if (r >= 2 * AHEAD) {
                __builtin_prefetch(&all[s->referrers[r - 2 * AHEAD]]);
                __builtin_prefetch(&all[all[s->referrers[r - AHEAD]].ancestor]);
            }
            uint32_t v = s->referrers[r];
            uint32_t semi = v <= w ? v : compress(s, v, w)->lowest_semi;
            all[w].semi = MIN(all[w].semi, semi);
        }
        all[w].lowest_semi = all[w].semi;
        all[w].idom = all[all[w].semi].bucket;
        all[all[w].semi].bucket = w;
    }
    empty_bucket(s, 0);
    for (uint32_t w = 1; w <= s->count; w++)
        if (all[w].idom != all[w].semi)
            all[w].idom = all[all[w].idom].idom;
}

/* A dominator's number is below those of all it dominates, so plain loops replace the walks. */
static void
lay_out(solver *s, dominator_node *tree)
{
    const vertex *all = s->vertices;
    uint32_t *slots = s->scratch; /* the size of a vertex's subtree, then its next free index */
    for (uint32_t v = 0; v <= s->count; v++)
        slots[v] = 1;
    for (uint32_t v = s->count; v; v--)
        slots[all[v].idom] += slots[v];
    slots[0] = 0;
    for (uint32_t v = 1; v <= s->count; v++) {
        uint32_t index = slots[all[v].idom];
        slots[all[v].idom] += slots[v];
        tree[index] = (dominator_node){.object = all[v].object, .end = index + slots[v]};
        slots[v] = index + 1;
    }
    /* A subtree's size is the difference of two sums to the end of the array. */
    for (uint32_t i = s->count; i--;)
        tree[i].retained = tree[i + 1].retained + s->shot->objects[tree[i].object].size;
    for (uint32_t i = 0; i < s->count; i++)
        tree[i].retained -= tree[tree[i].end].retained;
}

dominator_node *
dominator_tree(budget *b, const mprof_shot *shot, const uint32_t *entries, size_t entry_count)
{
    size_t size = (size_t)shot->object_count + 2;
    solver s = {
        .shot = shot,
        .vertices = budget_alloc(b, size, sizeof(vertex)),
        .numbers = budget_alloc(b, size, sizeof(uint32_t)),
        .first_referrer = budget_alloc(b, size, sizeof(uint32_t)),
        .referrers = budget_alloc(b, shot->reference_count, sizeof(uint32_t)),
        .scratch = budget_alloc(b, size, sizeof(uint32_t)),
    };
    bool ready = s.vertices && s.numbers && s.first_referrer && s.referrers && s.scratch;
    if (ready) {
        for (size_t i = 0; i < entry_count; i++)
            number_from(&s, entries[i]);
        index_referrers(&s);
        find_dominators(&s);
    }
    budget_free(b, s.numbers);
    budget_free(b, s.first_referrer);
    budget_free(b, s.referrers);
    dominator_node *tree = ready ? budget_alloc(b, size, sizeof *tree) : NULL;
    if (tree)
        lay_out(&s, tree);
    budget_free(b, s.vertices);
    budget_free(b, s.scratch);
    return tree;
}
