/* Types as far as layout cares, from signatures and from names. Each exists once. NULL is an
 * unknown type, which does no harm as an argument that no field holds by value. */
#ifndef METADATA_TYPES_H
#define METADATA_TYPES_H

#include "lib/metadata/assemblies.h"
#include "lib/metadata/type_names.h"

/* A field that is a reference, or a struct with some. */
typedef struct {
    uint32_t offset, size;
    const char *name;
    const metadata_layout *inner; /* NULL for a reference */
} reference_field;

struct metadata_layout {
    enum { LAYOUT_NEW, LAYOUT_UNKNOWN, LAYOUT_KNOWN } state;
    uint32_t size, alignment; /* as boxed, with the header */
    uint32_t header_size;
    uint32_t stride;    /* of an array, whose one field repeats; otherwise 0 */
    bool may_be_larger; /* by a string's characters, or an array's bounds */
    bool has_references;
    const metadata_layout *parent;
    VECTOR(reference_field) fields; /* by offset */
};

struct type {
    uint32_t number;
    /* ELEMENT_CLASS and ELEMENT_VALUE_TYPE have a definition. ELEMENT_VECTOR and ELEMENT_ARRAY
     * have their element type as the argument. As a field or argument, every reference is an
     * ELEMENT_OBJECT. */
    uint32_t element;
    metadata_assembly *assembly;
    uint32_t row;
    /* A generic instance is the one with an argument less, and its last argument. */
    uint32_t arity;
    type *shorter, *argument;
    metadata_layout object, statics;
};

type *type_of_name(metadata *m, metadata_assembly *a, slice name);
type *type_of_field(metadata *m, const type *owner, uint32_t field);
/* False if it is unknown. *parent is NULL if it is one of the roots, which have no fields. */
bool type_parent(metadata *m, const type *child, type **parent);
void types_clear(metadata *m);

#endif
