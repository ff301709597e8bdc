#include "lib/heap/heap.h"

#include "lib/heap/shot.h"

enum { SMALLEST_STRING = 24, MOVES_AHEAD = 8, FIRST_STRONG_HANDLE_KIND = 2 };

mprof_heap *
heap_new(mprof_log *log)
{
    mprof_heap *heap = g_new0(mprof_heap, 1);
    heap->log = log;
    heap_layout_init(&heap->layout, &log->budget);
    survivors_init(&heap->survivors, log, &heap->layout);
    objects_init(&heap->objects, &log->budget);
    pauses_init(&heap->pauses, log, true);
    return heap;
}

void
heap_free(mprof_heap *heap)
{
    if (!heap)
        return;
    budget *b = &heap->log->budget;
    pauses_clear(&heap->pauses);
    objects_clear(&heap->objects);
    survivors_clear(&heap->survivors);
    heap_layout_clear(&heap->layout);
    ranges_clear(b, &heap->root_ranges);
    vector_clear(b, &heap->handles);
    intmap_clear(b, &heap->handle_numbers);
    vector_clear(b, &heap->moves);
    vector_clear(b, &heap->roots);
    field_names_clear(&heap->fields, b);
    g_free(heap);
}

void
heap_finalize_layout(mprof_heap *heap)
{
    heap_layout_finalize(&heap->layout);
    heap->public_layout =
        (mprof_heap_layout){heap->layout.regions.count, heap->layout.regions.items,
                            heap->log->layout->string_size_excess};
}

bool
heap_needs_survivor_pass(const mprof_heap *heap)
{
    return heap->layout.nursery.end && !heap->survivors.is_complete;
}

static inline __attribute__((always_inline)) void
allocate(mprof_heap *heap, mprof_event *event)
{
    mprof_allocation_event *allocation = &event->allocation;
    if (!is_heap_address(allocation->address))
        return;
    allocation->space =
        heap_space_of(&heap->layout, allocation->address, allocation->size, LARGEST_SMALL_OBJECT);
    uint8_t flags = MPROF_OBJECT_ALLOCATION_LOGGED;
    if (event->flags & EVENT_FILTERED)
        flags |= MPROF_OBJECT_FILTERED;
    if (heap->public_layout.size_excess && allocation->type == heap->log->symbols.string_type &&
        allocation->size >= SMALLEST_STRING)
        flags |= OBJECT_OVERSIZED;
    objects_identify(objects_put(&heap->objects, allocation->address, allocation->size,
                                 (uint8_t)allocation->space, flags),
                     ++heap->last_id, allocation->type, event->path, heap->pauses.count);
}

static uint32_t
type_at(mprof_heap *heap, uint64_t address)
{
    const live_object *object = objects_find(&heap->objects, address);
    return object ? object->type : 0;
}

/* An object whose allocation went to the emitters, or else one of no space and size. */
static live_object
reported_at(mprof_heap *heap, uint64_t address)
{
    const live_object *object = objects_find(&heap->objects, address);
    unsigned origin =
        object ? object->flags & (MPROF_OBJECT_ALLOCATION_LOGGED | MPROF_OBJECT_FILTERED) : 0;
    return origin == MPROF_OBJECT_ALLOCATION_LOGGED ? *object : (live_object){0};
}

static void
follow_handle(mprof_heap *heap, const mprof_event *event)
{
    if (event->handle.kind < FIRST_STRONG_HANDLE_KIND)
        return;
    budget *b = &heap->log->budget;
    uint32_t number = intmap_number(b, &heap->handle_numbers, event->handle.handle);
    if (!number || !vector_extend(b, &heap->handles, number))
        return;
    bool opens = event->kind == MPROF_EVENT_HANDLE_CREATED && !(event->flags & EVENT_FILTERED);
    const live_object *object = opens ? objects_find(&heap->objects, event->handle.address) : NULL;
    heap->handles.items[number - 1] = (strong_handle){object ? object->id : 0, event->path};
}

static void
follow_event(mprof_heap *heap, mprof_event *event)
{
    const mprof_root_range_event *roots = &event->root_range;
    live_object object;
    switch (event->kind) {
    case MPROF_EVENT_THROW:
        event->exception.type = type_at(heap, event->exception.address);
        break;
    case MPROF_EVENT_MONITOR:
        event->monitor.type = type_at(heap, event->monitor.address);
        break;
    case MPROF_EVENT_HANDLE_CREATED:
        event->handle.space = reported_at(heap, event->handle.address).space;
        follow_handle(heap, event);
        break;
    case MPROF_EVENT_HANDLE_DESTROYED:
        follow_handle(heap, event);
        break;
    case MPROF_EVENT_FINALIZE_OBJECT_START:
    case MPROF_EVENT_FINALIZE_OBJECT_END:
        object = reported_at(heap, event->finalize.address);
        event->finalize.space = object.space;
        event->finalize.size = object.size;
        break;
    case MPROF_EVENT_ROOT_REGISTER:
        ranges_put(&heap->log->budget, &heap->root_ranges,
                   (range){roots->start, roots->size, roots->key, roots->kind});
        break;
    case MPROF_EVENT_ROOT_UNREGISTER:
        ranges_remove(&heap->log->budget, &heap->root_ranges, roots->start);
        break;
    default:
        break;
    }
}

