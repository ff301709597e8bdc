/* Where Mono puts fields. The rules are those of its mono_class_layout_fields(). */
#include "lib/metadata/types.h"

enum { LAYOUT_MASK = 0x18, AUTO_LAYOUT = 0, EXPLICIT_LAYOUT = 0x10 };
enum { FIELD_STATIC = 0x10, FIELD_LITERAL = 0x40 };
enum { MAX_SIZE = 1 << 30 };

/* What a field or an array's element of some type takes. */
typedef struct {
    uint32_t size, alignment;
    bool has_references;
    const metadata_layout *inner;
} storage;

/* A class whose fields are being placed. */
typedef struct {
    metadata *m;
    const type *owner;
    metadata_layout *layout;
    int depth;
    bool is_static, is_explicit;
    uint32_t packing;
    uint64_t end;
} placement;

typedef enum { ALL_FIELDS, WITH_REFERENCES, WITHOUT_REFERENCES } selection;

static uint64_t
round_up(uint64_t value, uint64_t alignment)
{
    return (value + alignment - 1) & ~(alignment - 1);
}

static int
compare_offsets(const void *left, const void *right, G_GNUC_UNUSED void *user)
{
    return COMPARE(((const reference_field *)left)->offset,
                   ((const reference_field *)right)->offset);
}

/* False if references overlap, since an offset would then have two names. */
static bool
sort_fields(metadata_layout *layout)
{
    vector_sort(&layout->fields, compare_offsets, NULL);
    uint32_t end = layout->parent && layout->parent->has_references ? layout->parent->size : 0;
    for (size_t i = 0; i < layout->fields.count; i++) {
        const reference_field *field = &layout->fields.items[i];
        if (field->offset < end)
            return false;
        end = field->offset + field->size;
    }
    return true;
}

static bool
add_field(metadata *m, metadata_layout *layout, uint64_t offset, const char *name, storage s)
{
    layout->has_references |= s.has_references;
    return !s.has_references ||
           (*name && vector_push(m->budget, &layout->fields,
                                 (reference_field){(uint32_t)offset, s.size, name, s.inner}));
}

static bool
place_field(placement *p, uint32_t row, storage s)
{
    const tables *t = &p->owner->assembly->tables;
    uint32_t alignment = p->packing ? MIN(p->packing, s.alignment) : s.alignment;
    uint64_t offset;
    if (p->is_explicit) {
        uint32_t given = tables_find(t, FIELD_LAYOUT_FIELD, row);
        if (!given)
            return false;
        offset = (uint64_t)tables_cell(t, FIELD_LAYOUT_OFFSET, given) + p->layout->header_size;
    } else {
        if (s.has_references && !p->is_static)
            alignment = MAX(alignment, p->m->pointer_size);
        offset = round_up(p->end, alignment);
    }
    p->layout->alignment = MAX(p->layout->alignment, alignment);
    p->end = MAX(p->end, offset + s.size);
    return p->end < MAX_SIZE &&
           add_field(p->m, p->layout, offset, tables_string(t, FIELD_NAME, row), s);
}

/* Whether the runtime pads these to a SIMD register depends on its version and its processor. */
static bool
may_be_padded(const tables *t, uint32_t row)
{
    const char *name = tables_string(t, TYPE_DEF_NAME, row);
    return !strcmp(tables_string(t, TYPE_DEF_NAMESPACE, row), "System.Numerics") &&
           (!strcmp(name, "Vector2") || !strcmp(name, "Vector3"));
}

/* NOLINTBEGIN(misc-no-recursion): structs nest and classes inherit, up to MAX_DEPTH */

static const metadata_layout *object_layout(metadata *m, type *t, int depth);

static bool
measure(metadata *m, type *t, int depth, storage *s)
{
    if (!t)
        return false;
    if (t->element != ELEMENT_VALUE_TYPE) {
        uint32_t size = primitives[t->element].size;
        size = size == POINTER_SIZED ? m->pointer_size : size;
        *s = (storage){size, MIN(size, m->long_alignment), t->element == ELEMENT_OBJECT, NULL};
        return size;
    }
    const metadata_layout *inner = object_layout(m, t, depth + 1);
    if (inner)
        *s = (storage){inner->size - inner->header_size, inner->alignment, inner->has_references,
                       inner};
    return inner;
}

