#include "lib/heap/foresight.h"

enum {
    MOVES_AHEAD = 16,
    SLOTS_AHEAD = 64,
    /* Without a nursery, small objects are all over the heap. These pages are 64 MiB. */
    MOST_PAGES_IN_FIRST_PASS = 4096
};

void
foresight_init(foresight *f, mprof_log *log, const territory *t)
{
    f->log = log;
    f->territory = t;
    pauses_init(&f->pauses, log, false);
}

static void
forget_nursery(foresight *f)
{
    slots_clear(&f->log->budget, &f->slots);
    intmap_clear(&f->log->budget, &f->uses);
    pauses_clear(&f->pauses);
}

void
foresight_clear(foresight *f)
{
    forget_nursery(f);
    intmap_clear(&f->log->budget, &f->survivors);
    memset(f->sieve, 0, sizeof f->sieve);
}

void
foresight_begin(foresight *f, bool in_first_pass)
{
    foresight_clear(f);
    pauses_init(&f->pauses, f->log, false);
    f->in_first_pass = in_first_pass;
    f->order = FILE_ORDER_START;
}

/* No two addresses of a nursery have the same low 37 bits. */
static uint64_t
survivor_key(uint64_t address, uint32_t birth)
{
    return address / SLOT_BYTES << 30 ^ birth;
}

bool
foresight_survives(const foresight *f, uint64_t address, uint32_t birth, uint32_t pause)
{
    return intmap_get(&f->survivors, survivor_key(address, birth)) >= pause;
}

/* NULL unless an object starts there. */
static inline nursery_slot *
find(foresight *f, uint64_t address)
{
    nursery_slot *slot = slot_at(NULL, &f->slots, address);
    return slot && slot->birth_after ? slot : NULL;
}

static inline void
place(foresight *f, uint64_t address, uint32_t type)
{
    nursery_slot *slot = slot_at(&f->log->budget, &f->slots, address);
    if (!slot)
        return;
    *slot = (nursery_slot){f->pauses.count + 1, type};
    __builtin_prefetch(slot + SLOTS_AHEAD, 1); /* a thread allocates upwards */
}

static void
prove_alive(foresight *f, uint64_t address, uint32_t after_pause)
{
    const nursery_slot *slot = find(f, address);
    if (!slot || after_pause < slot->birth_after ||
        foresight_survives(f, address, slot->birth_after - 1, after_pause))
        return;
    f->sieve[address / 8 / 64 % SIEVE_WORDS] |= (uint64_t)1 << address / 8 % 64;
    intmap_put(&f->log->budget, &f->survivors, survivor_key(address, slot->birth_after - 1),
               after_pause);
}

/* A use of an address means the object that was allocated there since the last pause, if one was.
 * Only now is that known in any order of the threads. */
static void
study_uses(foresight *f)
{
    for (size_t i = 0; i < f->uses.capacity; i++)
        if (f->uses.slots[i].value)
            prove_alive(f, f->uses.slots[i].key, f->uses.slots[i].value);
    intmap_clear(&f->log->budget, &f->uses);
}

static void
study_moves(foresight *f)
{
    const pause_recorder *p = &f->pauses;
    for (size_t i = 0; i < p->moves.count; i++) {
        const mprof_logged_move *move = &p->moves.items[i];
        if (p->moves.count - i > MOVES_AHEAD)
            __builtin_prefetch(slot_at(NULL, &f->slots, move[MOVES_AHEAD].from));
        nursery_slot *slot = find(f, move->from);
        if (!slot)
            continue;
        if (slot->birth_after < p->count)
            prove_alive(f, move->from, p->count - 1);
        slot->birth_after = 0;
        if (!f->in_first_pass && in_nursery(f->territory, move->to))
            place(f, move->to, slot->type);
    }
}

/* A stack can hold a stale pointer, so a root does not bring an object back from the dead. */
static void
study_roots(foresight *f)
{
    const pause_recorder *p = &f->pauses;
    for (size_t i = 0; i < p->roots.count; i++) {
        uint64_t address = p->roots.items[i].object;
        const nursery_slot *slot = find(f, address);
        if (slot && !(p->roots.items[i].flags & MPROF_ROOT_WEAK) &&
            (slot->birth_after == p->count ||
             foresight_survives(f, address, slot->birth_after - 1, p->count - 1)))
            prove_alive(f, address, p->count);
    }
}

