#include "lib/decode/framer.h"

#include "lib/decode/tuned.h"
#include "lib/input/limits.h"
#include "lib/support/units.h"

#define BUFFER_MAGIC "\x01LPM"

enum {
    MAGIC_SIZE = 4,
    MAGIC_AND_LENGTH = 8,
    BEGINNING = 1 << 20,
    SEARCH_BLOCK = 256,
    SMALL_BUFFER = 2048 /* one often follows a large one */
};

/* Also true where the input ends inside the magic, or just before it. */
static bool
starts_like_buffer(const uint8_t *at, size_t available)
{
    return memcmp(at, BUFFER_MAGIC, MIN(available, MAGIC_SIZE)) == 0;
}

static bool
is_header(const uint8_t *at, size_t available)
{
    return available >= MAGIC_AND_LENGTH && starts_like_buffer(at, available) &&
           load_u32(at + MAGIC_SIZE) <= LIMIT_BUFFER_LENGTH;
}

static size_t
buffer_size(const uint8_t *header)
{
    return BUFFER_HEADER_SIZE + (size_t)load_u32(header + MAGIC_SIZE);
}

/* A magic that starts in the block has its middle or its last two bytes at an even place. Every
 * byte of a log passes here, so this is written for the compiler to turn into vector code. */
TUNED_INLINE bool
block_may_have_magic(const uint8_t *block)
{
    uint16_t found = 0, middle, end;
    memcpy(&middle, &BUFFER_MAGIC[1], sizeof middle);
    memcpy(&end, &BUFFER_MAGIC[2], sizeof end);
    for (size_t i = 2; i <= SEARCH_BLOCK; i += 2) {
        uint16_t pair;
        memcpy(&pair, block + i, sizeof pair);
        found |= (uint16_t)(-(pair == middle) | -(pair == end));
    }
    return found;
}

TUNED_INLINE size_t
search_for_header(const uint8_t *front, size_t limit, size_t available)
{
    for (size_t block = 1; block < limit; block += SEARCH_BLOCK) {
        if (block + SEARCH_BLOCK + MAGIC_SIZE <= available && !block_may_have_magic(front + block))
            continue;
        for (size_t at = block; at < MIN(block + SEARCH_BLOCK, limit); at++)
            if (is_header(front + at, available - at))
                return at;
    }
    return limit;
}

WITH_X86_EXTENSIONS static size_t
search_with_avx2(const uint8_t *front, size_t limit, size_t available)
{
    return search_for_header(front, limit, available);
}

/* The first header that starts after the front and before the limit, or else the limit. */
static size_t
find_later_header(const uint8_t *front, size_t limit, size_t available)
{
    return uses_x86_extensions((decode_mode){0}) ? search_with_avx2(front, limit, available)
                                                 : search_for_header(front, limit, available);
}

/* Bytes lost from a buffer can make its length land on a later header by chance. Whole buffers
 * then fill its end, and this gives the first of them; else the size. */
static size_t
find_swallowed_buffer(const uint8_t *front, size_t size)
{
    size_t first = find_later_header(front, size, size), at = first;
    while (at < size && is_header(front + at, size - at))
        at += buffer_size(front + at);
    return at == size ? first : size;
}

uint64_t
framer_find_origin(window *w)
{
    size_t available = MIN(window_fill(w, BEGINNING), BEGINNING);
    int64_t origin = 0;
    bool found = false;
    for (size_t at = 0, size; at + BUFFER_HEADER_SIZE <= available; at += size) {
        const uint8_t *header = window_front(w) + at;
        size_t left = available - at;
        size = is_header(header, left) ? buffer_size(header) : 0;
        /* A header that damage has shifted has any time, so the next one must vouch for it. */
        if (!size || (size < left && !starts_like_buffer(header + size, left - size))) {
            size = find_later_header(header, left, left);
            continue;
        }
        int64_t time = (int64_t)load_u64(header + 8);
        if (size == BUFFER_HEADER_SIZE || time < -LONGEST_HALF_PERIOD)
            continue;
        int64_t high = MAX(time, origin), low = MIN(time, origin);
        if (!found || low >= 0 || high <= SHORTEST_HALF_PERIOD)
            origin = found ? low : time;
        else if (high < LONGEST_HALF_PERIOD &&
                 ABS(high + low) < MIN(high / 16, 2 * SHORTEST_HALF_PERIOD))
            origin = high; /* the clock wraps as the log begins */
        else
            break; /* it has wrapped, or will: a low reading may be a late one from here on */
        found = true;
    }
    return (uint64_t)origin;
}

static void
note_loss(framer *f, damage_kind kind)
{
    uint64_t offset = f->window->offset;
    if (kind == DAMAGE_CUT)
        damage_note(f->damage, kind, offset, 0,
                    "the log ends inside a buffer (was the process killed?)");
    else if (kind == DAMAGE_OVERSIZED_BUFFER)
        damage_note(f->damage, kind, offset, 0,
                    "a buffer claims %s bytes, past the limit on buffer length (%s)",
                    format_count(load_u32(window_front(f->window) + MAGIC_SIZE)).text,
                    format_count(LIMIT_BUFFER_LENGTH).text);
    else
        damage_note(f->damage, kind, offset, 0,
                    "bytes are missing, added or changed, so all up to the next whole buffer was "
                    "skipped");
    f->lost_to = kind;
    f->gaps++;
}