static bool
place_fields(placement *p, selection wanted)
{
    const tables *t = &p->owner->assembly->tables;
    uint32_t end;
    for (uint32_t row = tables_members(t, TYPE_DEF_FIELDS, p->owner->row, &end); row < end; row++) {
        if (!take_step(p->m))
            return false;
        uint32_t flags = tables_cell(t, FIELD_FLAGS, row);
        if (flags & FIELD_STATIC ? !p->is_static || flags & FIELD_LITERAL : p->is_static)
            continue;
        /* Old compilers gave an empty struct this field, for which Mono leaves no room. */
        if (!strcmp(tables_string(t, FIELD_NAME, row), "$PRIVATE$"))
            return false;
        storage s;
        if (!measure(p->m, type_of_field(p->m, p->owner, row), p->depth, &s))
            return false;
        bool is_wanted = wanted == ALL_FIELDS || s.has_references == (wanted == WITH_REFERENCES);
        if (is_wanted && !place_field(p, row, s))
            return false;
    }
    return true;
}

static bool
inherit(metadata *m, type *t, int depth)
{
    metadata_layout *layout = &t->object;
    type *parent;
    if (!type_parent(m, t, &parent))
        return false;
    if (!parent)
        return true;
    layout->parent = object_layout(m, parent, depth + 1);
    if (!layout->parent)
        return false;
    layout->size = layout->parent->size;
    layout->alignment = layout->parent->alignment;
    layout->has_references = layout->parent->has_references;
    return true;
}

static bool
lay_out_class(metadata *m, type *t, int depth)
{
    const tables *rows = &t->assembly->tables;
    metadata_layout *layout = &t->object;
    if (!inherit(m, t, depth) || may_be_padded(rows, t->row))
        return false;
    uint32_t kind = tables_cell(rows, TYPE_DEF_FLAGS, t->row) & LAYOUT_MASK;
    uint32_t given = tables_find(rows, CLASS_LAYOUT_PARENT, t->row);
    uint32_t packing = tables_cell(rows, CLASS_LAYOUT_PACKING, given);
    uint32_t given_size = tables_cell(rows, CLASS_LAYOUT_SIZE, given);
    if (kind == LAYOUT_MASK || packing > 128 || packing & (packing - 1) || given_size >= MAX_SIZE)
        return false;

    placement p = {m, t, layout, depth, false, kind == EXPLICIT_LAYOUT, packing, layout->size};
    bool references_come_first = kind == AUTO_LAYOUT && t->element == ELEMENT_CLASS;
    if (references_come_first
            ? !place_fields(&p, WITH_REFERENCES) || !place_fields(&p, WITHOUT_REFERENCES)
            : !place_fields(&p, ALL_FIELDS))
        return false;
    uint64_t size = MAX(p.end, layout->size + given_size);
    bool is_exact = p.is_explicit && given_size;
    layout->size = (uint32_t)(is_exact ? size : round_up(size, layout->alignment));

    if (!strcmp(tables_string(rows, TYPE_DEF_NAME, t->row), "String") &&
        !strcmp(tables_string(rows, TYPE_DEF_NAMESPACE, t->row), "System")) {
        layout->may_be_larger = true;
        layout->size = layout->header_size;
    }
    return layout->size < MAX_SIZE && sort_fields(layout);
}

static bool
lay_out_array(metadata *m, type *t, int depth)
{
    metadata_layout *layout = &t->object;
    storage s;
    if (!measure(m, t->argument, depth, &s) || !s.size)
        return false;
    /* After the header come a pointer to the bounds, and the length. */
    layout->size = 4 * m->pointer_size;
    layout->stride = s.size;
    layout->may_be_larger = t->element == ELEMENT_ARRAY;
    return add_field(m, layout, layout->size, "[i]", s);
}

