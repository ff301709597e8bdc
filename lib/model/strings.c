#include "lib/model/strings.h"

enum { ENTRY_COST = 48 }; /* in the hash table */

void
strings_init(string_table *table, budget *b)
{
    *table = (string_table){b, g_string_chunk_new(4096), g_hash_table_new(g_str_hash, g_str_equal)};
}

void
strings_clear(string_table *table)
{
    g_string_chunk_free(table->bytes);
    g_hash_table_destroy(table->ids);
}

const char *
strings_part(string_table *table, const char *start, const char *end)
{
    if (start == end || !budget_charge(table->budget, (size_t)(end - start) + 1))
        return "";
    return g_string_chunk_insert_len(table->bytes, start, end - start);
}

const char *
strings_intern(string_table *table, const char *name, uint32_t *id)
{
    g_autofree char *repaired =
        g_utf8_validate(name, -1, NULL) ? NULL : g_utf8_make_valid(name, -1);
    const char *valid = repaired ? repaired : name;
    void *kept, *known_id;
    if (g_hash_table_lookup_extended(table->ids, valid, &kept, &known_id)) {
        if (id)
            *id = GPOINTER_TO_UINT(known_id);
        return kept;
    }
    const char *copy = strings_part(table, valid, valid + strlen(valid));
    if (budget_charge(table->budget, ENTRY_COST))
        g_hash_table_insert(table->ids, (char *)copy, GUINT_TO_POINTER(id ? *id : 0));
    return copy;
}
