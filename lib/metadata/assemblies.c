#include "lib/metadata/assemblies.h"

#include "lib/metadata/pdb.h"
#include "lib/metadata/type_names.h"
#include "lib/metadata/types.h"
#include "lib/support/names.h"
#include "lib/support/os.h"

metadata *
metadata_new(budget *b, metadata_abi abi, const char *const *folders)
{
    metadata *m = budget_alloc(b, 1, sizeof *m);
    if (m) {
        m->budget = b;
        m->pointer_size = abi == METADATA_64_BIT ? 8 : 4;
        m->long_alignment = abi == METADATA_32_BIT_ALIGN_4 ? 4 : 8;
        m->folders = g_strdupv((char **)folders);
    }
    return m;
}

static void
free_assembly(budget *b, metadata_assembly *a)
{
    pdb_free(b, a->pdb);
    intmap_clear(b, &a->by_full_name);
    intmap_clear(b, &a->by_class_name);
    intmap_clear(b, &a->forwarded);
    intmap_clear(b, &a->by_method_name);
    budget_free(b, a->methods);
    budget_free(b, a->bytes);
    g_free(a->path);
    budget_free(b, a);
}

void
metadata_free(metadata *m)
{
    if (!m)
        return;
    types_clear(m);
    for (size_t i = 0; i < m->assemblies.count; i++)
        free_assembly(m->budget, m->assemblies.items[i]);
    vector_clear(m->budget, &m->assemblies);
    intmap_clear(m->budget, &m->by_name);
    intmap_clear(m->budget, &m->by_guid);
    g_strfreev(m->folders);
    budget_free(m->budget, m);
}

uint8_t *
assemblies_allocate_file(metadata *m, uint64_t size)
{
    if (!size || size > METADATA_MAX_FILE_SIZE ||
        m->bytes_read + size > UINT64_C(16) * METADATA_MAX_FILE_SIZE)
        return NULL;
    m->bytes_read += size;
    return budget_alloc(m->budget, (size_t)size, 1);
}

uint8_t *
assemblies_read_file(metadata *m, const char *path, size_t *size)
{
    int fd = os_open_regular_file(path);
    if (fd < 0)
        return NULL;
    uint64_t length = os_fstat(fd).size;
    uint8_t *bytes = assemblies_allocate_file(m, length);
    *size = (size_t)length;
    if (bytes && os_read_at(fd, bytes, *size, 0) != (ptrdiff_t)length) {
        budget_free(m->budget, bytes);
        bytes = NULL;
    }
    os_close(fd);
    return bytes;
}

GPtrArray *
assemblies_candidates(const metadata *m, const char *path)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    /* Windows would send the user's credentials to any server that a log names. */
    if (os_is_local_path(path))
        g_ptr_array_add(paths, g_strdup(path));
    for (char **folder = m->folders; folder && *folder; folder++)
        g_ptr_array_add(paths, g_build_filename(*folder, name_of_file(path), NULL));
    return paths;
}

/* Assemblies' names and GUIDs are compared without case. */
static uint64_t
caseless_key(const char *text, size_t length)
{
    g_autofree char *lower = g_ascii_strdown(text, (gssize)length);
    return name_key(0, slice_of(lower));
}

static uint64_t
guid_key(const tables *t)
{
    span s = span_part(t->guids, (uint64_t)(tables_cell(t, MODULE_GUID, 1) - 1) * 16, 16);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%08X-%04X-%04X", span_number_at(s, 0, 4), span_number_at(s, 4, 2),
                    span_number_at(s, 6, 2));
    for (unsigned i = 8; i < 16; i++)
        g_string_append_printf(text, i == 8 || i == 10 ? "-%02X" : "%02X", span_number_at(s, i, 1));
    return caseless_key(text->str, text->len);
}

static bool
put_name(metadata *m, intmap *map, uint64_t key, uint32_t value)
{
    return intmap_put(m->budget, map, key, intmap_get(map, key) ? AMBIGUOUS : value);
}

static bool
index_types(metadata *m, metadata_assembly *a)
{
    const tables *t = &a->tables;
    g_autoptr(GString) name = g_string_new(NULL);
    for (uint32_t row = 1; row <= t->table[TYPE_DEF].count; row++) {
        uint32_t arity;
        tables_parameters(t, TYPE_DEF, row, &arity);
        if (append_type_name(g_string_truncate(name, 0), t, row << 2, NULL) &&
            !(put_name(m, &a->by_full_name, name_key(0, slice_of(name->str)), row) &&
              put_name(m, &a->by_class_name, class_name_key(arity, slice_of(name->str)), row)))
            return false;
    }
    for (uint32_t row = 1; row <= t->table[EXPORTED_TYPE].count; row++) {
        uint32_t target = tables_cell(t, EXPORTED_TYPE_IMPLEMENTATION, row);
        const char *space = tables_string(t, EXPORTED_TYPE_NAMESPACE, row);
        g_string_printf(name, "%s%s%s", space, *space ? "." : "",
                        tables_string(t, EXPORTED_TYPE_NAME, row));
        bool is_to_assembly = (target & 3) == 1;
        if (is_to_assembly &&
            !put_name(m, &a->forwarded, name_key(0, slice_of(name->str)), target >> 2))
            return false;
    }
    return true;
}

