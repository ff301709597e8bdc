/* The files of a log's assemblies, which are read at the first question about them. */
#ifndef MODEL_ASSEMBLY_FILES_H
#define MODEL_ASSEMBLY_FILES_H

#include "lib/metadata/metadata.h"
#include "lib/support/string_pool.h"

#include <mprof/source.h>

typedef struct {
    metadata_assembly *found; /* or NULL */
    metadata_status status;
    mprof_definition *definitions; /* by number; one without a name is not filled in yet */
} assembly_file;

/* The reader sets the first two. */
typedef struct {
    GPtrArray *folders; /* NULL if no file may be read */
    GMutex lock;        /* for all that follows, as threads may share a complete log */
    bool opened;
    metadata *set;
    VECTOR(assembly_file) files; /* by assembly */
    string_pool texts;
} assembly_files;

void assembly_files_clear(assembly_files *f, budget *b);

/* Locks the log's files, and reads them if this is the first time. NULL, with nothing locked, if
 * the log is not complete, has no GUIDs or is read with "no-assemblies". */
assembly_files *assembly_files_lock(const mprof_log *log);
void assembly_files_unlock(assembly_files *f);

/* What to do about an assembly whose file was not found, for g_free(). */
char *assembly_files_advice(const mprof_log *log, uint32_t assembly);

#endif
