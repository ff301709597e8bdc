#include "lib/metadata/pdb.h"

#define ZLIB_CONST
#include <zlib.h>

enum { MAX_PATH_LENGTH = 4096, HIDDEN_LINE = 0xfeefee };

struct pdb {
    uint8_t *bytes;
    tables tables;
    intmap move_next; /* from an async method or iterator to the method that has its code */
    char **documents; /* by row, as they are asked for */
};

void
pdb_free(budget *b, pdb *p)
{
    if (!p)
        return;
    for (uint32_t row = 0; p->documents && row <= p->tables.table[DOCUMENT].count; row++)
        budget_free(b, p->documents[row]);
    budget_free(b, p->documents);
    intmap_clear(b, &p->move_next);
    budget_free(b, p->bytes);
    budget_free(b, p);
}

/* Takes the bytes over. NULL unless they are this assembly's PDB. */
static pdb *
open_pdb(metadata *m, const metadata_assembly *a, uint8_t *bytes, size_t size)
{
    pdb *p = bytes ? budget_alloc(m->budget, 1, sizeof *p) : NULL;
    if (!p) {
        budget_free(m->budget, bytes);
        return NULL;
    }
    p->bytes = bytes;
    const tables *t = &p->tables;
    if (tables_read(&p->tables, (span){bytes, size, false}) &&
        span_starts_with(t->pdb, a->pe.pdb_id, PDB_ID_SIZE) &&
        t->table[METHOD_DEBUG].count == a->tables.table[METHOD_DEF].count)
        p->documents = budget_alloc(m->budget, t->table[DOCUMENT].count + 1, sizeof(char *));
    bool is_usable = p->documents;
    for (uint32_t row = 1; is_usable && row <= t->table[STATE_MACHINE].count; row++)
        is_usable = intmap_put(m->budget, &p->move_next, tables_cell(t, STATE_MACHINE_KICKOFF, row),
                               tables_cell(t, STATE_MACHINE_MOVE_NEXT, row));
    if (!is_usable) {
        pdb_free(m->budget, p);
        return NULL;
    }
    m->steps_left += 4 * (uint64_t)size;
    return p;
}

static pdb *
open_embedded(metadata *m, const metadata_assembly *a)
{
    enum { BEST_RATIO = 1032 }; /* of Deflate */
    span packed = a->pe.embedded_pdb;
    uint32_t size = span_number(&packed, 4);
    uint8_t *bytes = size / BEST_RATIO <= packed.left ? assemblies_allocate_file(m, size) : NULL;
    z_stream stream = {
        .next_in = packed.at, .avail_in = (uInt)packed.left, .next_out = bytes, .avail_out = size};
    bool is_whole = false;
    if (bytes && inflateInit2(&stream, -MAX_WBITS) == Z_OK) {
        is_whole = inflate(&stream, Z_FINISH) == Z_STREAM_END && !stream.avail_out;
        inflateEnd(&stream);
    }
    return open_pdb(m, a, bytes, is_whole ? size : 0);
}

static pdb *
find_pdb(metadata *m, const metadata_assembly *a)
{
    pdb *p = open_embedded(m, a);
    const char *dot = strrchr(a->path, '.');
    size_t stem = dot && !strchr(dot, '/') ? (size_t)(dot - a->path) : strlen(a->path);
    g_autofree char *beside = g_strdup_printf("%.*s.pdb", (int)stem, a->path);
    g_autoptr(GPtrArray) paths = assemblies_candidates(m, beside);
    for (guint i = 0; i < paths->len && !p; i++) {
        size_t size = 0;
        uint8_t *bytes = assemblies_read_file(m, paths->pdata[i], &size);
        p = open_pdb(m, a, bytes, size);
    }
    return p;
}

/* A name is stored as a separator, and the blobs of the parts between. */
static const char *
document_name(metadata *m, pdb *p, uint32_t row)
{
    if (!row || row > p->tables.table[DOCUMENT].count)
        return NULL;
    if (p->documents[row])
        return p->documents[row];
    span s = tables_blob(&p->tables, DOCUMENT_NAME, row);
    char separator = (char)span_number(&s, 1);
    g_autoptr(GString) name = g_string_new(NULL);
    while (s.left) {
        span part = tables_blob_at(&p->tables, span_compressed(&s));
        if (part.failed || name->len + part.left > MAX_PATH_LENGTH || !take_step(m))
            return NULL;
        g_string_append_len(name, (const char *)part.at, (gssize)part.left);
        if (separator && s.left)
            g_string_append_c(name, separator);
    }
    if (s.failed || !name->len || !g_utf8_validate_len(name->str, name->len, NULL))
        return NULL;
    p->documents[row] = budget_alloc(m->budget, name->len + 1, 1);
    return p->documents[row] ? memcpy(p->documents[row], name->str, name->len) : NULL;
}

/* The lowest line in the document of the first visible sequence point, or 0. The first point
 * itself can be lower down: a loop's body is compiled before its condition. */
static uint32_t
first_line(metadata *m, const tables *t, uint32_t method, uint32_t *first_document)
{
    span s = tables_blob(t, METHOD_DEBUG_POINTS, method);
    span_compressed(&s); /* the signature of the locals */
    uint32_t document = tables_cell(t, METHOD_DEBUG_DOCUMENT, method), lowest = 0;
    if (!document)
        document = span_compressed(&s);
    int64_t line = 0;
    for (bool is_first = true; s.left; is_first = false) {
        if (!take_step(m))
            return 0;
        if (!span_compressed(&s) && !is_first) { /* no step in the code */
            document = span_compressed(&s);
            continue;
        }
        uint32_t lines = span_compressed(&s), columns = span_compressed(&s);
        if (!lines && !columns)
            continue; /* hidden */
        line += lowest ? (int64_t)span_signed(&s) : (int64_t)span_compressed(&s);
        span_compressed(&s); /* the column */
        if (line <= 0 || line > INT32_MAX || line == HIDDEN_LINE)
            return 0;
        if (!lowest || (document == *first_document && line < lowest)) {
            *first_document = document;
            lowest = (uint32_t)line;
        }
    }
    return s.failed ? 0 : lowest;
}

void
pdb_locate(metadata *m, metadata_method *method)
{
    metadata_assembly *a = method->assembly;
    if (!a->pdb_was_sought && a->pe.has_pdb_id)
        a->pdb = find_pdb(m, a);
    a->pdb_was_sought = true;
    if (!a->pdb)
        return;
    uint32_t move_next = intmap_get(&a->pdb->move_next, method->number), document = 0;
    uint32_t line =
        first_line(m, &a->pdb->tables, move_next ? move_next : method->number, &document);
    method->file = line ? document_name(m, a->pdb, document) : NULL;
    method->line = method->file ? line : 0;
}
