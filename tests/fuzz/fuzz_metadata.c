/* Reads the input as an assembly, and what follows "PDB!" as the PDB beside it. Then
 * asks about every method, and about the class of each. */
#include "lib/metadata/metadata.h"

#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static char *folder, *assembly_path, *pdb_path;

static void
remove_files(void)
{
    g_unlink(assembly_path);
    g_unlink(pdb_path);
    g_rmdir(folder);
}

static void
write_file(const char *path, const uint8_t *data, size_t size)
{
    g_unlink(path);
    g_assert_true(g_file_set_contents_full(path, (const char *)data, (gssize)size,
                                           G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

static void
check_layout(const metadata_layout *layout)
{
    for (uint64_t offset = 0; layout && offset < 96; offset += 8) {
        g_autofree char *name = metadata_field_name(layout, offset);
        g_assert_true(!name || (*name && g_utf8_validate(name, -1, NULL)));
        metadata_slot_agrees(layout, offset);
    }
}

static void
ask_about_class(metadata *m, metadata_assembly *a, const char *method_name)
{
    g_autofree char *name = g_strndup(method_name, strcspn(method_name, "`:"));
    static const char *const endings[] = {"", "[]", "<System.Int64>", "<Shapes.Mixture>[,]"};
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        g_autofree char *whole = g_strconcat(name, endings[i], NULL);
        check_layout(metadata_object_layout(m, a, whole));
        check_layout(metadata_static_layout(m, a, whole));
    }
    check_layout(metadata_object_layout(m, a, method_name));
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!folder) {
        folder = g_dir_make_tmp("mprof-fuzz-XXXXXX", NULL);
        assembly_path = g_build_filename(folder, "a.dll", NULL);
        pdb_path = g_build_filename(folder, "a.pdb", NULL);
        atexit(remove_files);
    }
    const uint8_t *mark = size ? memmem(data, size, "PDB!", 4) : NULL;
    size_t before = mark ? (size_t)(mark - data) : size, after = mark ? before + 4 : size;
    write_file(assembly_path, data, before);
    write_file(pdb_path, data + after, size - after);

    budget b = {.limit = size % 16 == 1 ? 4 * size + 1024 : 64 << 20};
    metadata *m = metadata_new(&b, (metadata_abi)(size % 3), NULL);
    metadata_assembly *a;
    metadata_add(m, assembly_path, NULL, &a);
    for (uint32_t number = 1; a && number <= metadata_method_count(a); number++) {
        metadata_method listed, found;
        g_autofree char *name = metadata_list_method(m, a, number, &listed);
        g_assert_true(listed.file ? listed.line && g_utf8_validate(listed.file, -1, NULL)
                                  : !listed.line);
        if (name) {
            g_assert_true(g_utf8_validate(name, -1, NULL));
            metadata_find_method(m, NULL, name, &found);
            ask_about_class(m, a, name);
        }
    }
    metadata_free(m);
    g_assert_cmpuint(b.used, ==, 0);
    return 0;
}
