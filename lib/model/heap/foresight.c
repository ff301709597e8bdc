#include "lib/model/heap/foresight.h"

enum { SLOTS_IN_PAGE = 2048, SLOT_BITS = 3, MOVES_AHEAD = 16 };

typedef struct {
    uint32_t birth_after; /* one more than the birth; 0 if no object starts here */
    uint32_t type;
} nursery_slot;

struct nursery_page {
    nursery_slot slots[SLOTS_IN_PAGE];
};

void
foresight_init(foresight *f, mprof_log *log, const territory *t)
{
    *f = (foresight){.territory = t};
    pauses_init(&f->pauses, log, false);
}

static void
forget_nursery(foresight *f)
{
    budget *b = &f->pauses.log->budget;
    for (size_t i = 0; i < f->pages.count; i++)
        budget_free(b, f->pages.items[i]);
    vector_clear(b, &f->pages);
    pauses_clear(&f->pauses);
}

void
foresight_clear(foresight *f)
{
    forget_nursery(f);
    intmap_clear(&f->pauses.log->budget, &f->survivors);
}

static uint64_t
slot_number(const foresight *f, uint64_t address)
{
    return (address - f->territory->nursery.start) >> SLOT_BITS;
}

static uint64_t
survivor_key(const foresight *f, uint64_t address, uint32_t birth)
{
    return slot_number(f, address) << 30 ^ birth;
}

bool
foresight_survives(const foresight *f, uint64_t address, uint32_t birth, uint32_t pause)
{
    return intmap_get(&f->survivors, survivor_key(f, address, birth)) >= pause;
}

/* NULL if it is not in the nursery, or no object has been near. */
static inline nursery_slot *
slot_at(const foresight *f, uint64_t address)
{
    uint64_t number = slot_number(f, address), page = number / SLOTS_IN_PAGE;
    if (!in_nursery(f->territory, address) || page >= f->pages.count || !f->pages.items[page])
        return NULL;
    return &f->pages.items[page]->slots[number % SLOTS_IN_PAGE];
}

/* NULL unless an object starts there. */
static inline nursery_slot *
find(const foresight *f, uint64_t address)
{
    nursery_slot *slot = slot_at(f, address);
    return slot && slot->birth_after ? slot : NULL;
}

static nursery_slot *
add_slot(foresight *f, uint64_t address)
{
    budget *b = &f->pauses.log->budget;
    size_t page = (size_t)(slot_number(f, address) / SLOTS_IN_PAGE);
    if (vector_extend(b, &f->pages, page + 1))
        f->pages.items[page] = budget_alloc(b, 1, sizeof(nursery_page));
    return slot_at(f, address);
}

static inline void
place(foresight *f, uint64_t address, uint32_t type)
{
    nursery_slot *slot = slot_at(f, address);
    if (slot || (in_nursery(f->territory, address) && (slot = add_slot(f, address))))
        *slot = (nursery_slot){f->pauses.count + 1, type};
}

static void
prove_alive(foresight *f, uint64_t address, uint32_t after_pause)
{
    const nursery_slot *slot = find(f, address);
    if (!slot || after_pause < slot->birth_after ||
        foresight_survives(f, address, slot->birth_after - 1, after_pause))
        return;
    f->sieve[address / 8 % SIEVE_SIZE] = true;
    intmap_put(&f->pauses.log->budget, &f->survivors,
               survivor_key(f, address, slot->birth_after - 1), after_pause);
}

static void
study_pause(foresight *f)
{
    const pause_recorder *p = &f->pauses;
    for (size_t i = 0; i < p->moves.count; i++) {
        if (p->moves.count - i > MOVES_AHEAD)
            __builtin_prefetch(slot_at(f, p->moves.items[i + MOVES_AHEAD].from));
        nursery_slot *slot = find(f, p->moves.items[i].from);
        if (!slot)
            continue;
        if (slot->birth_after < p->count)
            prove_alive(f, p->moves.items[i].from, p->count - 1);
        slot->birth_after = 0;
        place(f, p->moves.items[i].to, slot->type);
    }
    /* A stack can hold a stale pointer, so a root does not bring an object back from the dead. */
    for (size_t i = 0; i < p->roots.count; i++) {
        uint64_t address = p->roots.items[i].object;
        const nursery_slot *slot = find(f, address);
        if (slot && !(p->roots.items[i].flags & MPROF_ROOT_WEAK) &&
            (slot->birth_after == p->count ||
             foresight_survives(f, address, slot->birth_after - 1, p->count - 1)))
            prove_alive(f, address, p->count);
    }
    for (size_t i = 0; i < p->objects.count; i++) {
        const mprof_shot_object *listed = &p->objects.items[i];
        const nursery_slot *slot = find(f, listed->address);
        if (slot && slot->type == listed->type)
            prove_alive(f, listed->address, p->count);
        else
            place(f, listed->address, listed->type);
    }
    pauses_move_on(&f->pauses);
}

static void
study_event(foresight *f, const mprof_event *event)
{
    if (event->kind == MPROF_EVENT_ALLOCATION)
        place(f, event->allocation.address, event->allocation.type);
    else if (event->kind == MPROF_EVENT_FINALIZE_OBJECT_START)
        prove_alive(f, event->finalize.address, f->pauses.count);
    else if (event->kind == MPROF_EVENT_HANDLE_CREATED)
        prove_alive(f, event->handle.address, f->pauses.count);
    else if (event->kind == MPROF_EVENT_THROW)
        prove_alive(f, event->exception.address, f->pauses.count);
    else if (event->kind == MPROF_EVENT_MONITOR)
        prove_alive(f, event->monitor.address, f->pauses.count);
}

void
foresight_note(foresight *f, const mprof_event *events, size_t count)
{
    for (const mprof_event *event = events; event < events + count;) {
        bool elsewhere = event->kind == MPROF_EVENT_HEAP_OBJECT &&
                         !in_nursery(f->territory, event->heap_object.address);
        if (elsewhere || pauses_take(&f->pauses, event))
            study_event(f, event++);
        if (f->pauses.due)
            study_pause(f);
    }
}

void
foresight_settle(foresight *f)
{
    pauses_end_of_log(&f->pauses);
    if (f->pauses.due)
        study_pause(f);
    forget_nursery(f);
}
