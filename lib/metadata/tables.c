#include "lib/metadata/tables.h"

#include <glib.h>

/* What a column holds. 0 ends a row. */
enum {
    U16 = 1,
    U32,
    STRING,
    GUID,
    BLOB,
    TYPE,
    HAS_CONSTANT,
    HAS_ATTRIBUTE,
    HAS_MARSHAL,
    HAS_SECURITY,
    MEMBER_PARENT,
    HAS_SEMANTICS,
    METHOD,
    FORWARDED,
    IMPLEMENTATION,
    ATTRIBUTE_TYPE,
    SCOPE,
    GENERIC_OWNER,
    ROW_OF /* plus a table's number */
};

#define BIT(table) (UINT64_C(1) << (table))

/* A coded index has a tag that chooses one of these tables (II.24.2.6). */
static const struct {
    unsigned tag_bits;
    uint64_t tables;
} coded_indexes[ROW_OF] = {
    [TYPE] = {2, BIT(TYPE_DEF) | BIT(TYPE_REF) | BIT(TYPE_SPEC)},
    [HAS_CONSTANT] = {2, BIT(FIELD) | BIT(0x08) | BIT(0x17)},
    [HAS_ATTRIBUTE] = {5, BIT(MODULE) | BIT(TYPE_REF) | BIT(TYPE_DEF) | BIT(FIELD) |
                              BIT(METHOD_DEF) | BIT(0x08) | BIT(0x09) | BIT(0x0a) | BIT(0x0e) |
                              BIT(0x11) | BIT(0x14) | BIT(0x17) | BIT(0x1a) | BIT(TYPE_SPEC) |
                              BIT(ASSEMBLY) | BIT(ASSEMBLY_REF) | BIT(0x26) | BIT(EXPORTED_TYPE) |
                              BIT(0x28) | BIT(GENERIC_PARAM) | BIT(0x2b) | BIT(0x2c)},
    [HAS_MARSHAL] = {1, BIT(FIELD) | BIT(0x08)},
    [HAS_SECURITY] = {2, BIT(TYPE_DEF) | BIT(METHOD_DEF) | BIT(ASSEMBLY)},
    [MEMBER_PARENT] = {3, BIT(TYPE_DEF) | BIT(TYPE_REF) | BIT(0x1a) | BIT(METHOD_DEF) |
                              BIT(TYPE_SPEC)},
    [HAS_SEMANTICS] = {1, BIT(0x14) | BIT(0x17)},
    [METHOD] = {1, BIT(METHOD_DEF) | BIT(0x0a)},
    [FORWARDED] = {1, BIT(FIELD) | BIT(METHOD_DEF)},
    [IMPLEMENTATION] = {2, BIT(0x26) | BIT(ASSEMBLY_REF) | BIT(EXPORTED_TYPE)},
    [ATTRIBUTE_TYPE] = {3, BIT(METHOD_DEF) | BIT(0x0a)},
    [SCOPE] = {2, BIT(MODULE) | BIT(0x1a) | BIT(ASSEMBLY_REF) | BIT(TYPE_REF)},
    [GENERIC_OWNER] = {1, BIT(TYPE_DEF) | BIT(METHOD_DEF)},
};

/* A file that has rows in a table that is not here, such as those of Edit and Continue, is
 * refused. */
