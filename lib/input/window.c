#include "lib/input/window.h"

#include <glib.h>
#include <string.h>

enum { BLOCK = 1 << 17, SMALL_BLOCK = 1 << 13 };

static bool
make_room(window *w)
{
    if (w->bytes.capacity - w->bytes.count >= BLOCK)
        return true;
    /* Moving only when half is spent keeps a long look-ahead from being moved over and over. */
    if (w->front && w->front >= w->bytes.count / 2) {
        w->bytes.count -= w->front;
        memmove(w->bytes.items, window_front(w), w->bytes.count);
        w->front = 0;
    }
    return vector_reserve(w->budget, &w->bytes, w->bytes.count + BLOCK) ||
           fail_past_max_memory(w->failure, "reading", w->budget->limit);
}

static void
read_block(window *w, size_t size)
{
    size_t count = 0;
    if (*w->source->cancelled)
        fail(w->failure, MPROF_ERROR_CANCELLED, "cancelled");
    else if (make_room(w))
        count = w->gunzip
                    ? gunzip_read(w->gunzip, w->bytes.items + w->bytes.count, size, w->failure)
                    : source_read(w->source, w->bytes.items + w->bytes.count, size, w->failure);
    w->bytes.count += count;
    w->ended = count == 0;
}

size_t
window_fill(window *w, size_t wanted)
{
    /* What is not read ahead can bypass the window. */
    size_t block = window_is_plain_file(w) ? CLAMP(wanted, SMALL_BLOCK, BLOCK) : BLOCK;
    while (w->bytes.count - w->front < wanted && !w->ended)
        read_block(w, block);
    return w->bytes.count - w->front;
}

/* A long look-ahead comes of damage, and would be copied again for each false header. */
bool
window_can_be_bypassed(const window *w, size_t count)
{
    size_t held = w->bytes.count - w->front;
    return window_is_plain_file(w) && !w->ended && !*w->source->cancelled && held <= BLOCK &&
           count >= held + SMALL_BLOCK && count <= w->source->size - w->offset;
}

bool
window_read_past(window *w, uint8_t *bytes, size_t count)
{
    size_t held = w->bytes.count - w->front;
    memcpy(bytes, window_front(w), held);
    w->ended = !source_read_at(w->source, bytes + held, count - held, w->offset + held, w->failure);
    return !w->ended;
}

void
window_skip_past(window *w, const uint8_t *bytes, size_t skipped, size_t count)
{
    w->source->position = w->offset + count;
    w->offset += skipped;
    w->front = 0;
    w->bytes.count = count - skipped;
    memcpy(w->bytes.items, bytes + skipped, w->bytes.count);
}

static bool
starts_with_gzip(window *w)
{
    while (w->bytes.count < 2 && !w->ended)
        read_block(w, 2 - w->bytes.count);
    return w->bytes.count == 2 && memcmp(w->bytes.items, "\x1f\x8b", 2) == 0;
}

static void
begin_inflating(window *w, source *s, damage_record *damage)
{
    w->gunzip = gunzip_new(s, damage, w->bytes.items, w->bytes.count);
    w->bytes.count = 0;
    if (!w->gunzip)
        w->ended = !fail_past_max_memory(w->failure, "inflating", w->budget->limit);
}

static ptrdiff_t
read_outer_layer(void *user, void *buffer, size_t size)
{
    window *w = user;
    if (*w->source->cancelled)
        fail(w->failure, MPROF_ERROR_CANCELLED, "cancelled");
    return (ptrdiff_t)gunzip_read(w->outer_gunzip, buffer, size, w->failure);
}

void
window_open(window *w, source *s, budget *b, damage_record *damage, mprof_error *failure)
{
    *w = (window){.source = s, .budget = b, .failure = failure};
    if (!starts_with_gzip(w))
        return;
    begin_inflating(w, s, damage);
    /* Mono's "zip" option adds no ".gz" to the name, so people compress such a log again. */
    if (!starts_with_gzip(w))
        return;
    w->outer_gunzip = w->gunzip;
    source_open_callback(&w->unwrapped, read_outer_layer, w);
    begin_inflating(w, &w->unwrapped, damage);
}

void
window_close(window *w)
{
    gunzip_free(w->gunzip);
    gunzip_free(w->outer_gunzip);
    w->gunzip = w->outer_gunzip = NULL;
    vector_clear(w->budget, &w->bytes);
    w->front = 0;
    w->ended = true;
}
