/* Assemblies, and the link to them that the log lacks: from a method, by the name of its type. */
#ifndef MODEL_ASSEMBLIES_H
#define MODEL_ASSEMBLIES_H

#include "lib/model/bindings.h"
#include "lib/model/strings.h"

#include <mprof/event.h>
#include <mprof/log.h>

typedef struct {
    uint64_t image;
    int64_t time;
    uint32_t type;
} class_load;

typedef VECTOR(uint32_t) candidate_list;

typedef struct {
    budget *budget;
    VECTOR(mprof_assembly) list;
    VECTOR(const char *) guids; /* beside the list; empty where the log has none */
    string_table names;         /* by file name and GUID: a copy from another folder is the same */
    bindings images;
    VECTOR(class_load) class_loads;
    VECTOR(candidate_list) candidates; /* for each type key */
    uint32_t methods_linked;           /* but for wrappers */
} assemblies;

void assemblies_init(assemblies *a, budget *b);
void assemblies_clear(assemblies *a);

/* Takes the load of an image or an assembly. */
void assemblies_define(assemblies *a, const mprof_event *event);
void assemblies_note_class(assemblies *a, uint32_t type, const mprof_event *event);

/* Sets the assembly of each type and method, once all is loaded. */
void assemblies_link(assemblies *a, mprof_type *types, mprof_method *methods, size_t method_count);

#endif