static const uint8_t schema[TABLE_COUNT][MAX_COLUMNS] = {
    [MODULE] = {U16, STRING, GUID, GUID, GUID},
    [TYPE_REF] = {SCOPE, STRING, STRING},
    [TYPE_DEF] = {U32, STRING, STRING, TYPE, ROW_OF + FIELD, ROW_OF + METHOD_DEF},
    [FIELD] = {U16, STRING, BLOB},
    [METHOD_DEF] = {U32, U16, U16, STRING, BLOB, ROW_OF + 0x08},
    [0x08] = {U16, U16, STRING},                    /* Param */
    [0x09] = {ROW_OF + TYPE_DEF, TYPE},             /* InterfaceImpl */
    [0x0a] = {MEMBER_PARENT, STRING, BLOB},         /* MemberRef */
    [0x0b] = {U16, HAS_CONSTANT, BLOB},             /* Constant */
    [0x0c] = {HAS_ATTRIBUTE, ATTRIBUTE_TYPE, BLOB}, /* CustomAttribute */
    [0x0d] = {HAS_MARSHAL, BLOB},                   /* FieldMarshal */
    [0x0e] = {U16, HAS_SECURITY, BLOB},             /* DeclSecurity */
    [CLASS_LAYOUT] = {U16, U32, ROW_OF + TYPE_DEF},
    [FIELD_LAYOUT] = {U32, ROW_OF + FIELD},
    [0x11] = {BLOB},                                    /* StandAloneSig */
    [0x12] = {ROW_OF + TYPE_DEF, ROW_OF + 0x14},        /* EventMap */
    [0x14] = {U16, STRING, TYPE},                       /* Event */
    [0x15] = {ROW_OF + TYPE_DEF, ROW_OF + 0x17},        /* PropertyMap */
    [0x17] = {U16, STRING, BLOB},                       /* Property */
    [0x18] = {U16, ROW_OF + METHOD_DEF, HAS_SEMANTICS}, /* MethodSemantics */
    [0x19] = {ROW_OF + TYPE_DEF, METHOD, METHOD},       /* MethodImpl */
    [0x1a] = {STRING},                                  /* ModuleRef */
    [TYPE_SPEC] = {BLOB},
    [0x1c] = {U16, FORWARDED, STRING, ROW_OF + 0x1a}, /* ImplMap */
    [0x1d] = {U32, ROW_OF + FIELD},                   /* FieldRVA */
    [ASSEMBLY] = {U32, U16, U16, U16, U16, U32, BLOB, STRING, STRING},
    [ASSEMBLY_REF] = {U16, U16, U16, U16, U32, BLOB, STRING, STRING, BLOB},
    [0x26] = {U32, STRING, BLOB}, /* File */
    [EXPORTED_TYPE] = {U32, U32, STRING, STRING, IMPLEMENTATION},
    [0x28] = {U32, U32, STRING, IMPLEMENTATION}, /* ManifestResource */
    [NESTED_CLASS] = {ROW_OF + TYPE_DEF, ROW_OF + TYPE_DEF},
    [GENERIC_PARAM] = {U16, U16, GENERIC_OWNER, STRING},
    [0x2b] = {METHOD, BLOB},                 /* MethodSpec */
    [0x2c] = {ROW_OF + GENERIC_PARAM, TYPE}, /* GenericParamConstraint */
    [DOCUMENT] = {BLOB, GUID, BLOB, GUID},
    [METHOD_DEBUG] = {ROW_OF + DOCUMENT, BLOB},
    /* LocalScope */
    [0x32] = {ROW_OF + METHOD_DEF, ROW_OF + 0x35, ROW_OF + 0x33, ROW_OF + 0x34, U32, U32},
    [0x33] = {U16, U16, STRING},    /* LocalVariable */
    [0x34] = {STRING, BLOB},        /* LocalConstant */
    [0x35] = {ROW_OF + 0x35, BLOB}, /* ImportScope */
    [STATE_MACHINE] = {ROW_OF + METHOD_DEF, ROW_OF + METHOD_DEF},
};

static unsigned
column_size(unsigned kind, uint32_t wide_heaps, const uint32_t counts[64])
{
    if (kind <= U32)
        return 2 * kind;
    if (kind <= BLOB)
        return wide_heaps >> (kind - STRING) & 1 ? 4 : 2;
    if (kind >= ROW_OF)
        return counts[kind - ROW_OF] >> 16 ? 4 : 2;
    for (unsigned id = 0; id < TABLE_COUNT; id++)
        if (coded_indexes[kind].tables & BIT(id) &&
            counts[id] >> (16 - coded_indexes[kind].tag_bits))
            return 4;
    return 2;
}

/* Returns the mask of the tables that are present. */
static uint64_t
read_counts(span *s, unsigned gap, uint32_t counts[64])
{
    uint64_t present = span_number(s, 4);
    present |= (uint64_t)span_number(s, 4) << 32;
    span_take(s, gap);
    for (unsigned id = 0; id < 64; id++)
        if (present & BIT(id))
            counts[id] = span_number(s, 4);
    return present;
}

