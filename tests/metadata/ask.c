/* ask ABI BUDGET [FOLDER...]: puts the questions on standard input to lib/metadata, and answers
 * each on one line. Words are parted by tabs. Assemblies count from 0; "-" is none or unknown.
 *
 *   add PATH GUID                                  the status
 *   object|static ASSEMBLY CLASS SIZE [OFFSET...]  whether the size agrees, and each field's name
 *   slot ASSEMBLY CLASS SIZE [OFFSET...]           the same for an object in a heap shot
 *   find ASSEMBLY METHOD                           number, has a body, file, line
 *   list ASSEMBLY NUMBER                           name, and the same
 *   count ASSEMBLY                                 the number of methods */
#include "lib/metadata/metadata.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t
number(const char *word)
{
    return g_ascii_strtoull(word, NULL, 10);
}

static void
print_layout(const metadata_layout *layout, char **words)
{
    __auto_type agrees = g_str_equal(*words, "slot") ? metadata_slot_agrees : metadata_size_agrees;
    words += 3;
    printf("%s", !layout ? "-" : agrees(layout, number(*words)) ? "yes" : "no");
    while (layout && *++words) {
        g_autofree char *name = metadata_field_name(layout, number(*words));
        printf("\t%s", name ? name : "-");
    }
}

static void
print_method(const metadata_method *method)
{
    printf("%u\t%d\t%s\t%u", method->number, method->has_body, method->file ? method->file : "-",
           method->line);
}

static void
answer(metadata *m, GPtrArray *assemblies, char **words)
{
    static const char *const statuses[] = {"found", "other build", "unreadable", "missing"};
    metadata_assembly *a = NULL;
    metadata_method method;
    if (g_str_equal(words[0], "add")) {
        const char *guid = g_str_equal(words[2], "-") ? NULL : words[2];
        printf("%s", statuses[metadata_add(m, words[1], guid, &a)]);
        g_ptr_array_add(assemblies, a);
        return;
    }
    if (!g_str_equal(words[1], "-"))
        a = g_ptr_array_index(assemblies, number(words[1]));
    if (g_str_equal(words[0], "object") || g_str_equal(words[0], "slot")) {
        print_layout(metadata_object_layout(m, a, words[2]), words);
    } else if (g_str_equal(words[0], "static")) {
        print_layout(metadata_static_layout(m, a, words[2]), words);
    } else if (g_str_equal(words[0], "find")) {
        metadata_find_method(m, a, words[2], &method);
        print_method(&method);
    } else if (a && g_str_equal(words[0], "count")) {
        printf("%u", metadata_method_count(a));
    } else if (a) {
        g_autofree char *name = metadata_list_method(m, a, (uint32_t)number(words[2]), &method);
        printf("%s\t", name ? name : "-");
        print_method(&method);
    }
}

int
main(int argc, char **argv)
{
    g_assert_cmpint(argc, >=, 3);
    budget b = {.limit = (size_t)number(argv[2])};
    metadata *m = metadata_new(&b, (metadata_abi)number(argv[1]), (const char *const *)argv + 3);
    g_assert_nonnull(m);
    g_autoptr(GPtrArray) assemblies = g_ptr_array_new();
    static char line[1 << 20];
    while (fgets(line, sizeof line, stdin)) {
        line[strcspn(line, "\n")] = 0;
        g_auto(GStrv) words = g_strsplit(line, "\t", -1);
        answer(m, assemblies, words);
        putchar('\n');
    }
    metadata_free(m);
    g_assert_cmpuint(b.used, ==, 0);
    return 0;
}
