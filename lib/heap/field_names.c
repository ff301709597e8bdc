#include "lib/heap/heap.h"
#include "lib/support/likely.h"

enum { OF_OBJECTS, OF_STATICS, LAYOUTS_OF_A_TYPE };

void
field_names_clear(field_names *n, budget *b)
{
    vector_clear(b, &n->layouts);
    intmap_clear(b, &n->places);
    vector_clear(b, &n->names);
}

static checked_layout *
layout_of(mprof_heap *heap, uint32_t type, unsigned which)
{
    checked_layout *c = &heap->fields.layouts.items[(size_t)type * LAYOUTS_OF_A_TYPE + which];
    if (LIKELY(c->seen))
        return c;
    c->seen = true;
    const assembly_files *f = &heap->log->files;
    const mprof_type *t = mprof_log_type(heap->log, type);
    metadata_assembly *home = f->files.items[t->assembly].found;
    if (t->assembly)
        c->layout = which == OF_STATICS ? metadata_static_layout(f->set, home, t->name)
                                        : metadata_object_layout(f->set, home, t->name);
    return c;
}

/* Names the reference. The layout disagrees if it has none there. */
static const char *
name_at(mprof_heap *heap, checked_layout *c, uint32_t offset)
{
    if (!c->layout || c->disagrees)
        return NULL;
    field_names *n = &heap->fields;
    budget *b = &heap->log->budget;
    uint64_t key = intmap_pair((uint32_t)(c - n->layouts.items),
                               (uint32_t)metadata_first_offset(c->layout, offset));
    uint32_t place = intmap_get(&n->places, key);
    if (place)
        return n->names.items[place - 1];
    char *formatted = metadata_field_name(c->layout, offset);
    const char *name = formatted ? string_pool_take(b, &heap->log->files.texts, formatted) : NULL;
    if (name && vector_push(b, &n->names, name))
        intmap_put(b, &n->places, key, (uint32_t)n->names.count);
    return name;
}

static void
check_objects(mprof_heap *heap)
{
    const mprof_shot *shot = &heap->shot;
    for (const mprof_shot_object *o = shot->objects; o < shot->objects + shot->object_count; o++) {
        checked_layout *c = layout_of(heap, o->type, OF_OBJECTS);
        if (c->layout && o->size != c->agreed_size)
            c->disagrees |= !metadata_slot_agrees(c->layout, o->size);
        c->agreed_size = o->size;
        for (uint32_t r = o->first_reference; c->layout && r < o[1].first_reference; r++)
            c->disagrees |= !name_at(heap, c, shot->references[r].offset);
    }
}

/* The logged roots, since the shot's keep only one of the fields that hold an object. */
static void
check_statics(mprof_heap *heap)
{
    const pause_recorder *p = &heap->pauses;
    for (size_t i = 0; i < p->roots.count; i++) {
        uint64_t slot = p->roots.items[i].slot;
        const range *block = ranges_find(&heap->root_ranges, slot);
        if (!block || block->value != MPROF_ROOT_STATIC)
            continue;
        uint32_t type = symbols_find_type(&heap->log->symbols, block->detail, p->pause.start);
        checked_layout *c = layout_of(heap, type, OF_STATICS);
        if (c->layout && !(metadata_size_agrees(c->layout, block->size) &&
                           name_at(heap, c, (uint32_t)(slot - block->start))))
            c->disagrees = true;
    }
}

/* Each shot is judged alone, so that one emitter's questions do not change another's answers. */
static bool
check_shot(mprof_heap *heap)
{
    field_names *n = &heap->fields;
    if (n->shot_number == heap->shot.number)
        return true;
    n->layouts.count = 0;
    if (!vector_extend(&heap->log->budget, &n->layouts,
                       heap->log->symbols.types.count * LAYOUTS_OF_A_TYPE))
        return false;
    n->shot_number = heap->shot.number;
    check_objects(heap);
    check_statics(heap);
    return true;
}

/* Its own assembly if that is missing. Else any that is, which may hold its base or arguments. */
static uint32_t
missing_assembly(const assembly_files *f, uint32_t own)
{
    if (!f->files.items[own].found)
        return own;
    for (uint32_t id = 1; id < f->files.count; id++)
        if (!f->files.items[id].found)
            return id;
    return 0;
}

static const char *
explain(mprof_log *log, checked_layout *c, uint32_t type)
{
    if (c->note)
        return c->note;
    const mprof_type *t = mprof_log_type(log, type);
    uint32_t missing = c->layout ? 0 : missing_assembly(&log->files, t->assembly);
    g_autofree char *cause =
        missing       ? assembly_files_advice(log, missing)
        : c->layout   ? g_strdup_printf("the log disagrees with the layout of %s", t->name)
        : t->assembly ? g_strdup_printf("the layout of %s cannot be told", t->name)
                      : g_strdup_printf("the log does not tell the assembly of %s", t->name);
    c->note =
        string_pool_take(&log->budget, &log->files.texts,
                         g_strconcat("Some fields have no names, because ", cause, ".", NULL));
    return c->note;
}

static const char *
find_name(mprof_heap *heap, uint32_t type, unsigned which, uint32_t offset, const char **note)
{
    mprof_log *log = heap->log;
    if (!heap->pause.shot || !type || type >= log->symbols.types.count)
        return NULL;
    if (note && !*note && log->files.folders && !log->layout->image_has_guid)
        *note = "Fields have no names, because a log identifies its assemblies only from data "
                "version 16 on: record with Mono 5.14 or later.";
    assembly_files *f = assembly_files_lock(log);
    if (!f)
        return NULL;
    checked_layout *c = check_shot(heap) ? layout_of(heap, type, which) : NULL;
    const char *name = c ? name_at(heap, c, offset) : NULL;
    if (c && !name && note && !*note)
        *note = explain(log, c, type);
    assembly_files_unlock(f);
    return name;
}

const char *
mprof_heap_field_name(mprof_heap *heap, uint32_t type, uint32_t offset, const char **note)
{
    return find_name(heap, type, OF_OBJECTS, offset, note);
}

const char *
mprof_heap_static_name(mprof_heap *heap, const mprof_shot_root *root, const char **note)
{
    return find_name(heap, root->type, OF_STATICS, root->offset, note);
}