static bool
read_rows(tables *t, span s)
{
    /* A PDB's columns also point into its assembly's tables, whose sizes it repeats. */
    uint32_t counts[64] = {0};
    span assembly_counts = span_from(t->pdb, 24);
    read_counts(&assembly_counts, 0, counts);

    uint32_t wide_heaps = span_number_at(s, 6, 1);
    span_take(&s, 8);
    uint64_t present = read_counts(&s, 8, counts);
    for (unsigned id = 0; id < TABLE_COUNT; id++) {
        if (!(present & BIT(id)) || !counts[id])
            continue;
        if (!schema[id][0])
            return false;
        uint8_t *offsets = t->table[id].offsets;
        for (unsigned i = 0; i < MAX_COLUMNS; i++)
            offsets[i + 1] = (uint8_t)(offsets[i] + column_size(schema[id][i], wide_heaps, counts));
        t->table[id].count = counts[id];
        t->table[id].rows = span_take(&s, (uint64_t)counts[id] * offsets[MAX_COLUMNS]);
    }
    return !s.failed && wide_heaps < 8;
}

bool
tables_read(tables *t, span metadata)
{
    *t = (tables){0};
    span rows = FAILED_SPAN;
    const struct {
        const char *name;
        span *bytes;
    } streams[] = {{"#~", &rows},
                   {"#Strings", &t->strings},
                   {"#Blob", &t->blobs},
                   {"#GUID", &t->guids},
                   {"#Pdb", &t->pdb}};

    span s = span_from(metadata, 18 + (uint64_t)span_number_at(metadata, 12, 4));
    for (uint32_t count = span_number(&s, 2); count && !s.failed; count--) {
        uint32_t offset = span_number(&s, 4), size = span_number(&s, 4);
        for (size_t i = 0; i < G_N_ELEMENTS(streams); i++)
            if (span_starts_with(s, streams[i].name, strlen(streams[i].name) + 1))
                *streams[i].bytes = span_part(metadata, offset, size);
        while (span_number(&s, 4) >> 24)
            continue; /* the name is padded with zeros to whole words */
    }
    return span_starts_with(metadata, "BSJB", 4) && !s.failed && read_rows(t, rows);
}

uint32_t
tables_cell(const tables *t, column_id column, uint32_t row)
{
    const uint8_t *offsets = t->table[column >> 4].offsets;
    unsigned start = offsets[column & 15], end = offsets[(column & 15) + 1];
    return span_number_at(t->table[column >> 4].rows,
                          (uint64_t)(row - 1) * offsets[MAX_COLUMNS] + start, end - start);
}

const char *
tables_string(const tables *t, column_id column, uint32_t row)
{
    span s = span_from(t->strings, tables_cell(t, column, row));
    const char *text = (const char *)s.at;
    bool is_whole = text && memchr(text, 0, MIN(s.left, MAX_STRING));
    return is_whole && g_utf8_validate(text, -1, NULL) ? text : "";
}

span
tables_blob_at(const tables *t, uint32_t index)
{
    span s = span_from(t->blobs, index);
    uint32_t size = span_compressed(&s);
    return span_take(&s, size);
}

span
tables_blob(const tables *t, column_id column, uint32_t row)
{
    uint32_t index = tables_cell(t, column, row);
    return index ? tables_blob_at(t, index) : FAILED_SPAN;
}

static uint32_t
first_not_below(const tables *t, column_id column, uint32_t value)
{
    uint32_t low = 1, high = t->table[column >> 4].count + 1;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (tables_cell(t, column, middle) < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t
tables_find(const tables *t, column_id column, uint32_t value)
{
    uint32_t row = first_not_below(t, column, value);
    return value && tables_cell(t, column, row) == value ? row : 0;
}

uint32_t
tables_members(const tables *t, column_id column, uint32_t type, uint32_t *end)
{
    uint32_t limit = t->table[column == TYPE_DEF_FIELDS ? FIELD : METHOD_DEF].count + 1;
    uint32_t first = tables_cell(t, column, type), next = tables_cell(t, column, type + 1);
    /* With 65,535 members, the index past the last one does not fit its column, and is 0. */
    *end = next ? MIN(next, limit) : limit;
    return first ? first : limit;
}

uint32_t
tables_parameters(const tables *t, table_id owner, uint32_t row, uint32_t *count)
{
    uint32_t coded = row << 1 | (owner == METHOD_DEF);
    uint32_t first = first_not_below(t, GENERIC_PARAM_OWNER, coded);
    uint32_t end = first_not_below(t, GENERIC_PARAM_OWNER, coded + 1);
    *count = end > first ? end - first : 0;
    return first;
}
