/* Where a PE file keeps its metadata and its debugging information (ECMA-335, II.25). */
#ifndef METADATA_PE_H
#define METADATA_PE_H

#include "lib/metadata/span.h"

enum { PDB_ID_SIZE = 20 };

typedef struct {
    span metadata;
    span embedded_pdb; /* empty if there is none */
    bool has_pdb_id;
    uint8_t pdb_id[PDB_ID_SIZE];
} pe_file;

bool pe_read(pe_file *pe, span file);

#endif