static const metadata_layout *
object_layout(metadata *m, type *t, int depth)
{
    if (!t || depth >= MAX_DEPTH)
        return NULL;
    metadata_layout *layout = &t->object;
    if (layout->state == LAYOUT_NEW) {
        layout->state = LAYOUT_UNKNOWN; /* to a struct that holds itself */
        layout->size = layout->header_size = 2 * m->pointer_size;
        layout->alignment = 1;
        if (t->assembly ? lay_out_class(m, t, depth) : lay_out_array(m, t, depth))
            layout->state = LAYOUT_KNOWN;
    }
    return layout->state == LAYOUT_KNOWN ? layout : NULL;
}

/* NOLINTEND(misc-no-recursion) */

const metadata_layout *
metadata_object_layout(metadata *m, metadata_assembly *a, const char *name)
{
    return object_layout(m, type_of_name(m, a, slice_of(name)), 0);
}

const metadata_layout *
metadata_static_layout(metadata *m, metadata_assembly *a, const char *name)
{
    type *t = type_of_name(m, a, slice_of(name));
    if (!t || !t->assembly)
        return NULL;
    /* Thread statics live elsewhere, but keep their room in the block. */
    if (t->statics.state == LAYOUT_NEW) {
        placement p = {.m = m, .owner = t, .layout = &t->statics, .is_static = true};
        t->statics.state = place_fields(&p, ALL_FIELDS) ? LAYOUT_KNOWN : LAYOUT_UNKNOWN;
        t->statics.size = (uint32_t)p.end;
    }
    return t->statics.state == LAYOUT_KNOWN ? &t->statics : NULL;
}

bool
metadata_size_agrees(const metadata_layout *layout, uint64_t size)
{
    uint64_t rounded = round_up(size, 8), expected = layout->size;
    if (size < expected || layout->may_be_larger)
        return size >= expected;
    if (layout->stride)
        expected = size - (size - expected) % layout->stride;
    return size == expected || (size == rounded && size == round_up(expected, 8));
}

bool
metadata_slot_agrees(const metadata_layout *layout, uint64_t size)
{
    /* SGen has slots of every size up to four headers. Beyond that they depend on the size of a
     * page, and each is less than half as large again as the one before. */
    enum { LARGEST_SLOT = 8000 };
    uint64_t least = layout->size;
    if (layout->stride && size >= least)
        least = size - (size - least) % layout->stride;
    bool is_padded = least > 4 * (uint64_t)layout->header_size && size >= least && size % 8 == 0 &&
                     size <= MIN(least + least / 2, LARGEST_SLOT);
    return is_padded || metadata_size_agrees(layout, size);
}

static const reference_field *
field_at(const metadata_layout *layout, uint64_t offset)
{
    for (; layout; layout = layout->parent) {
        size_t low = 0, high = layout->fields.count;
        while (low < high) {
            size_t middle = low + (high - low) / 2;
            const reference_field *field = &layout->fields.items[middle];
            if (offset < field->offset)
                high = middle;
            else if (offset - field->offset >= field->size)
                low = middle + 1;
            else
                return field;
        }
    }
    return NULL;
}

static void
append_field_name(GString *out, const char *name)
{
    static const char suffix[] = ">k__BackingField";
    size_t length = strlen(name);
    if (name[0] == '<' && length > sizeof suffix && g_str_has_suffix(name, suffix))
        g_string_append_len(out, name + 1, (gssize)(length - sizeof suffix));
    else
        g_string_append(out, name);
}

uint64_t
metadata_first_offset(const metadata_layout *layout, uint64_t offset)
{
    bool is_element = layout->stride && offset >= layout->size;
    return is_element ? layout->size + (offset - layout->size) % layout->stride : offset;
}

char *
metadata_field_name(const metadata_layout *layout, uint64_t offset)
{
    offset = metadata_first_offset(layout, offset);
    g_autoptr(GString) name = g_string_new(NULL);
    for (const reference_field *field;
         name->len < MAX_NAME && (field = field_at(layout, offset));) {
        append_field_name(name, field->name);
        if (!field->inner)
            return offset == field->offset ? g_strdup(name->str) : NULL;
        g_string_append_c(name, '.');
        layout = field->inner;
        offset = offset - field->offset + layout->header_size;
    }
    return NULL;
}
