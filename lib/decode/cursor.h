/* Reads the fields of a buffer. It holds the bounds checks, and remembers its first failure. */
#ifndef DECODE_CURSOR_H
#define DECODE_CURSOR_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Zero bytes that must follow the end, so that a number can be read a word at a time. */
enum { CURSOR_PADDING = 16 };

#define LEB_STOP_BITS 0x8080808080808080U

typedef struct {
    const uint8_t *at, *end;
    const char *fault; /* NULL, or what is wrong with the event */
} cursor;

static inline uint32_t
load_u32(const uint8_t *at)
{
    uint32_t value;
    memcpy(&value, at, sizeof value);
    return GUINT32_FROM_LE(value);
}

static inline uint64_t
load_u64(const uint8_t *at)
{
    uint64_t value;
    memcpy(&value, at, sizeof value);
    return GUINT64_FROM_LE(value);
}

static inline void
cursor_fail(cursor *c, const char *fault)
{
    if (!c->fault)
        c->fault = fault;
    c->at = c->end;
}

static inline size_t
cursor_left(const cursor *c)
{
    return (size_t)(c->end - c->at);
}

static inline void
cursor_skip(cursor *c, size_t count)
{
    if (G_UNLIKELY(count > cursor_left(c)))
        cursor_fail(c, "runs past the end of its buffer");
    else
        c->at += count;
}

static inline uint8_t
cursor_byte(cursor *c)
{
    uint8_t value = *c->at;
    cursor_skip(c, 1);
    return value;
}

/* Closes the gaps between the 7-bit groups in each half of a word. */
static inline uint64_t
leb_pack_halves(uint64_t word)
{
    word = (word & 0x007f007f007f007fU) | (word & 0x7f007f007f007f00U) >> 1;
    return (word & 0x00003fff00003fffU) | (word & 0x3fff00003fff0000U) >> 2;
}

static inline uint64_t
sign_extend(uint64_t value, unsigned bits)
{
    return (uint64_t)((int64_t)(value << (64 - bits)) >> (64 - bits));
}

/* A LEB128 number, and how many bits it has. */
static inline uint64_t
cursor_leb(cursor *c, unsigned *bits)
{
    uint64_t word = load_u64(c->at);
    uint64_t stops = ~word & LEB_STOP_BITS;
    uint64_t halves = leb_pack_halves(word & (stops ^ (stops - 1)));
    uint64_t value = (halves & UINT32_MAX) | halves >> 32 << 28;
    unsigned length;
    if (G_LIKELY(stops)) {
        length = (unsigned)__builtin_ctzll(stops) / 8 + 1;
        *bits = 7 * length;
    } else {
        length = c->at[8] & 0x80 ? 10 : 9;
        *bits = length == 10 ? 64 : 63;
        value |= (uint64_t)(c->at[8] & 0x7f) << 56;
        if (length == 10)
            value |= (uint64_t)c->at[9] << 63;
        if (c->at[length - 1] & 0x80)
            cursor_fail(c, "has a number of more than 10 bytes");
    }
    cursor_skip(c, length);
    return value;
}

static inline uint64_t
cursor_uleb(cursor *c)
{
    unsigned bits;
    return cursor_leb(c, &bits);
}

/* In two's complement, since all that follows is arithmetic that wraps. */
static inline uint64_t
cursor_sleb(cursor *c)
{
    unsigned bits;
    uint64_t value = cursor_leb(c, &bits);
    return sign_extend(value, bits);
}

/* The writer passes these through a C int, and so sign-extends the large ones. */
static inline uint32_t
cursor_u32(cursor *c)
{
    return (uint32_t)cursor_uleb(c);
}

static inline double
cursor_double(cursor *c)
{
    uint64_t bits = load_u64(c->at);
    double value;
    memcpy(&value, &bits, sizeof value);
    cursor_skip(c, sizeof value);
    return value;
}

#endif
