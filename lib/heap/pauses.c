#include "lib/heap/pauses.h"

#include "lib/heap/heap_layout.h"

void
pauses_init(pause_recorder *p, mprof_log *log, bool keeps_references)
{
    *p = (pause_recorder){.log = log, .keeps_references = keeps_references};
}

/* The next shot can use the same memory, which spares a page fault for every 4 KiB. */
static void
drop_shot(pause_recorder *p)
{
    p->shot_number = 0;
    p->in_shot = false;
    p->objects.count = p->targets.count = p->offsets.count = 0;
}

static void
free_shot(pause_recorder *p)
{
    vector_clear(&p->log->budget, &p->objects);
    vector_clear(&p->log->budget, &p->targets);
    vector_clear(&p->log->budget, &p->offsets);
}

void
pauses_clear(pause_recorder *p)
{
    drop_shot(p);
    free_shot(p);
    vector_clear(&p->log->budget, &p->moves);
    vector_clear(&p->log->budget, &p->roots);
}

void
pauses_reset(pause_recorder *p)
{
    drop_shot(p);
    p->open = p->due = p->has_phases = p->has_sync_points = p->restarting = false;
    p->minor = p->major = 0;
    p->moves.count = p->roots.count = 0;
}

static void
close_pause(pause_recorder *p)
{
    if (p->in_shot)
        drop_shot(p);
    p->due = true;
    if (pause_empties_nursery(p) || p->moves.count || p->shot_number)
        p->count++;
    else
        p->roots.count = 0;
}

void
pauses_end_of_log(pause_recorder *p)
{
    if (p->open && !p->due)
        close_pause(p);
}

static void
join_pause(pause_recorder *p, const mprof_event *event)
{
    if (!p->open) {
        p->open = true;
        p->start = p->end = event->time;
        p->thread = event->thread;
    }
    p->end = MAX(p->end, event->time);
}

/* Only a shot that the first pass saw to be whole has a number. */
static void
begin_shot(pause_recorder *p, const mprof_event *event)
{
    const mprof_summary *summary = &p->log->summary;
    drop_shot(p);
    p->shot_thread = event->thread;
    if (!p->log->symbols.settled) {
        /* This is the first pass. A shot that is not whole is dropped as its pause closes. */
        p->shot_number = (uint32_t)++p->shots_passed;
        p->in_shot = true;
        return;
    }
    while (p->shots_passed < summary->heapshot_count &&
           summary->heapshots[p->shots_passed].time < event->time)
        p->shots_passed++;
    if (p->shots_passed == summary->heapshot_count ||
        summary->heapshots[p->shots_passed].time != event->time)
        return;
    const mprof_heapshot_totals *totals = &summary->heapshots[p->shots_passed++];
    if (totals->objects >= INT32_MAX || totals->references >= UINT32_MAX) {
        fail_past_limit(&p->log->failure, "objects or references in a heap shot", INT32_MAX);
        return;
    }
    p->shot_number = (uint32_t)p->shots_passed;
    /* The first pass has seen the bytes behind these counts. */
    budget *b = &p->log->budget;
    size_t references = p->keeps_references ? (size_t)totals->references + 1 : 0;
    if (totals->objects >= p->objects.capacity || references > p->targets.capacity)
        free_shot(p); /* growing would overshoot, and copy */
    p->in_shot = vector_reserve(b, &p->objects, (size_t)totals->objects + 1) &&
                 vector_reserve(b, &p->targets, references) &&
                 vector_reserve(b, &p->offsets, references);
}

static inline __attribute__((always_inline)) void
add_to_shot(pause_recorder *p, const mprof_event *event)
{
    budget *b = &p->log->budget;
    const mprof_heap_object_event *listed = &event->heap_object;
    size_t first = p->targets.count, count = event->count;
    if (!is_heap_address(listed->address))
        return;
    if (listed->size)
        (void)vector_push(b, &p->objects,
                          (mprof_shot_object){.address = listed->address,
                                              .type = listed->type,
                                              .size = listed->size,
                                              .first_reference = (uint32_t)first});
    if (!count || !p->keeps_references || !p->objects.count ||
        p->objects.items[p->objects.count - 1].address != listed->address ||
        !vector_reserve(b, &p->offsets, first + count) ||
        !vector_reserve(b, &p->targets, first + count))
        return;
    const mprof_logged_reference *references = event->references;
    uint32_t *offsets = p->offsets.items + first;
    uint64_t *targets = p->targets.items + first;
    for (size_t i = 0; i < count; i++) {
        offsets[i] = (uint32_t)references[i].offset;
        targets[i] = references[i].target;
    }
    p->offsets.count = p->targets.count = first + count;
}

