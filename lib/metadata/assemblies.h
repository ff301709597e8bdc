/* The set of assemblies: their files, and their types by name. */
#ifndef METADATA_ASSEMBLIES_H
#define METADATA_ASSEMBLIES_H

#include "lib/metadata/metadata.h"
#include "lib/metadata/pe.h"
#include "lib/metadata/tables.h"
#include "lib/support/intmap.h"
#include "lib/support/vector.h"

/* Types nest, inherit and forward no deeper than this. */
enum { MAX_DEPTH = 64 };

typedef struct type type;
typedef struct pdb pdb;

struct metadata_assembly {
    uint32_t number;
    char *path;
    uint8_t *bytes;
    pe_file pe;
    tables tables;
    /* The keys are hashes of names. */
    intmap by_full_name, by_class_name; /* to a TypeDef */
    intmap forwarded;                   /* to an AssemblyRef */
    intmap by_method_name;              /* to the last of the overloads */
    struct {
        uint32_t type, previous_overload;
    } * methods; /* NULL until they are asked for */
    pdb *pdb;
    bool pdb_was_sought;
};

struct metadata {
    budget *budget;
    uint32_t pointer_size, long_alignment;
    char **folders;
    VECTOR(metadata_assembly *) assemblies;
    intmap by_name, by_guid; /* to an assembly's number */
    bool is_incomplete;      /* an assembly was not found */
    bool lost_a_name;        /* for lack of memory, so by_name may hide a namesake */
    VECTOR(type *) types;
    intmap type_numbers;
    uint64_t bytes_read;
    uint64_t steps_left;
};

/* In a map of names, for one that stands for more than one thing. */
#define AMBIGUOUS UINT32_MAX

/* Each byte of a file and each question allow some steps, which all loops and recursion spend. */
static inline void
allow_question(metadata *m)
{
    m->steps_left += 4096 + 16 * (uint64_t)m->assemblies.count;
}

static inline bool
take_step(metadata *m)
{
    return m->steps_left && m->steps_left--;
}

/* Counts bytes that are about to be read or inflated against the limits. NULL past them. */
uint8_t *assemblies_allocate_file(metadata *m, uint64_t size);
/* The bytes of a regular file, for budget_free(). */
uint8_t *assemblies_read_file(metadata *m, const char *path, size_t *size);
/* The path, and its last part in each folder. */
GPtrArray *assemblies_candidates(const metadata *m, const char *path);

/* The assembly and TypeDef that a TypeDefOrRef index stands for, through any forwarders. */
metadata_assembly *assemblies_resolve(metadata *m, metadata_assembly *a, uint32_t index,
                                      uint32_t *row);

#endif
