#include "lib/heap/survivors.h"

enum {
    SLOT_BYTES = 8,
    SLOTS_IN_PAGE = 2048,
    /* Without a nursery, small objects are all over the heap. These pages are 64 MiB. */
    MOST_PAGES_IN_FIRST_PASS = 4096
};

typedef struct {
    uint32_t birth_after; /* one more than the birth; 0 if no object starts here */
    uint32_t type;
} nursery_slot;

void
survivors_init(survivor_analysis *s, mprof_log *log, const heap_layout *layout)
{
    s->log = log;
    s->layout = layout;
    pauses_init(&s->pauses, log, false);
}

static void
clear_nursery(survivor_analysis *s)
{
    page_map_clear(&s->log->budget, &s->slots);
    intmap_clear(&s->log->budget, &s->uses);
    pauses_clear(&s->pauses);
}

void
survivors_clear(survivor_analysis *s)
{
    clear_nursery(s);
    intmap_clear(&s->log->budget, &s->last_pause);
    memset(s->bloom, 0, sizeof s->bloom);
}

void
survivors_begin(survivor_analysis *s, bool in_first_pass)
{
    survivors_clear(s);
    pauses_init(&s->pauses, s->log, false);
    s->in_first_pass = in_first_pass;
    s->order = FILE_ORDER_START;
}

/* No two addresses of a nursery have the same low 37 bits. */
static uint64_t
survivor_key(uint64_t address, uint32_t birth)
{
    return address / SLOT_BYTES << 30 ^ birth;
}

bool
survivors_outlives(const survivor_analysis *s, uint64_t address, uint32_t birth, uint32_t pause)
{
    return intmap_get(&s->last_pause, survivor_key(address, birth)) >= pause;
}

/* NULL unless an object starts there. */
static inline nursery_slot *
find(survivor_analysis *s, uint64_t address)
{
    nursery_slot *page = page_map_find(&s->slots, address / SLOT_BYTES / SLOTS_IN_PAGE);
    size_t index = address / SLOT_BYTES % SLOTS_IN_PAGE;
    return page && page[index].birth_after ? &page[index] : NULL;
}

static inline void
place(survivor_analysis *s, uint64_t address, uint32_t type)
{
    nursery_slot *page =
        page_map_get(&s->log->budget, &s->slots, address / SLOT_BYTES / SLOTS_IN_PAGE,
                     SLOTS_IN_PAGE * sizeof *page);
    if (page)
        page[address / SLOT_BYTES % SLOTS_IN_PAGE] = (nursery_slot){s->pauses.count + 1, type};
}

static void
prove_alive(survivor_analysis *s, uint64_t address, uint32_t after_pause)
{
    const nursery_slot *slot = find(s, address);
    if (!slot || after_pause < slot->birth_after ||
        survivors_outlives(s, address, slot->birth_after - 1, after_pause))
        return;
    s->bloom[address / 8 / 64 % BLOOM_WORDS] |= (uint64_t)1 << address / 8 % 64;
    intmap_put(&s->log->budget, &s->last_pause, survivor_key(address, slot->birth_after - 1),
               after_pause);
}

/* A use of an address means the object that was allocated there since the last pause, if one was.
 * Only now is that known in any order of the threads. */
static void
analyze_uses(survivor_analysis *s)
{
    for (size_t i = 0; i < s->uses.capacity; i++)
        if (s->uses.slots[i].value)
            prove_alive(s, s->uses.slots[i].key, s->uses.slots[i].value);
    intmap_clear(&s->log->budget, &s->uses);
}

static void
analyze_moves(survivor_analysis *s)
{
    const pause_recorder *p = &s->pauses;
    for (size_t i = 0; i < p->moves.count; i++) {
        const mprof_logged_move *move = &p->moves.items[i];
        nursery_slot *slot = find(s, move->from);
        if (!slot)
            continue;
        if (slot->birth_after < p->count)
            prove_alive(s, move->from, p->count - 1);
        slot->birth_after = 0;
        if (!s->in_first_pass && in_nursery(s->layout, move->to))
            place(s, move->to, slot->type);
    }
}

/* A stack can hold a stale pointer, so a root does not bring an object back from the dead. */
static void
analyze_roots(survivor_analysis *s)
{
    const pause_recorder *p = &s->pauses;
    for (size_t i = 0; i < p->roots.count; i++) {
        uint64_t address = p->roots.items[i].object;
        const nursery_slot *slot = find(s, address);
        if (slot && !(p->roots.items[i].flags & MPROF_ROOT_WEAK) &&
            (slot->birth_after == p->count ||
             survivors_outlives(s, address, slot->birth_after - 1, p->count - 1)))
            prove_alive(s, address, p->count);
    }
}

