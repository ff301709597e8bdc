/* Portable PDBs: the file and the first line of each method. */
#ifndef METADATA_PDB_H
#define METADATA_PDB_H

#include "lib/metadata/assemblies.h"

/* Sets the method's file and line, if its assembly has a PDB that knows them. */
void pdb_locate(metadata *m, metadata_method *method);
void pdb_free(budget *b, pdb *p);

#endif
