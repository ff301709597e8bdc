/* Gathers the links that grow into suspects.
 *
 * A type of the program that gains objects starts a suspect, and takes the growth below it that
 * its new objects explain. The remaining growth lies in collections: connected links of framework
 * types and arrays. A collection joins the suspect that fills it, or else is a suspect itself. */
#include "lib/analysis/leaks/findings.h"
#include "lib/view/names.h"

#include <glib.h>

/* Counts that differ by more than this factor are not taken to grow together. */
enum { TOGETHER_FACTOR = 10 };

typedef struct {
    uint32_t owner;      /* the nearest link, from this one up, that starts a suspect */
    uint32_t collection; /* the top link of its collection; 0 for the program's types */
    bool of_program;     /* a type of the program is on the chain, or holds it */
    /* In the top link of a collection: */
    uint32_t element;  /* the link just below it that starts a suspect, with the most new objects */
    uint32_t heaviest; /* its link that grows most, of those that no owner explains */
    uint32_t suspect;
} link_notes;

typedef struct {
    growth *growth;
    const chain_link *links;
    link_verdict *verdicts;
    link_notes *notes;
    uint32_t *suspect_of_type;
    bool failed;
} grouping;

static uint64_t
rise(uint64_t first, uint64_t last)
{
    return last > first ? last - first : 0;
}

/* Objects that only changed hands are no growth, and neither is what their type lost elsewhere. */
static amount
gain_of(const growth *g, const chain_link *link)
{
    const type_history *type = &g->types[link->type];
    amount gain = {0};
    if (type->last.objects > type->first.objects)
        gain.objects = MIN(rise(link->first.objects, link->last.objects), link->fresh.objects);
    if (gain.objects || type->last.bytes > type->first.bytes)
        gain.bytes = MIN(rise(link->first.bytes, link->last.bytes), link->fresh.bytes);
    return gain.bytes ? gain : (amount){0};
}

static uint32_t
add_suspect(grouping *s, uint32_t type)
{
    growth *g = s->growth;
    if (vector_push(g->budget, &g->suspects, (suspect){.type = type}))
        return (uint32_t)g->suspects.count - 1;
    s->failed = true;
    return 0;
}

static uint32_t
suspect_for_type(grouping *s, uint32_t type)
{
    if (!s->suspect_of_type[type])
        s->suspect_of_type[type] = add_suspect(s, type);
    return s->suspect_of_type[type];
}

/* Whether new owners, if they hold as much as the others do, account for half of a link's growth.
 * An eleventh tenant does not account for a hundredfold rise in orders. */
static bool
explains(const grouping *s, uint32_t owner, uint32_t link)
{
    if (!owner)
        return false;
    double new_share =
        (double)s->verdicts[owner].gained.objects / (double)s->links[owner].last.objects;
    return 2 * new_share * (double)s->links[link].last.bytes >=
           (double)s->verdicts[link].gained.bytes;
}

/* Ranks links as the name of a collection's growth: its items say more than its array does. */
static double
weight(const grouping *s, uint32_t link)
{
    amount gained = s->verdicts[link].gained;
    return (double)gained.bytes * (gained.objects ? TOGETHER_FACTOR : 1);
}

static void
start_suspect(grouping *s, uint32_t link)
{
    s->notes[link].owner = link;
    s->verdicts[link].member_of = suspect_for_type(s, s->links[link].type);
    link_notes *top = &s->notes[s->notes[s->links[link].parent].collection];
    if (s->verdicts[link].gained.objects > s->verdicts[top->element].gained.objects)
        top->element = link;
}

static void
sort_link(grouping *s, uint32_t link)
{
    const mprof_log *log = s->growth->log;
    uint32_t type = s->links[link].type;
    const link_notes *above = &s->notes[s->links[link].parent];
    link_notes *notes = &s->notes[link];
    link_verdict *verdict = &s->verdicts[link];

    verdict->gained = gain_of(s->growth, &s->links[link]);
    notes->owner = above->owner;
    notes->of_program = above->of_program || !type_is_framework(log, type) ||
                        !type_is_framework(log, s->links[s->links[link].parent].type);
    if (type_is_framework(log, type) || g_str_has_suffix(mprof_log_type(log, type)->name, "]"))
        notes->collection = above->collection ? above->collection : link;
    if (!verdict->gained.bytes)
        return;
    if (explains(s, notes->owner, link))
        verdict->member_of = s->verdicts[notes->owner].member_of;
    else if (!notes->collection)
        start_suspect(s, link);
    else if (weight(s, link) > weight(s, s->notes[notes->collection].heaviest))
        s->notes[notes->collection].heaviest = link;
}