size_t
pauses_take_objects(pause_recorder *p, const mprof_event *events, size_t count)
{
    size_t taken = 0;
    for (; taken < count && events[taken].kind == MPROF_EVENT_HEAP_OBJECT; taken++)
        if (p->in_shot && events[taken].thread == p->shot_thread)
            add_to_shot(p, &events[taken]);
    return taken;
}

static void
take_phase(pause_recorder *p, const mprof_event *event)
{
    unsigned phase = event->gc.phase;
    if (phase == MPROF_GC_POST_START_WORLD_UNLOCKED ||
        (phase == MPROF_GC_POST_START_WORLD && !p->open))
        return;
    join_pause(p, event);
    p->has_phases = true;
    if (phase == MPROF_GC_END)
        ++*(event->gc.generation ? &p->major : &p->minor);
    else if (phase == MPROF_GC_PRE_START_WORLD)
        p->restarting = true;
    else if (phase == MPROF_GC_POST_START_WORLD)
        close_pause(p);
}

static void
take_sync_point(pause_recorder *p, const mprof_event *event)
{
    if (event->sync.kind == MPROF_SYNC_WORLD_STOP) {
        join_pause(p, event);
        p->has_sync_points = true;
    } else if (event->sync.kind == MPROF_SYNC_WORLD_START && p->open) {
        join_pause(p, event);
        p->restarting = true;
        if (!p->has_phases)
            close_pause(p);
    }
}

static void
add_moves(pause_recorder *p, const mprof_logged_move *moves, size_t count)
{
    size_t kept = p->moves.count;
    if (!vector_reserve(&p->log->budget, &p->moves, kept + count))
        return;
    for (size_t i = 0; i < count; i++)
        if (is_heap_address(moves[i].from) && is_heap_address(moves[i].to))
            p->moves.items[kept++] = moves[i];
    p->moves.count = kept;
}

static void
take_heap_event(pause_recorder *p, const mprof_event *event)
{
    budget *b = &p->log->budget;
    bool of_shot = p->in_shot && event->thread == p->shot_thread;
    join_pause(p, event);
    if (event->kind == MPROF_EVENT_GC_MOVES)
        add_moves(p, event->moves, event->count);
    for (size_t i = 0; event->kind == MPROF_EVENT_HEAP_ROOTS && i < event->count; i++)
        (void)vector_push(b, &p->roots, event->roots[i]);
    if (event->kind == MPROF_EVENT_HEAP_START)
        begin_shot(p, event);
    if (event->kind == MPROF_EVENT_HEAP_END && of_shot) {
        p->in_shot = false;
        if (!p->has_phases && !p->has_sync_points)
            close_pause(p);
    }
}

/* Other threads run again before the stopping thread has logged that they do. */
static bool
shows_pause_is_over(const pause_recorder *p, const mprof_event *event)
{
    switch (event->kind) {
    case MPROF_EVENT_GC:
        return event->gc.phase == MPROF_GC_PRE_STOP_WORLD;
    case MPROF_EVENT_HEAP_START:
        return p->shot_number && !p->in_shot;
    case MPROF_EVENT_ALLOCATION:
    case MPROF_EVENT_FINALIZE_OBJECT_START:
    case MPROF_EVENT_HANDLE_CREATED:
    case MPROF_EVENT_THROW:
    case MPROF_EVENT_MONITOR:
        return !p->in_shot && (p->restarting || (!p->has_phases && !p->has_sync_points));
    default:
        return false;
    }
}

bool
pauses_take(pause_recorder *p, const mprof_event *event)
{
    if (p->open && shows_pause_is_over(p, event)) {
        close_pause(p);
        return false;
    }
    switch (event->kind) {
    case MPROF_EVENT_GC:
        take_phase(p, event);
        break;
    case MPROF_EVENT_SYNC_POINT:
        take_sync_point(p, event);
        break;
    case MPROF_EVENT_GC_MOVES:
    case MPROF_EVENT_HEAP_ROOTS:
    case MPROF_EVENT_HEAP_START:
    case MPROF_EVENT_HEAP_END:
        take_heap_event(p, event);
        break;
    case MPROF_EVENT_GAP: /* the rest of the pause may be in it */
        if (p->open && event->thread == p->thread)
            close_pause(p);
        break;
    default:
        break;
    }
    return true;
}
