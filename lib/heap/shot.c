#include "lib/heap/shot.h"

#define NO_TARGET UINT32_MAX

enum { REFERENCES_AHEAD = 16 };

/* A shot goes through each block of the heap in order, so the next object is mostly the one. */
static inline live_object *
find_listed(object_table *t, uint64_t address, object_cursor *cursor)
{
    live_object *object = cursor->page ? objects_step(cursor) : NULL;
    if (!object || objects_address(cursor) != address)
        object = objects_seek(t, address, cursor);
    return object && objects_address(cursor) == address ? object : NULL;
}

/* Sizes disagree between allocations and shots, so an object is known by address and type. */
static void
match_objects(mprof_heap *heap)
{
    pause_recorder *p = &heap->pauses;
    object_cursor cursor = {0};
    for (uint32_t i = 0; i < p->objects.count; i++) {
        mprof_shot_object *listed = &p->objects.items[i];
        live_object *object = find_listed(&heap->objects, listed->address, &cursor);
        if (!object || object->type != listed->type) {
            mprof_space space =
                heap_space_of(&heap->layout, listed->address, listed->size, LARGEST_SLOT);
            object = objects_put(&heap->objects, listed->address, listed->size, (uint8_t)space, 0);
            if (!object)
                return;
            objects_identify(object, ++heap->last_id, listed->type, 0, p->count);
            objects_seek(&heap->objects, listed->address, &cursor);
        }
        objects_list(&heap->objects, &cursor);
        object->shot_index = i;
        listed->space = object->space;
    }
}

static size_t
references_end(const pause_recorder *p, size_t index)
{
    return index + 1 < p->objects.count ? p->objects.items[index + 1].first_reference
                                        : p->targets.count;
}

/* Only damage lists an object twice, or on top of another. The later one counts. */
static void
drop_displaced_objects(mprof_heap *heap)
{
    pause_recorder *p = &heap->pauses;
    uint32_t kept = 0, references = 0;
    for (size_t i = 0; i < p->objects.count; i++) {
        mprof_shot_object listed = p->objects.items[i];
        live_object *object = objects_find(&heap->objects, listed.address);
        if (!object || object->shot_index != i)
            continue;
        size_t from = listed.first_reference, end = references_end(p, i);
        listed.first_reference = references;
        for (; from < end; from++, references++) {
            p->targets.items[references] = p->targets.items[from];
            p->offsets.items[references] = p->offsets.items[from];
        }
        object->shot_index = kept;
        p->objects.items[kept++] = listed;
    }
    p->objects.count = kept;
    p->targets.count = references;
}

/* Each resolved reference takes the place of an address, which is as wide. */
static void
store_reference(pause_recorder *p, size_t index, mprof_shot_reference reference)
{
    memcpy(&p->targets.items[index], &reference, sizeof reference);
}

static void
drop_dangling_references(pause_recorder *p)
{
    uint32_t kept = 0;
    for (size_t i = 0; i < p->objects.count; i++) {
        size_t from = p->objects.items[i].first_reference, end = references_end(p, i);
        p->objects.items[i].first_reference = kept;
        for (mprof_shot_reference reference; from < end; from++) {
            memcpy(&reference, &p->targets.items[from], sizeof reference);
            if (reference.target != NO_TARGET)
                store_reference(p, kept++, reference);
        }
    }
    p->targets.count = kept;
}

static void
resolve_references(mprof_heap *heap)
{
    pause_recorder *p = &heap->pauses;
    bool any_dangles = false;
    for (size_t i = 0; i < p->targets.count; i++) {
        if (i + REFERENCES_AHEAD < p->targets.count)
            objects_prefetch(&heap->objects, p->targets.items[i + REFERENCES_AHEAD]);
        const live_object *found = objects_find(&heap->objects, p->targets.items[i]);
        any_dangles |= !found;
        store_reference(
            p, i,
            (mprof_shot_reference){found ? found->shot_index : NO_TARGET, p->offsets.items[i]});
    }
    if (any_dangles)
        drop_dangling_references(p);
    if (log_is_last_usable_heapshot(heap->log, p->shot_number))
        vector_clear(&heap->log->budget, &p->offsets); /* room for the last shot's analyses */
}

