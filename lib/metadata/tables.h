/* The tables and heaps of an assembly (ECMA-335, II.22 and II.24) or of a portable PDB. */
#ifndef METADATA_TABLES_H
#define METADATA_TABLES_H

#include "lib/metadata/span.h"

typedef enum {
    MODULE = 0x00,
    TYPE_REF = 0x01,
    TYPE_DEF = 0x02,
    FIELD = 0x04,
    METHOD_DEF = 0x06,
    CLASS_LAYOUT = 0x0f,
    FIELD_LAYOUT = 0x10,
    TYPE_SPEC = 0x1b,
    ASSEMBLY = 0x20,
    ASSEMBLY_REF = 0x23,
    EXPORTED_TYPE = 0x27,
    NESTED_CLASS = 0x29,
    GENERIC_PARAM = 0x2a,
    DOCUMENT = 0x30,
    METHOD_DEBUG = 0x31,
    STATE_MACHINE = 0x36,
    TABLE_COUNT
} table_id;

#define COLUMN(table, index) ((table) << 4 | (index))

typedef enum {
    MODULE_GUID = COLUMN(MODULE, 2),
    TYPE_REF_SCOPE = COLUMN(TYPE_REF, 0),
    TYPE_REF_NAME,
    TYPE_REF_NAMESPACE,
    TYPE_DEF_FLAGS = COLUMN(TYPE_DEF, 0),
    TYPE_DEF_NAME,
    TYPE_DEF_NAMESPACE,
    TYPE_DEF_EXTENDS,
    TYPE_DEF_FIELDS,
    TYPE_DEF_METHODS,
    FIELD_FLAGS = COLUMN(FIELD, 0),
    FIELD_NAME,
    FIELD_SIGNATURE,
    METHOD_DEF_ADDRESS = COLUMN(METHOD_DEF, 0),
    METHOD_DEF_NAME = COLUMN(METHOD_DEF, 3),
    METHOD_DEF_SIGNATURE,
    CLASS_LAYOUT_PACKING = COLUMN(CLASS_LAYOUT, 0),
    CLASS_LAYOUT_SIZE,
    CLASS_LAYOUT_PARENT,
    FIELD_LAYOUT_OFFSET = COLUMN(FIELD_LAYOUT, 0),
    FIELD_LAYOUT_FIELD,
    TYPE_SPEC_SIGNATURE = COLUMN(TYPE_SPEC, 0),
    ASSEMBLY_NAME = COLUMN(ASSEMBLY, 7),
    ASSEMBLY_REF_NAME = COLUMN(ASSEMBLY_REF, 6),
    EXPORTED_TYPE_NAME = COLUMN(EXPORTED_TYPE, 2),
    EXPORTED_TYPE_NAMESPACE,
    EXPORTED_TYPE_IMPLEMENTATION,
    NESTED_CLASS_NESTED = COLUMN(NESTED_CLASS, 0),
    NESTED_CLASS_ENCLOSING,
    GENERIC_PARAM_OWNER = COLUMN(GENERIC_PARAM, 2),
    GENERIC_PARAM_NAME,
    DOCUMENT_NAME = COLUMN(DOCUMENT, 0),
    METHOD_DEBUG_DOCUMENT = COLUMN(METHOD_DEBUG, 0),
    METHOD_DEBUG_POINTS,
    STATE_MACHINE_MOVE_NEXT = COLUMN(STATE_MACHINE, 0),
    STATE_MACHINE_KICKOFF
} column_id;

enum { MAX_COLUMNS = 9, MAX_STRING = 1024 };

typedef struct {
    span strings, blobs, guids;
    span pdb; /* the stream that begins with a PDB's id */
    struct {
        span rows;
        uint32_t count;
        uint8_t offsets[MAX_COLUMNS + 1]; /* of the columns; the last is a row's size */
    } table[TABLE_COUNT];
} tables;

/* The tables point into the bytes. */
bool tables_read(tables *t, span metadata);

/* Rows count from 1. A row that is not there has 0, "" or a failed span in each column. */
uint32_t tables_cell(const tables *t, column_id column, uint32_t row);
/* Also "" for one that is too long or is not UTF-8. */
const char *tables_string(const tables *t, column_id column, uint32_t row);
span tables_blob(const tables *t, column_id column, uint32_t row);
span tables_blob_at(const tables *t, uint32_t index);

/* The first row that has the value in a sorted column, or 0. */
uint32_t tables_find(const tables *t, column_id column, uint32_t value);
/* The run of a type's fields or methods, up to but not including *end. */
uint32_t tables_members(const tables *t, column_id column, uint32_t type, uint32_t *end);
/* The run of a type's or method's generic parameters. */
uint32_t tables_parameters(const tables *t, table_id owner, uint32_t row, uint32_t *count);

#endif
