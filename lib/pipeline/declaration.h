/* An emitter's declaration, which may come from another build than ours. */
#ifndef PIPELINE_DECLARATION_H
#define PIPELINE_DECLARATION_H

#include <mprof/emitter.h>

/* Checks it, and copies it in our own layout, with no NULL for a summary or a list. */
mprof_status declaration_copy(const mprof_emitter *declared, mprof_emitter *copy,
                              mprof_error *error);
/* The longest of its extensions that a file's name ends in, before any ".gz"; or NULL. */
const char *declaration_extension(const mprof_emitter *emitter, const char *file_name);

#endif
