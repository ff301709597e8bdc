/* The names of a heap shot's references. A class has them only if its layout, as computed from the
 * assemblies, agrees with every size and offset that the shot has for it. */
#ifndef HEAP_FIELD_NAMES_H
#define HEAP_FIELD_NAMES_H

#include "lib/metadata/metadata.h"
#include "lib/support/intmap.h"
#include "lib/support/vector.h"

/* The objects of a class, or the block of its statics. */
typedef struct {
    const metadata_layout *layout; /* NULL if it is unknown */
    const char *note;              /* on why there are no names, once that was asked */
    uint32_t agreed_size;          /* the last that was checked */
    bool seen, disagrees;
} checked_layout;

/* All zeros until the first question about a shot. */
typedef struct {
    uint32_t shot_number;
    VECTOR(checked_layout) layouts; /* two for each type */
    intmap places;                  /* by layout and offset, to one more than the place in names */
    VECTOR(const char *) names;
} field_names;

void field_names_clear(field_names *n, budget *b);

#endif