/* Before data version 15, a root can hold the address from before the pause's moves. */
static void
move_roots(pause_recorder *p)
{
    budget *b = &p->log->budget;
    intmap moved = {0}; /* a root's address, to one more than the index of its move */
    for (size_t i = 0; i < p->roots.count; i++)
        intmap_put(b, &moved, p->roots.items[i].object, UINT32_MAX);
    for (size_t i = 0; i < p->moves.count; i++)
        if (intmap_get(&moved, p->moves.items[i].from))
            intmap_put(b, &moved, p->moves.items[i].from, (uint32_t)i + 1);
    for (size_t i = 0; i < p->roots.count; i++) {
        uint32_t place = intmap_get(&moved, p->roots.items[i].object);
        if (place && place != UINT32_MAX)
            p->roots.items[i].object = p->moves.items[place - 1].to;
    }
    intmap_clear(b, &moved);
}

static void
classify(const mprof_heap *heap, const range *holder, mprof_shot_root *root)
{
    int64_t time = heap->pauses.pause.start;
    root->kind = holder->value <= MPROF_ROOT_TOGGLE_REFERENCE ? holder->value : MPROF_ROOT_UNKNOWN;
    if (root->kind == MPROF_ROOT_STATIC)
        root->type = symbols_find_type(&heap->log->symbols, holder->detail, time);
    else if (root->kind == MPROF_ROOT_STACK || root->kind == MPROF_ROOT_THREAD_STATIC ||
             root->kind == MPROF_ROOT_HANDLE_STACK)
        root->thread = threads_find(&heap->log->threads, holder->detail, time);
}

static int
compare_roots(const void *left, const void *right, void *log)
{
    const mprof_shot_root *a = left, *b = right;
    if (a->kind != b->kind)
        return COMPARE(a->kind, b->kind);
    if (a->type != b->type)
        return strcmp(mprof_log_type(log, a->type)->name, mprof_log_type(log, b->type)->name);
    if (a->thread != b->thread)
        return COMPARE(mprof_log_thread(log, a->thread)->number,
                       mprof_log_thread(log, b->thread)->number);
    return COMPARE(a->object, b->object);
}

static int
compare_roots_and_offsets(const void *left, const void *right, void *log)
{
    const mprof_shot_root *a = left, *b = right;
    int order = compare_roots(a, b, log);
    return order ? order : COMPARE(a->offset, b->offset);
}

static void
resolve_roots(mprof_heap *heap)
{
    pause_recorder *p = &heap->pauses;
    if (!heap->log->layout->roots_have_slots)
        move_roots(p);
    for (size_t i = 0; i < p->roots.count; i++) {
        const mprof_logged_root *logged = &p->roots.items[i];
        const live_object *object = objects_find(&heap->objects, logged->object);
        if (!object || logged->flags & MPROF_ROOT_WEAK)
            continue;
        mprof_shot_root root = {
            .object = object->shot_index, .kind = logged->kind, .flags = logged->flags};
        const range *holder = ranges_find(&heap->root_ranges, logged->slot);
        if (holder)
            classify(heap, holder, &root);
        if (holder && root.type)
            root.offset = (uint32_t)(logged->slot - holder->start);
        (void)vector_push(&heap->log->budget, &heap->roots, root);
    }
    vector_sort(&heap->roots, compare_roots_and_offsets, heap->log);
    size_t kept = 0;
    for (size_t i = 0; i < heap->roots.count; i++)
        if (!kept || compare_roots(&heap->roots.items[kept - 1], &heap->roots.items[i], heap->log))
            heap->roots.items[kept++] = heap->roots.items[i];
    heap->roots.count = kept;
}

const mprof_shot *
shot_build(mprof_heap *heap)
{
    pause_recorder *p = &heap->pauses;
    heap->roots.count = 0;
    /* Boehm's shots are empty, which does not mean that all is dead. */
    if (p->objects.count) {
        match_objects(heap);
        if (objects_keep_listed(&heap->objects) != p->objects.count)
            drop_displaced_objects(heap);
        resolve_references(heap);
        resolve_roots(heap);
    }
    /* An empty list is not NULL either, so that emitters may do arithmetic on it. */
    if (!vector_reserve(&heap->log->budget, &heap->roots, 1) ||
        !vector_reserve(&heap->log->budget, &p->objects, p->objects.count + 1))
        return NULL;
    uint32_t references = (uint32_t)p->targets.count;
    p->objects.items[p->objects.count] = (mprof_shot_object){.first_reference = references};
    heap->shot = (mprof_shot){.number = p->shot_number,
                              .object_count = (uint32_t)p->objects.count,
                              .reference_count = references,
                              .root_count = (uint32_t)heap->roots.count,
                              .objects = p->objects.items,
                              .references = (const void *)p->targets.items,
                              .roots = heap->roots.items};
    return &heap->shot;
}