static bool
enter_assembly(metadata *m, metadata_assembly *a)
{
    const char *name = tables_string(&a->tables, ASSEMBLY_NAME, 1);
    a->number = (uint32_t)m->assemblies.count + 1;
    if (!index_types(m, a) || !vector_push(m->budget, &m->assemblies, a))
        return false;
    if (!put_name(m, &m->by_name, caseless_key(name, strlen(name)), a->number) ||
        !intmap_put(m->budget, &m->by_guid, guid_key(&a->tables), a->number))
        m->lost_a_name = true;
    return true;
}

static metadata_status
load(metadata *m, const char *path, const char *guid)
{
    if (os_stat(path).kind == OS_MISSING)
        return METADATA_MISSING;
    metadata_assembly *a = budget_alloc(m->budget, 1, sizeof *a);
    if (!a)
        return METADATA_UNREADABLE;
    size_t size = 0;
    a->path = g_strdup(path);
    a->bytes = assemblies_read_file(m, path, &size);
    metadata_status status = METADATA_UNREADABLE;
    if (a->bytes && pe_read(&a->pe, (span){a->bytes, size, false}) &&
        tables_read(&a->tables, a->pe.metadata)) {
        if (guid && guid_key(&a->tables) != caseless_key(guid, strlen(guid)))
            status = METADATA_OTHER_BUILD;
        else if (enter_assembly(m, a))
            status = METADATA_FOUND;
    }
    if (status == METADATA_FOUND)
        m->steps_left += 4 * (uint64_t)size;
    else
        free_assembly(m->budget, a);
    return status;
}

metadata_status
metadata_add(metadata *m, const char *path, const char *guid, metadata_assembly **assembly)
{
    uint32_t known = guid ? intmap_get(&m->by_guid, caseless_key(guid, strlen(guid))) : 0;
    metadata_status best = known ? METADATA_FOUND : METADATA_MISSING;
    g_autoptr(GPtrArray) paths = assemblies_candidates(m, path);
    for (guint i = 0; i < paths->len && best != METADATA_FOUND; i++) {
        metadata_status status = load(m, paths->pdata[i], guid);
        best = MIN(best, status);
    }
    if (best == METADATA_FOUND) {
        *assembly = m->assemblies.items[(known ? known : m->assemblies.count) - 1];
        return best;
    }
    /* A reference to its name must not end in another build that was found. */
    const char *name = name_of_file(path), *dot = strrchr(name, '.');
    uint64_t key = caseless_key(name, dot ? (size_t)(dot - name) : strlen(name));
    if (!intmap_put(m->budget, &m->by_name, key, AMBIGUOUS))
        m->lost_a_name = true;
    m->is_incomplete = true;
    *assembly = NULL;
    return best;
}

static metadata_assembly *
referenced_assembly(const metadata *m, const metadata_assembly *from, uint32_t row)
{
    const char *name = tables_string(&from->tables, ASSEMBLY_REF_NAME, row);
    uint32_t number = intmap_get(&m->by_name, caseless_key(name, strlen(name)));
    bool is_certain = *name && number && number != AMBIGUOUS && !m->lost_a_name;
    return is_certain ? m->assemblies.items[number - 1] : NULL;
}

metadata_assembly *
assemblies_resolve(metadata *m, metadata_assembly *a, uint32_t index, uint32_t *row)
{
    *row = index >> 2;
    if ((index & 3) == TAG_TYPE_DEF)
        return *row && *row <= a->tables.table[TYPE_DEF].count ? a : NULL;

    g_autoptr(GString) name = g_string_new(NULL);
    uint32_t scope;
    if (!append_type_name(name, &a->tables, index, &scope) || (scope & 3) == SCOPE_MODULE_REF)
        return NULL;
    if ((scope & 3) == SCOPE_ASSEMBLY_REF)
        a = referenced_assembly(m, a, scope >> 2);
    uint64_t key = name_key(0, slice_of(name->str));
    uint64_t outermost = name_key(0, (slice){name->str, strcspn(name->str, "/")});
    for (int hops = 0; a && hops < MAX_DEPTH; hops++) {
        *row = intmap_get(&a->by_full_name, key);
        if (*row)
            return *row == AMBIGUOUS ? NULL : a;
        a = referenced_assembly(m, a, intmap_get(&a->forwarded, outermost));
    }
    return NULL;
}
