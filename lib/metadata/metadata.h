/* Names of fields and lines of methods, read from assemblies and their portable PDBs.
 *
 * Paths, names and files are untrusted. Whatever is missing, damaged, ambiguous or past a limit is
 * unknown: NULL or false. So is what the budget refuses, which the budget remembers. The work of
 * all questions together is bounded by their number and the size of the files.
 *
 * One thread at a time may use a set. All that it hands out lives until metadata_free(). Texts
 * are valid UTF-8, but may hold any character. */
#ifndef METADATA_METADATA_H
#define METADATA_METADATA_H

#include "lib/support/budget.h"

#include <glib.h>
#include <stdint.h>

/* Only regular files are read, up to this size each, and 16 times as much in all. */
#define METADATA_MAX_FILE_SIZE (256U << 20)

typedef struct metadata metadata; /* the set of one process's assemblies */
typedef struct metadata_assembly metadata_assembly;
typedef struct metadata_layout metadata_layout;

typedef enum {
    METADATA_64_BIT,
    METADATA_32_BIT,        /* long and double align to 8 bytes: ARM, and x86 on Windows */
    METADATA_32_BIT_ALIGN_4 /* they align to 4: x86 elsewhere, and ARM on iOS */
} metadata_abi;

/* The folders, which are copied, end with NULL. NULL if there is no memory. */
metadata *metadata_new(budget *b, metadata_abi abi, const char *const *folders);
void metadata_free(metadata *m);

typedef enum {
    METADATA_FOUND,
    METADATA_OTHER_BUILD, /* there is an assembly of that name, with another GUID */
    METADATA_UNREADABLE,  /* there is a file, but it is no assembly or is too large */
    METADATA_MISSING
} metadata_status;

/* Looks at the path, then for its last part (after / or \) in each folder, and takes the first
 * file whose module has the GUID, spelled as Mono does. A NULL GUID takes any build, so nothing
 * then shows that the answers are about the program that ran. *assembly is NULL unless found.
 *
 * Add all of the process's assemblies before the first question, the missing ones too: references
 * resolve only within the set, and only to a name that one assembly alone has. */
metadata_status metadata_add(metadata *m, const char *path, const char *guid,
                             metadata_assembly **assembly);

/* The layout that Mono 5.14 and later give a class's objects, or the block of its static fields.
 * The name is as in "System.Collections.Generic.Dictionary.Entry<System.Int32,Shop.Item>[]" or
 * "System.Collections.Generic.List`1". The assembly, which may be NULL for a missing one, is that
 * of the outermost class. Type arguments are sought in all assemblies that were found.
 *
 * Trust a layout only if every size and every reference's offset that was seen agrees with it. */
const metadata_layout *metadata_object_layout(metadata *m, metadata_assembly *a, const char *name);
const metadata_layout *metadata_static_layout(metadata *m, metadata_assembly *a, const char *name);

/* Whether an object or block can have this size, rounded up to 8 bytes or not. */
bool metadata_size_agrees(const metadata_layout *layout, uint64_t size);
/* The same for a size from a walk of the heap, which gives an old object that of its slot. */
bool metadata_slot_agrees(const metadata_layout *layout, uint64_t size);

/* In an array, the offset of the same place in its first element. Any other stays as it is. */
uint64_t metadata_first_offset(const metadata_layout *layout, uint64_t offset);

/* The name of the reference at an offset from the start of the object or block, for g_free():
 * "next", "pair.key", "[i]" or "[i].value". A backing field has its property's name. NULL if the
 * layout has no reference there, and so disagrees. */
char *metadata_field_name(const metadata_layout *layout, uint64_t offset);

/* A method's definition, which all of its generic instances share. */
typedef struct {
    metadata_assembly *assembly;
    uint32_t number;  /* from 1 to metadata_method_count() */
    bool has_body;    /* it is not abstract, external or made by the runtime */
    const char *file; /* as the compiler wrote it; NULL without a matching PDB, or without code */
    uint32_t line;    /* the lowest with code; an async method or iterator has its MoveNext's */
} metadata_method;

/* Finds a method named as in "Shop.Box`1<int>:Put<T_REF> (int,T_REF[])". Wrappers are unknown.
 * With a NULL assembly, one alone in the set must have the method, and none may be missing.
 * A PDB is read on first use: the embedded one, or that beside the assembly or in a folder. */
bool metadata_find_method(metadata *m, metadata_assembly *a, const char *name,
                          metadata_method *method);

uint32_t metadata_method_count(const metadata_assembly *a);
/* Describes a method by its number, and returns its name for g_free(), spelled as above with the
 * names of its type parameters: "Shop.Box`1<T>:Put<U> (T,U[])". NULL if that is damaged. */
char *metadata_list_method(metadata *m, metadata_assembly *a, uint32_t number,
                           metadata_method *method);

#endif