static void
study_shot(foresight *f)
{
    for (size_t i = 0; i < f->pauses.objects.count; i++) {
        const mprof_shot_object *listed = &f->pauses.objects.items[i];
        const nursery_slot *slot = find(f, listed->address);
        f->has_compared_types |= slot != NULL;
        f->has_met_other_type |= slot && slot->type != listed->type;
        if (slot && slot->type == listed->type)
            prove_alive(f, listed->address, f->pauses.count);
        else
            place(f, listed->address, listed->type);
    }
}

static void
study_pause(foresight *f)
{
    study_uses(f);
    study_moves(f);
    study_roots(f);
    study_shot(f);
    pauses_move_on(&f->pauses);
}

static inline __attribute__((always_inline)) void
study_allocation(foresight *f, const mprof_event *event)
{
    uint64_t address = event->allocation.address;
    file_order_note_use(&f->order, event);
    if (f->in_first_pass ? event->allocation.size > LARGEST_SLOT || !is_heap_address(address)
                         : !in_nursery(f->territory, address))
        return;
    place(f, address, event->allocation.type);
}

static void
note_use(foresight *f, const mprof_event *event, uint64_t address)
{
    const nursery_slot *slot = find(f, address);
    file_order_note_use(&f->order, event);
    if (slot && slot->birth_after <= f->pauses.count)
        intmap_put(&f->log->budget, &f->uses, address, f->pauses.count);
}

static bool
is_young(const foresight *f, const mprof_heap_object_event *listed)
{
    return f->in_first_pass ? listed->generation == 0
                            : listed->generation <= 0 && in_nursery(f->territory, listed->address);
}

static void
study_event(foresight *f, const mprof_event *event)
{
    if (event->kind == MPROF_EVENT_HEAP_OBJECT) {
        if (is_young(f, &event->heap_object))
            pauses_take_objects(&f->pauses, event, 1);
        return;
    }
    if (f->in_first_pass && !file_order_note_other(&f->order, &f->pauses, event))
        return;
    while (!pauses_take(&f->pauses, event))
        study_pause(f);
    if (event->kind == MPROF_EVENT_ALLOCATION)
        study_allocation(f, event);
    else if (event->kind == MPROF_EVENT_FINALIZE_OBJECT_START)
        note_use(f, event, event->finalize.address);
    else if (event->kind == MPROF_EVENT_HANDLE_CREATED)
        note_use(f, event, event->handle.address);
    else if (event->kind == MPROF_EVENT_THROW)
        note_use(f, event, event->exception.address);
    else if (event->kind == MPROF_EVENT_MONITOR)
        note_use(f, event, event->monitor.address);
    else if (event->kind == MPROF_EVENT_GAP) /* which can hide a pause */
        study_uses(f);
    if (f->pauses.due)
        study_pause(f);
}

static bool
has_given_up(const foresight *f)
{
    return f->in_first_pass && (f->is_too_large || f->order.differs);
}

void
foresight_note(foresight *f, const mprof_event *events, size_t count)
{
    if (has_given_up(f))
        return;
    for (const mprof_event *event = events; event < events + count; event++) {
        if (event->kind == MPROF_EVENT_ALLOCATION && !f->pauses.open)
            study_allocation(f, event);
        else
            study_event(f, event);
    }
    f->is_too_large |= f->slots.pages.count > MOST_PAGES_IN_FIRST_PASS;
    if (has_given_up(f))
        foresight_clear(f);
}

/* Whether the first pass did without something that it turns out to have needed. */
static bool
knew_too_little(const foresight *f)
{
    const symbols *names = &f->log->symbols;
    return f->territory->has_moves_into_nursery ||
           (f->log->summary.heapshot_count && !f->log->layout->heap_object_has_generation) ||
           (f->has_compared_types && names->types_misread) ||
           (f->has_met_other_type && names->same_type.count);
}

void
foresight_end(foresight *f)
{
    pauses_end_of_log(&f->pauses);
    if (f->pauses.due)
        study_pause(f);
    study_uses(f);
    forget_nursery(f);
    f->is_complete = !has_given_up(f) && !(f->in_first_pass && knew_too_little(f));
}
