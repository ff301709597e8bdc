/* Where methods are in the source code, which a log does not say.
 *
 * The first call reads the log's assemblies: see the reader's options "assemblies" and
 * "no-assemblies". Only a file with the GUID that the log gives is used. Until the log is complete,
 * nothing is known. All that is handed out lives as long as the log, and its text is like a name
 * of the log: valid UTF-8, with any character. */
#ifndef MPROF_SOURCE_H
#define MPROF_SOURCE_H

#include <mprof/log.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A method as its assembly defines it. All of its generic instances share one. */
typedef struct mprof_definition {
    const char *name;  /* with its type parameters: "Shop.Box`1<T>:Put<U> (T,U[])" */
    const char *file;  /* as the compiler wrote it; NULL without a portable PDB, or without code */
    uint32_t line;     /* the first with code, or 0; an async method or iterator has its body's */
    uint32_t assembly; /* as in mprof_log_assembly() */
    uint32_t number;   /* from 1, within the assembly */
    bool has_body;     /* it is not abstract, external or made by the runtime */
} mprof_definition;

/* That of a method of the log. NULL for a wrapper, or if it is missing or ambiguous. */
const mprof_definition *mprof_log_method_definition(const mprof_log *log, uint32_t method);

/* Each of an assembly's methods, whether it ran or not. NULL past the last number, and for
 * every number if the assembly's file was not found. */
const mprof_definition *mprof_log_definition(const mprof_log *log, uint32_t assembly,
                                             uint32_t number);

#ifdef __cplusplus
}
#endif

#endif