/* Losses that follow one another are one case. */
static void
lose(framer *f, damage_kind kind, size_t count)
{
    window *w = f->window;
    if (!f->lost)
        note_loss(f, kind);
    f->damage->entries[f->lost_to].bytes += count;
    f->lost += count;
    window_skip(w, count);
    if (window_is_plain_file(w))
        return;
    if (f->lost > w->budget->limit)
        fail_past_max_memory(w->failure, "the stretch of unreadable bytes", w->budget->limit);
    else if (f->lost > LIMIT_UNREADABLE_RUN)
        fail_past_limit(w->failure, "unreadable bytes in a row", LIMIT_UNREADABLE_RUN);
}

/* The front is no header. */
static void
lose_garbage(framer *f, size_t available)
{
    const uint8_t *front = window_front(f->window);
    damage_kind kind = DAMAGE_UNREADABLE;
    if (starts_like_buffer(front, available))
        kind = available < MAGIC_AND_LENGTH ? DAMAGE_CUT : DAMAGE_OVERSIZED_BUFFER;
    /* The last bytes may begin a header whose rest has yet to be read. */
    size_t limit = f->window->ended ? available : available - (MAGIC_AND_LENGTH - 1);
    lose(f, kind, find_later_header(front, limit, available));
}

static chunk *
new_chunk(framer *f, size_t size)
{
    chunk *c = chunk_new(f->pool, size);
    if (c)
        c->place = (chunk_place){f->window->offset, f->window->offset, .gaps_before = f->gaps};
    else
        fail_past_max_memory(f->window->failure, "a buffer", f->pool->budget->limit);
    return c;
}

static chunk *
copy_front(framer *f, size_t size)
{
    chunk *c = new_chunk(f, size);
    if (c)
        memcpy(c->bytes.items, window_front(f->window), size);
    return c;
}

/* No header follows this one's buffer. So either that was damaged, or what comes after it. */
static bool
survives_inspection(framer *f, size_t size, size_t available)
{
    size_t next = find_later_header(window_front(f->window), MIN(size, available), available);
    /* With no header inside it, these bytes are tried only once: the search stays linear. */
    chunk *c = next == size ? copy_front(f, size) : NULL;
    if (c)
        buffer_decode(c, f->layout);
    bool is_whole = c && !c->fault;
    chunk_free(c);
    if (!is_whole)
        lose(f, next == available && next < size ? DAMAGE_CUT : DAMAGE_UNREADABLE, next);
    return is_whole;
}

/* The usual case, with one copy less. It takes nothing but a sound buffer after a sound one. */
static chunk *
take_buffer_directly(framer *f, size_t size)
{
    size_t with_next = size + SMALL_BUFFER;
    chunk *c =
        !f->lost && window_can_be_bypassed(f->window, with_next) ? new_chunk(f, with_next) : NULL;
    if (!c || !window_read_past(f->window, c->bytes.items, with_next) ||
        !starts_like_buffer(c->bytes.items + size, MAGIC_SIZE) ||
        find_swallowed_buffer(c->bytes.items, size) < size) {
        chunk_free(c);
        return NULL;
    }
    window_skip_past(f->window, c->bytes.items, size, with_next);
    c->bytes.count = size;
    return c;
}

static chunk *
take_buffer(framer *f, size_t size)
{
    window *w = f->window;
    size_t available = window_fill(w, size + MAGIC_AND_LENGTH);
    bool followed =
        available >= size && starts_like_buffer(window_front(w) + size, available - size);
    size_t own = followed ? find_swallowed_buffer(window_front(w), size) : size;
    if (own < size) {
        lose(f, DAMAGE_UNREADABLE, own);
        return NULL;
    }
    chunk *c = followed || survives_inspection(f, size, available) ? copy_front(f, size) : NULL;
    if (c)
        window_skip(w, size);
    return c;
}

chunk *
framer_next(framer *f)
{
    window *w = f->window;
    for (;;) {
        size_t available = window_fill(w, BUFFER_HEADER_SIZE);
        if (w->failure->status != MPROF_OK || !available)
            break;
        if (!is_header(window_front(w), available)) {
            lose_garbage(f, available);
            continue;
        }
        size_t size = buffer_size(window_front(w));
        chunk *c = take_buffer_directly(f, size);
        if (c || (c = take_buffer(f, size))) {
            c->place.size = (uint32_t)size;
            c->thread_id = load_u64(c->bytes.items + 32) & f->layout->pointer_mask;
            f->lost = 0;
            return c;
        }
    }
    if (w->gunzip && gunzip_was_cut(w->gunzip) && !f->damage->entries[DAMAGE_CUT].count)
        damage_note(f->damage, DAMAGE_CUT, w->offset, 0,
                    "the gzip stream is cut off (was the process killed?)");
    return NULL;
}
