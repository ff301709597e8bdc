#include "lib/metadata/types.h"

/* Keys of type_numbers are pairs: an assembly and a row, or a type and its next argument. */
#define DEFINITION 0x80000000U

static type *
intern(metadata *m, uint64_t key, const type *value)
{
    uint32_t number = intmap_get(&m->type_numbers, key);
    if (number)
        return m->types.items[number - 1];
    type *made = budget_alloc(m->budget, 1, sizeof *made);
    if (!made || !vector_push(m->budget, &m->types, made)) {
        budget_free(m->budget, made);
        return NULL;
    }
    /* A type costs memory, of which a step allows only a few bytes. */
    m->steps_left -= MIN(m->steps_left, 32);
    *made = *value;
    made->number = (uint32_t)m->types.count;
    return intmap_put(m->budget, &m->type_numbers, key, made->number) ? made : NULL;
}

void
types_clear(metadata *m)
{
    for (size_t i = 0; i < m->types.count; i++) {
        vector_clear(m->budget, &m->types.items[i]->object.fields);
        vector_clear(m->budget, &m->types.items[i]->statics.fields);
        budget_free(m->budget, m->types.items[i]);
    }
    vector_clear(m->budget, &m->types);
    intmap_clear(m->budget, &m->type_numbers);
}

static type *
simple_type(metadata *m, uint32_t element)
{
    element = element == ELEMENT_STRING ? ELEMENT_OBJECT : element;
    return intern(m, intmap_pair(DEFINITION, element), &(type){.element = element});
}

static type *
with_argument(metadata *m, type *generic, type *argument)
{
    if (!generic)
        return NULL;
    return intern(m, intmap_pair(generic->number, argument ? argument->number : 0),
                  &(type){.element = generic->element,
                          .assembly = generic->assembly,
                          .row = generic->row,
                          .arity = generic->arity + 1,
                          .shorter = generic,
                          .argument = argument});
}

static bool
is_named(const tables *t, uint32_t index, const char *wanted)
{
    g_autoptr(GString) name = g_string_new(NULL);
    return append_type_name(name, t, index, NULL) && !strcmp(name->str, wanted);
}

static bool
is_root_of_value_types(const tables *t, uint32_t index)
{
    return is_named(t, index, "System.ValueType") || is_named(t, index, "System.Enum");
}

static type *
defined_type(metadata *m, metadata_assembly *a, uint32_t row)
{
    if (!a || !row || row == AMBIGUOUS)
        return NULL;
    const tables *t = &a->tables;
    bool is_value = is_root_of_value_types(t, tables_cell(t, TYPE_DEF_EXTENDS, row)) &&
                    !is_root_of_value_types(t, row << 2);
    return intern(m, intmap_pair(DEFINITION | a->number, row),
                  &(type){.element = is_value ? ELEMENT_VALUE_TYPE : ELEMENT_CLASS,
                          .assembly = a,
                          .row = row});
}

static type *
resolved_type(metadata *m, metadata_assembly *a, uint32_t index)
{
    uint32_t row;
    a = assemblies_resolve(m, a, index, &row);
    return defined_type(m, a, row);
}

static type *
argument_of(const type *t, uint32_t position)
{
    if (position >= t->arity)
        return NULL;
    while (t->arity > position + 1)
        t = t->shorter;
    return t->argument;
}

/* NOLINTBEGIN(misc-no-recursion): types nest, up to MAX_DEPTH */

static type *read_type(metadata *m, const type *owner, span *s, int depth);

static type *
read_instance(metadata *m, const type *owner, span *s, bool is_wanted, int depth)
{
    uint32_t index = span_compressed(s), count = span_compressed(s);
    type *instance = is_wanted ? resolved_type(m, owner->assembly, index) : NULL;
    if (count > MAX_ARGUMENTS)
        *s = FAILED_SPAN;
    while (count-- && !s->failed)
        instance = with_argument(m, instance, read_type(m, owner, s, depth + 1));
    return instance;
}

static type *
read_type(metadata *m, const type *owner, span *s, int depth)
{
    uint32_t element = depth < MAX_DEPTH && take_step(m) ? read_element(s) : 0;
    switch (element) {
    case ELEMENT_VALUE_TYPE:
        return resolved_type(m, owner->assembly, span_compressed(s));
    case ELEMENT_TYPE_PARAMETER:
        return argument_of(owner, span_compressed(s));
    case ELEMENT_CLASS:
        span_compressed(s);
        return simple_type(m, ELEMENT_OBJECT);
    case ELEMENT_GENERIC_INSTANCE:
        if (read_element(s) == ELEMENT_VALUE_TYPE)
            return read_instance(m, owner, s, true, depth);
        read_instance(m, owner, s, false, depth);
        return simple_type(m, ELEMENT_OBJECT);
    case ELEMENT_POINTER:
    case ELEMENT_VECTOR:
    case ELEMENT_ARRAY:
        read_type(m, owner, s, depth + 1);
        if (element == ELEMENT_ARRAY)
            read_array_shape(s);
        return simple_type(m, element == ELEMENT_POINTER ? ELEMENT_INTPTR : ELEMENT_OBJECT);
    default:
        if (primitives[element].keyword)
            return simple_type(m, element);
        *s = FAILED_SPAN;
        return NULL;
    }
}

