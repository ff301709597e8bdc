#include "lib/heap/pause_recorder.h"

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
    p->objects.count = p->targets.count = p->offsets.count = 0;
}

void
pauses_clear(pause_recorder *p)
{
    drop_shot(p);
    vector_clear(&p->log->budget, &p->objects);
    vector_clear(&p->log->budget, &p->targets);
    vector_clear(&p->log->budget, &p->offsets);
    vector_clear(&p->log->budget, &p->moves);
    vector_clear(&p->log->budget, &p->roots);
}

void
pauses_reset(pause_recorder *p)
{
    drop_shot(p);
    p->pause = (pause_tracker){0};
    p->collects = false;
    p->moves.count = p->roots.count = 0;
}

static void
count_pause(pause_recorder *p)
{
    if (!p->pause.has_shot)
        drop_shot(p);
    if (pause_empties_nursery(p) || p->moves.count || p->shot_number)
        p->count++;
    else
        p->roots.count = 0;
}

void
pauses_end_of_log(pause_recorder *p)
{
    pause_tracker_close(&p->pause);
    if (p->pause.due)
        count_pause(p);
}

/* Room for the largest at once, since growing would overshoot and copy. The first pass has seen the
 * bytes behind these counts. */
static bool
reserve_for_shots(pause_recorder *p)
{
    budget *b = &p->log->budget;
    uint64_t objects = 0, references = 0;
    for (size_t i = 0; i < p->log->summary.heapshot_count; i++) {
        objects = MAX(objects, p->log->summary.heapshots[i].objects);
        references = MAX(references, p->log->summary.heapshots[i].references);
    }
    if (objects >= INT32_MAX || references >= UINT32_MAX) {
        fail_past_limit(&p->log->failure, "objects or references in a heap shot", INT32_MAX);
        return false;
    }
    return vector_reserve(b, &p->objects, (size_t)objects + 1) &&
           vector_reserve(b, &p->targets, (size_t)references + 1) &&
           vector_reserve(b, &p->offsets, (size_t)references + 1);
}

/* Only a shot that the first pass saw to be whole has a number. */
static bool
begin_shot(pause_recorder *p, const mprof_event *event)
{
    const mprof_summary *summary = &p->log->summary;
    drop_shot(p);
    if (!p->log->symbols.is_final) {
        /* This is the first pass. A shot that is not whole is dropped as its pause closes. */
        p->shot_number = (uint32_t)++p->shots_passed;
        return true;
    }
    while (p->shots_passed < summary->heapshot_count &&
           summary->heapshots[p->shots_passed].time < event->time)
        p->shots_passed++;
    if (p->shots_passed == summary->heapshot_count ||
        summary->heapshots[p->shots_passed].time != event->time)
        return false;
    p->shot_number = (uint32_t)++p->shots_passed;
    return !p->keeps_references || p->offsets.capacity || reserve_for_shots(p);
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
        if (p->pause.in_shot && events[taken].thread == p->pause.shot_thread)
            add_to_shot(p, &events[taken]);
    return taken;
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

bool
pauses_take(pause_recorder *p, const mprof_event *event)
{
    bool taken = pause_tracker_take(&p->pause, event);
    p->collects |= taken && event->kind == MPROF_EVENT_GC &&
                   (event->gc.phase == MPROF_GC_START || event->gc.phase == MPROF_GC_END);
    if (p->pause.due)
        count_pause(p);
    else if (event->kind == MPROF_EVENT_GC_MOVES)
        add_moves(p, event->moves, event->count);
    else if (event->kind == MPROF_EVENT_HEAP_START)
        p->pause.has_shot = p->pause.in_shot = begin_shot(p, event);
    else if (event->kind == MPROF_EVENT_HEAP_ROOTS)
        for (size_t i = 0; i < event->count; i++)
            (void)vector_push(&p->log->budget, &p->roots, event->roots[i]);
    return taken;
}
