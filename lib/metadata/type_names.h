/* How Mono spells types, and how to take such a name apart. */
#ifndef METADATA_TYPE_NAMES_H
#define METADATA_TYPE_NAMES_H

#include "lib/metadata/tables.h"

#include <glib.h>

/* The low two bits of a TypeDefOrRef index, and of a TypeRef's scope. */
enum { TAG_TYPE_DEF, TAG_TYPE_REF, TAG_TYPE_SPEC };
enum { SCOPE_MODULE, SCOPE_MODULE_REF, SCOPE_ASSEMBLY_REF, SCOPE_TYPE_REF };

/* The elements of signatures (ECMA-335, II.23.1.16) that are not just a primitive. */
enum {
    ELEMENT_STRING = 0x0e,
    ELEMENT_POINTER,
    ELEMENT_BY_REFERENCE,
    ELEMENT_VALUE_TYPE,
    ELEMENT_CLASS,
    ELEMENT_TYPE_PARAMETER,
    ELEMENT_ARRAY,
    ELEMENT_GENERIC_INSTANCE,
    ELEMENT_INTPTR = 0x18,
    ELEMENT_FUNCTION_POINTER = 0x1b,
    ELEMENT_OBJECT,
    ELEMENT_VECTOR,
    ELEMENT_METHOD_PARAMETER,
    ELEMENT_REQUIRED_MODIFIER,
    ELEMENT_OPTIONAL_MODIFIER,
    ELEMENT_COUNT
};

enum { POINTER_SIZED = 0xff, MAX_ARGUMENTS = 64, MAX_NAME = 16384 };

typedef struct {
    const char *keyword, *class_name; /* "int" and "System.Int32"; NULL if it is no primitive */
    uint8_t size;                     /* 0 if no field has it */
} primitive;

extern const primitive primitives[ELEMENT_COUNT];

typedef struct {
    const char *at;
    size_t length;
} slice;

static inline slice
slice_of(const char *text)
{
    return (slice){text, strlen(text)};
}

static inline bool
slice_is(slice s, const char *text)
{
    return text && strlen(text) == s.length && !memcmp(s.at, text, s.length);
}

typedef struct {
    slice items[MAX_ARGUMENTS];
    uint32_t count;
} type_arguments;

/* A hash of 64 bits, which stands for the name: only a file made to lie has two that collide. */
uint64_t name_key(uint32_t seed, slice name);
/* The same for "List`1/Enumerator" as for "List.Enumerator". */
uint64_t class_name_key(uint32_t arity, slice name);

/* Appends a TypeDef's or TypeRef's name, as in "System.Collections.Generic.List`1/Enumerator".
 * *scope, unless NULL, gets that of the outermost TypeRef. */
bool append_type_name(GString *out, const tables *t, uint32_t index, uint32_t *scope);

/* Cuts "<a, b>" off the name's end, if it has that. Compilers' names, such as "Shop.<Module>"
 * and "<Run>d__1", stay whole. */
void split_arguments(slice *name, type_arguments *arguments);

/* The next element, after any modifiers. */
uint32_t read_element(span *signature);
/* Reads what follows an array's element type, and returns its rank. */
uint32_t read_array_shape(span *signature);

#endif