type *
type_of_field(metadata *m, const type *owner, uint32_t field)
{
    enum { FIELD_SIGNATURE_MARK = 6 };
    span s = tables_blob(&owner->assembly->tables, FIELD_SIGNATURE, field);
    type *t = span_number(&s, 1) == FIELD_SIGNATURE_MARK ? read_type(m, owner, &s, 0) : NULL;
    return s.failed || (t && t->element == ELEMENT_CLASS) ? NULL : t;
}

bool
type_parent(metadata *m, const type *child, type **parent)
{
    const tables *t = &child->assembly->tables;
    uint32_t index = tables_cell(t, TYPE_DEF_EXTENDS, child->row);
    *parent = NULL;
    if (!(index >> 2) || is_named(t, index, "System.Object") || is_root_of_value_types(t, index))
        return true;
    if ((index & 3) == TAG_TYPE_SPEC) {
        span s = tables_blob(t, TYPE_SPEC_SIGNATURE, index >> 2);
        if (span_number(&s, 2) != (ELEMENT_CLASS << 8 | ELEMENT_GENERIC_INSTANCE))
            return false;
        *parent = read_instance(m, child, &s, true, 0);
        if (s.failed)
            return false;
    } else {
        *parent = resolved_type(m, child->assembly, index);
    }
    return *parent && (*parent)->element == ELEMENT_CLASS;
}

static type *
as_held(metadata *m, type *t)
{
    bool is_reference = t && (t->element == ELEMENT_CLASS || t->element == ELEMENT_VECTOR ||
                              t->element == ELEMENT_ARRAY);
    return is_reference ? simple_type(m, ELEMENT_OBJECT) : t;
}

/* An argument's name does not say its assembly. Namesakes do no harm if all are references. */
static type *
find_anywhere(metadata *m, uint64_t key)
{
    type *found = NULL;
    for (size_t i = 0; i < m->assemblies.count; i++) {
        metadata_assembly *a = m->assemblies.items[i];
        uint32_t row = intmap_get(&a->by_class_name, key);
        type *t = as_held(m, defined_type(m, a, row));
        if (!take_step(m) || (row && (!t || (found && found != t))))
            return NULL;
        found = row ? t : found;
    }
    return found;
}

/* With no assembly, the name is an argument's. */
static type *
parse_name(metadata *m, metadata_assembly *a, slice name, int depth)
{
    if (!name.length || depth >= MAX_DEPTH || !take_step(m))
        return NULL;
    char last = name.at[name.length - 1];
    if (last == '*' || (last == ']' && !a))
        return simple_type(m, last == '*' ? ELEMENT_INTPTR : ELEMENT_OBJECT);
    if (last == ']') {
        size_t open = name.length - 1;
        while (open && name.at[open] != '[')
            open--;
        type *array = simple_type(m, open + 2 == name.length ? ELEMENT_VECTOR : ELEMENT_ARRAY);
        type *element = parse_name(m, a, (slice){name.at, open}, depth + 1);
        return with_argument(m, array, as_held(m, element));
    }
    for (uint32_t element = 0; !a && element < ELEMENT_COUNT; element++)
        if (slice_is(name, primitives[element].class_name))
            return simple_type(m, element);

    /* A class that was loaded at start-up has its full name, and no arguments. */
    if (a && memchr(name.at, '`', name.length))
        return defined_type(m, a, intmap_get(&a->by_full_name, name_key(0, name)));
    type_arguments arguments;
    split_arguments(&name, &arguments);
    uint64_t key = class_name_key(arguments.count, name);
    type *t = a ? defined_type(m, a, intmap_get(&a->by_class_name, key)) : find_anywhere(m, key);
    for (uint32_t i = 0; t && t->assembly && i < arguments.count; i++)
        t = with_argument(m, t, parse_name(m, NULL, arguments.items[i], depth + 1));
    return t;
}

/* NOLINTEND(misc-no-recursion) */

type *
type_of_name(metadata *m, metadata_assembly *a, slice name)
{
    allow_question(m);
    return a && name.length <= MAX_NAME ? parse_name(m, a, name, 0) : NULL;
}