static void
analyze_shot(survivor_analysis *s)
{
    for (size_t i = 0; i < s->pauses.objects.count; i++) {
        const mprof_shot_object *listed = &s->pauses.objects.items[i];
        const nursery_slot *slot = find(s, listed->address);
        s->has_compared_types |= slot != NULL;
        s->has_met_other_type |= slot && slot->type != listed->type;
        if (slot && slot->type == listed->type)
            prove_alive(s, listed->address, s->pauses.count);
        else
            place(s, listed->address, listed->type);
    }
}

static void
analyze_pause(survivor_analysis *s)
{
    analyze_uses(s);
    analyze_moves(s);
    analyze_roots(s);
    analyze_shot(s);
    pauses_reset(&s->pauses);
}

static inline __attribute__((always_inline)) void
analyze_allocation(survivor_analysis *s, const mprof_event *event)
{
    uint64_t address = event->allocation.address;
    file_order_note_use(&s->order, event);
    if (s->in_first_pass ? event->allocation.size > LARGEST_SLOT || !is_heap_address(address)
                         : !in_nursery(s->layout, address))
        return;
    place(s, address, event->allocation.type);
}

static void
note_use(survivor_analysis *s, const mprof_event *event, uint64_t address)
{
    const nursery_slot *slot = find(s, address);
    file_order_note_use(&s->order, event);
    if (slot && slot->birth_after <= s->pauses.count)
        intmap_put(&s->log->budget, &s->uses, address, s->pauses.count);
}

static bool
is_young(const survivor_analysis *s, const mprof_heap_object_event *listed)
{
    return s->in_first_pass ? listed->generation == 0
                            : listed->generation <= 0 && in_nursery(s->layout, listed->address);
}

static void
analyze_event(survivor_analysis *s, const mprof_event *event)
{
    if (event->kind == MPROF_EVENT_HEAP_OBJECT) {
        if (is_young(s, &event->heap_object))
            pauses_take_objects(&s->pauses, event, 1);
        return;
    }
    if (s->in_first_pass && !file_order_note_other(&s->order, &s->pauses.pause, event))
        return;
    while (!pauses_take(&s->pauses, event))
        analyze_pause(s);
    if (event->kind == MPROF_EVENT_ALLOCATION)
        analyze_allocation(s, event);
    else if (event->kind == MPROF_EVENT_FINALIZE_OBJECT_START)
        note_use(s, event, event->finalize.address);
    else if (event->kind == MPROF_EVENT_HANDLE_CREATED)
        note_use(s, event, event->handle.address);
    else if (event->kind == MPROF_EVENT_THROW)
        note_use(s, event, event->exception.address);
    else if (event->kind == MPROF_EVENT_MONITOR)
        note_use(s, event, event->monitor.address);
    else if (event->kind == MPROF_EVENT_GAP) /* which can hide a pause */
        analyze_uses(s);
    if (s->pauses.pause.due)
        analyze_pause(s);
}

static bool
is_abandoned(const survivor_analysis *s)
{
    return s->in_first_pass && (s->is_too_large || s->order.differs);
}

void
survivors_note(survivor_analysis *s, const mprof_event *events, size_t count)
{
    if (is_abandoned(s))
        return;
    for (const mprof_event *event = events; event < events + count; event++) {
        if (event->kind == MPROF_EVENT_ALLOCATION && !s->pauses.pause.open)
            analyze_allocation(s, event);
        else
            analyze_event(s, event);
    }
    s->is_too_large |= s->slots.pages.count > MOST_PAGES_IN_FIRST_PASS;
    if (is_abandoned(s))
        survivors_clear(s);
}

/* Whether the first pass did without something that it turns out to have needed. */
static bool
first_pass_lacked_facts(const survivor_analysis *s)
{
    const symbols *names = &s->log->symbols;
    return s->layout->has_moves_into_nursery ||
           (s->log->summary.heapshot_count && !s->log->layout->heap_object_has_generation) ||
           (s->has_compared_types && names->types_are_stale) ||
           (s->has_met_other_type && names->same_type.count);
}

void
survivors_end(survivor_analysis *s)
{
    pauses_end_of_log(&s->pauses);
    if (s->pauses.pause.due)
        analyze_pause(s);
    analyze_uses(s);
    clear_nursery(s);
    s->is_complete = !is_abandoned(s) && !(s->in_first_pass && first_pass_lacked_facts(s));
}