size_t
heap_follow(mprof_heap *heap, mprof_event *events, size_t count)
{
    heap->cursor.page = NULL;
    for (size_t i = 0; i < count;) {
        mprof_event *event = &events[i];
        if (event->kind == MPROF_EVENT_ALLOCATION && !heap->pauses.pause.open) {
            allocate(heap, event);
            i++;
        } else if (kind_is_call(event->kind)) {
            i++;
        } else if (event->kind == MPROF_EVENT_HEAP_OBJECT) {
            i += pauses_take_objects(&heap->pauses, event, count - i);
        } else {
            if (!pauses_take(&heap->pauses, event))
                return i;
            if (event->kind == MPROF_EVENT_ALLOCATION)
                allocate(heap, event);
            else
                follow_event(heap, event);
            i++;
            if (heap->pauses.pause.due)
                return i;
        }
    }
    return count;
}

/* Only damage moves a large object, or any object onto its own tail. */
static bool
is_possible(mprof_logged_move logged, uint32_t size)
{
    return size <= LARGEST_SLOT && (logged.to <= logged.from || logged.to - logged.from >= size);
}

static void
move(mprof_heap *heap, mprof_logged_move logged)
{
    live_object object;
    /* Whatever moved, it took the place of what was at its destination. */
    if (!objects_take(&heap->objects, logged.from, &object) || !is_possible(logged, object.size)) {
        objects_take(&heap->objects, logged.to, &object);
        return;
    }
    uint8_t space = (uint8_t)heap_space_of(&heap->layout, logged.to, 0, 0);
    uint8_t flags = object.flags | MPROF_OBJECT_MOVED;
    objects_identify(objects_put(&heap->objects, logged.to, object.size, space, flags), object.id,
                     object.type, object.path, heap->pauses.count);
    (void)vector_push(&heap->log->budget, &heap->moves,
                      (mprof_move){logged.from, logged.to, object.size, object.space, space,
                                   flags & (uint8_t) ~(OBJECT_OVERSIZED | OBJECT_MARK)});
}

static bool
stays_in_nursery(void *user, uint64_t address, const live_object *object)
{
    const mprof_heap *heap = user;
    return object->space != MPROF_SPACE_NURSERY || object->birth == heap->pauses.count ||
           (survivors_may_include(&heap->survivors, address) &&
            survivors_outlives(&heap->survivors, address, object->birth, heap->pauses.count));
}

mprof_pause *
heap_begin_pause(mprof_heap *heap)
{
    pause_recorder *recorded = &heap->pauses;
    if (!recorded->pause.due)
        return NULL;
    mprof_pause *pause = &heap->pause;
    *pause = (mprof_pause){.time = recorded->pause.start,
                           .duration = recorded->pause.end - recorded->pause.start,
                           .thread = recorded->pause.thread,
                           .minor_collections = recorded->pause.minor,
                           .major_collections = recorded->pause.major,
                           .exact = recorded->objects.count != 0,
                           .in_window = true};
    pause_reason reason = log_pause_reason(recorded->log, pause->thread, recorded->pause.end,
                                           recorded->pause.has_shot);
    if (reason == PAUSED_BY_PROGRAM && recorded->collects)
        pause->program_time = (int64_t)pause_program_time(&recorded->pause);
    memcpy(pause->bytes_before, heap->objects.bytes, sizeof pause->bytes_before);
    heap->moves.count = 0;
    for (size_t i = 0; i < recorded->moves.count; i++) {
        if (recorded->moves.count - i > MOVES_AHEAD)
            objects_prefetch(&heap->objects, recorded->moves.items[i + MOVES_AHEAD].from);
        move(heap, recorded->moves.items[i]);
    }
    if (recorded->shot_number)
        pause->shot = shot_build(heap);
    if (!pause->exact && pause_empties_nursery(recorded))
        objects_sweep(&heap->objects, heap->layout.nursery.start, heap->layout.nursery.end,
                      stays_in_nursery, heap);
    pause->moves = heap->moves.items;
    pause->move_count = heap->moves.count;
    memcpy(pause->bytes_after, heap->objects.bytes, sizeof pause->bytes_after);
    memcpy(pause->objects_after, heap->objects.counts, sizeof pause->objects_after);
    heap->cursor.page = NULL;
    heap->in_pause = pause->exact || pause->move_count || pause_empties_nursery(recorded);
    return pause;
}

void
heap_end_pause(mprof_heap *heap)
{
    heap->in_pause = false;
    heap->pause.shot = NULL;
    pauses_reset(&heap->pauses);
}

const mprof_heap_layout *
mprof_heap_get_layout(const mprof_heap *heap)
{
    return &heap->public_layout;
}

static uint16_t
public_flags(const mprof_heap *heap, const live_object *object)
{
    uint16_t flags = object->flags & (MPROF_OBJECT_ALLOCATION_LOGGED | MPROF_OBJECT_FILTERED);
    if (heap->in_pause && object->birth == heap->pauses.count)
        flags |= object->flags & MPROF_OBJECT_MOVED ? MPROF_OBJECT_MOVED : MPROF_OBJECT_FIRST_SEEN;
    return flags;
}

bool
mprof_heap_seek(mprof_heap *heap, uint64_t address, mprof_object *object)
{
    object_cursor *cursor = &heap->cursor;
    const live_object *found = NULL;
    if (cursor->page && objects_address(cursor) < address)
        found = objects_step(cursor);
    if (!found || objects_address(cursor) < address)
        found = objects_seek(&heap->objects, address, cursor);
    if (found)
        *object = (mprof_object){.address = objects_address(cursor),
                                 .id = found->id,
                                 .size = found->size,
                                 .type = found->type,
                                 .path = found->path,
                                 .space = found->space,
                                 .flags = public_flags(heap, found)};
    return found != NULL;
}
