#include "tests/model/corrupt.h"
#include "tests/support/log_writer.h"

#include <string.h>

GArray *
find_buffers(GBytes *log)
{
    size_t size;
    const guint8 *data = g_bytes_get_data(log, &size);
    GArray *offsets = g_array_new(FALSE, FALSE, sizeof(size_t));
    size_t offset = 0;
    while (offset + 4 <= size && memcmp(data + offset, LOG_BUFFER_MAGIC, 4) != 0)
        offset++;
    while (offset < size) {
        guint32 length;
        memcpy(&length, data + offset + 4, sizeof length);
        g_array_append_val(offsets, offset);
        offset += LOG_BUFFER_HEADER_SIZE + GUINT32_FROM_LE(length);
    }
    return g_array_append_val(offsets, size);
}

GBytes *
replace_bytes(GBytes *log, size_t start, size_t end, const void *bytes, size_t size)
{
    const guint8 *data = g_bytes_get_data(log, NULL);
    GByteArray *copy = g_byte_array_new();
    g_byte_array_append(copy, data, (guint)start);
    g_byte_array_append(copy, bytes, (guint)size);
    g_byte_array_append(copy, data + end, (guint)(g_bytes_get_size(log) - end));
    return g_byte_array_free_to_bytes(copy);
}

static size_t
below(GRand *random, size_t limit)
{
    return g_rand_int(random) % limit;
}

/* Headers and the ends of buffers are few bytes but many cases, so they get half of the hits. */
static size_t
choose_place(GRand *random, GBytes *log)
{
    g_autoptr(GArray) buffers = find_buffers(log);
    size_t first = g_array_index(buffers, size_t, 0), size = g_bytes_get_size(log);
    if (g_rand_boolean(random))
        return first + below(random, size - first);
    size_t header = g_array_index(buffers, size_t, below(random, buffers->len - 1));
    size_t place = header - 8 + below(random, LOG_BUFFER_HEADER_SIZE + 16);
    return CLAMP(place, first, size - 1);
}

/* Among equal bytes, no reader can tell which were the ones lost or added. */
static void
widen_over_equal_bytes(corruption *done, GBytes *log, GBytes *damaged)
{
    size_t size, new_size;
    const guint8 *before = g_bytes_get_data(log, &size);
    const guint8 *after = g_bytes_get_data(damaged, &new_size);
    size_t shorter = MIN(size, new_size), head = 0, tail = 0;
    while (head < shorter && before[head] == after[head])
        head++;
    while (tail < shorter && before[size - 1 - tail] == after[new_size - 1 - tail])
        tail++;
    done->start = MIN(done->start, shorter - tail);
    done->end = MAX(done->end, head + size - shorter);
}

GBytes *
corrupt(GBytes *log, guint32 seed, corruption *done)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    corruption_kind kind = seed % (BYTES_ZEROED + 1);
    size_t start = choose_place(random, log), rest = g_bytes_get_size(log) - start;
    size_t length = 1 + below(random, (size_t)1 << below(random, 13));
    length = MIN(length, rest);

    size_t removed = kind == BYTES_CUT ? rest : kind == BYTES_ADDED ? 0 : length;
    size_t added = kind == BYTES_CUT || kind == BYTES_LOST ? 0 : length;
    guint8 *bytes = g_malloc0(length);
    for (size_t i = 0; kind != BYTES_ZEROED && i < added; i++)
        bytes[i] = (guint8)g_rand_int(random);
    if (done)
        *done = (corruption){kind, start, start + removed};
    GBytes *damaged = replace_bytes(log, start, start + removed, bytes, added);
    g_free(bytes);
    if (done && (kind == BYTES_LOST || kind == BYTES_ADDED))
        widen_over_equal_bytes(done, log, damaged);
    return damaged;
}