static bool
keeps_pace(const grouping *s, uint32_t link, uint32_t with)
{
    uint64_t gained = s->verdicts[link].gained.objects;
    return gained && gained * TOGETHER_FACTOR >= s->verdicts[with].gained.objects;
}

static uint32_t
suspect_for_collection(grouping *s, uint32_t top)
{
    const link_notes *notes = &s->notes[top];
    if (keeps_pace(s, notes->element, notes->heaviest))
        return s->verdicts[notes->element].member_of;
    /* A stream says more than the byte array in it. */
    uint32_t named = notes->heaviest;
    for (uint32_t at = named; s->notes[at].collection == top; at = s->links[at].parent)
        if (keeps_pace(s, at, notes->heaviest))
            named = at;
    return add_suspect(s, s->links[named].type);
}

static void
finalize_collection_link(grouping *s, uint32_t link)
{
    link_verdict *verdict = &s->verdicts[link];
    uint32_t top = s->notes[link].collection;
    if (!top || !verdict->gained.bytes || verdict->member_of)
        return;
    if (!s->notes[top].suspect)
        s->notes[top].suspect = suspect_for_collection(s, top);
    verdict->member_of = s->notes[top].suspect;
    if (s->growth->suspects.items[verdict->member_of].type == s->links[link].type)
        verdict->owned_by = verdict->member_of;
}

static void
add_up(grouping *s, uint32_t link)
{
    const chain_link *l = &s->links[link];
    link_verdict *verdict = &s->verdicts[link];
    if (!verdict->owned_by)
        verdict->owned_by = s->suspect_of_type[l->type];
    suspect *owner = &s->growth->suspects.items[verdict->owned_by];
    amount_merge(&owner->alive, l->last);
    if (verdict->member_of == verdict->owned_by)
        owner->objects_gained += verdict->gained.objects;
    suspect *group = &s->growth->suspects.items[verdict->member_of];
    group->bytes_gained += verdict->gained.bytes;
    group->of_program |= s->notes[link].of_program;
}

/* Links lose and win a few objects as a structure changes shape, but a type's count is exact. */
static void
correct_whole_types(growth *g)
{
    for (size_t i = 1; i < g->suspects.count; i++) {
        suspect *s = &g->suspects.items[i];
        if (is_whole_type(g, s))
            s->objects_gained = rise(g->types[s->type].first.objects, s->alive.objects);
    }
}

static void
list_type(grouping *s, uint32_t link)
{
    suspect_for_type(s, s->links[link].type);
}

/* Parents come before their children. */
static void
each_link(grouping *s, void (*visit)(grouping *, uint32_t))
{
    for (uint32_t link = 1; link < s->growth->chains.links.count && !s->failed; link++)
        if (s->links[link].depth > 1)
            visit(s, link);
}

bool
find_suspects(growth *g)
{
    budget *b = g->budget;
    size_t type_count = (size_t)mprof_log_summary(g->log)->types + 1;
    g->verdicts = budget_alloc(b, g->chains.links.count, sizeof *g->verdicts);
    grouping s = {
        .growth = g,
        .links = g->chains.links.items,
        .verdicts = g->verdicts,
        .notes = budget_alloc(b, g->chains.links.count, sizeof(link_notes)),
        .suspect_of_type = budget_alloc(b, type_count, sizeof(uint32_t)),
    };
    s.failed = !s.verdicts || !s.notes || !s.suspect_of_type || !vector_extend(b, &g->suspects, 1);
    if (g->shot_count == 1) {
        each_link(&s, list_type);
    } else {
        each_link(&s, sort_link);
        each_link(&s, finalize_collection_link);
    }
    each_link(&s, add_up);
    correct_whole_types(g);
    budget_free(b, s.notes);
    budget_free(b, s.suspect_of_type);
    return !s.failed;
}
