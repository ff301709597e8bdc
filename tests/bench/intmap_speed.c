/* Look-ups in our integer map and in GHashTable, with the keys of a trie of call paths. */
#include "lib/support/intmap.h"

#include <glib.h>

enum { KEYS = 100000, LOOKUPS = 20000000 };

static uint64_t
key_at(uint32_t i)
{
    i = i * 2654435761U % KEYS;
    return intmap_pair(i / 3, i % 5000 * 3 + i % 3);
}

/* g_int64_hash() ignores the upper half before GLib 2.76. */
static guint
hash_pair(const void *key)
{
    return (guint)(*(const uint64_t *)key * 0x9e3779b97f4a7c15U >> 32);
}

int
main(void)
{
    intmap ours = {0};
    g_autoptr(GHashTable) theirs = g_hash_table_new_full(hash_pair, g_int64_equal, g_free, NULL);
    for (uint32_t i = 0; i < KEYS; i++) {
        uint64_t key = key_at(i);
        intmap_put(NULL, &ours, key, i + 1);
        g_hash_table_insert(theirs, g_memdup2(&key, sizeof key), GUINT_TO_POINTER(i + 1));
    }
    uint64_t difference = 0;
    gint64 start = g_get_monotonic_time();
    for (uint32_t i = 0; i < LOOKUPS; i++)
        difference += intmap_get(&ours, key_at(i));
    gint64 middle = g_get_monotonic_time();
    for (uint32_t i = 0; i < LOOKUPS; i++)
        difference -= GPOINTER_TO_UINT(g_hash_table_lookup(theirs, &(uint64_t){key_at(i)}));
    gint64 end = g_get_monotonic_time();
    g_print("\nA look-up takes %.1f ns in intmap and %.1f ns in GHashTable.\n",
            (double)(middle - start) * 1000 / LOOKUPS, (double)(end - middle) * 1000 / LOOKUPS);
    intmap_clear(NULL, &ours);
    return difference != 0;
}
