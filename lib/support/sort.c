/* A stable sort in a fixed amount of memory, so that it needs no budget and cannot fail. GLib's
 * takes a second array as large as the first, and so gets only short runs, which are then merged
 * in place. */
#include "lib/support/vector.h"

#include <glib.h>
#include <string.h>

enum { SCRATCH_BYTES = 256 << 10 };

typedef struct {
    size_t size; /* of an item */
    size_t run;  /* the items that fit in the scratch */
    int (*compare)(const void *, const void *, void *);
    void *user;
    char *scratch;
} sorter;

/* Exchanges the two parts, neither of which is empty. */
static void
rotate(const sorter *s, char *first, char *middle, const char *end)
{
    for (char *next = middle; first != next;) {
        size_t bytes = MIN((size_t)MIN(middle - first, end - next), s->run * s->size);
        memcpy(s->scratch, first, bytes);
        memcpy(first, next, bytes);
        memcpy(next, s->scratch, bytes);
        first += bytes;
        next += bytes;
        if (next == end)
            next = middle;
        else if (first == middle)
            middle = next;
    }
}

static void
merge_through_scratch(const sorter *s, char *to, const char *right, const char *end)
{
    const char *left = memcpy(s->scratch, to, (size_t)(right - to));
    for (; to < right; to += s->size) {
        const char **from = right < end && s->compare(left, right, s->user) > 0 ? &right : &left;
        memcpy(to, *from, s->size);
        *from += s->size;
    }
}

/* Each level halves the left run, so the recursion is shallow. */
static void
merge(const sorter *s, char *first, size_t left, size_t right) /* NOLINT(misc-no-recursion) */
{
    char *middle = first + left * s->size;
    if (!right || s->compare(middle - s->size, middle, s->user) <= 0)
        return;
    if (left <= s->run) {
        merge_through_scratch(s, first, middle, middle + right * s->size);
        return;
    }
    size_t half = left / 2, below = 0;
    char *pivot = first + half * s->size;
    for (size_t above = right; below < above;) {
        size_t probe = below + (above - below) / 2;
        if (s->compare(pivot, middle + probe * s->size, s->user) > 0)
            below = probe + 1;
        else
            above = probe;
    }
    if (below)
        rotate(s, pivot, middle, middle + below * s->size);
    merge(s, first, half, below);
    merge(s, pivot + below * s->size, left - half, right - below);
}

void
vector_sort_items(void *items, size_t count, size_t size,
                  int (*compare)(const void *, const void *, void *), void *user)
{
    sorter s = {size, MAX(SCRATCH_BYTES / size, 1), compare, user, NULL};
    char *bytes = items;
    /* Newer GLibs deprecate this for g_sort_array(), which older ones lack. */
    G_GNUC_BEGIN_IGNORE_DEPRECATIONS
    for (size_t at = 0; at + 1 < count; at += s.run)
        g_qsort_with_data(bytes + at * size, (gint)MIN(s.run, count - at), size, compare, user);
    G_GNUC_END_IGNORE_DEPRECATIONS
    if (count <= s.run)
        return;
    s.scratch = g_malloc(s.run * size);
    for (size_t width = s.run; width < count; width *= 2)
        for (size_t at = 0; at + width < count; at += 2 * width)
            merge(&s, bytes + at * size, width, MIN(width, count - at - width));
    g_free(s.scratch);
}
