#include "lib/model/strings.h"

#include <string.h>

void
strings_init(string_table *table, budget *b)
{
    *table = (string_table){.budget = b, .seed = intmap_pair(g_random_int(), g_random_int())};
}

void
strings_clear(string_table *table)
{
    string_pool_clear(table->budget, &table->bytes);
    intmap_clear(table->budget, &table->places);
    vector_clear(table->budget, &table->entries);
}

const char *
strings_part(string_table *table, const char *start, const char *end)
{
    return string_pool_add(table->budget, &table->bytes, start, (size_t)(end - start));
}

static uint64_t
hash_name(uint64_t hash, const char *name)
{
    for (; *name; name++)
        hash = (hash ^ hash >> 32 ^ (uint8_t)*name) * 0x9e3779b97f4a7c15U;
    return hash;
}

/* Or else NULL, and the key to add it under: the first free one from its hash on. */
static const string_entry *
find_entry(const string_table *table, const char *name, uint64_t *key)
{
    uint32_t place;
    for (*key = hash_name(table->seed, name); (place = intmap_get(&table->places, *key)); ++*key)
        if (strcmp(table->entries.items[place - 1].name, name) == 0)
            return &table->entries.items[place - 1];
    return NULL;
}

uint32_t
strings_find(const string_table *table, const char *name)
{
    uint64_t key;
    const string_entry *known = find_entry(table, name, &key);
    return known ? known->id : 0;
}

const char *
strings_intern(string_table *table, const char *name, uint32_t *id)
{
    g_autofree char *repaired =
        g_utf8_validate(name, -1, NULL) ? NULL : g_utf8_make_valid(name, -1);
    const char *valid = repaired ? repaired : name;
    uint64_t key;
    const string_entry *known = find_entry(table, valid, &key);
    if (known) {
        if (id)
            *id = known->id;
        return known->name;
    }
    const char *copy = strings_part(table, valid, valid + strlen(valid));
    if (vector_push(table->budget, &table->entries, (string_entry){copy, id ? *id : 0}))
        intmap_put(table->budget, &table->places, key, (uint32_t)table->entries.count);
    return copy;
}
