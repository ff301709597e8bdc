/* Reads the fields of a buffer. It holds the bounds checks, and remembers its first failure. */
#ifndef DECODE_CURSOR_H
#define DECODE_CURSOR_H

#include "lib/support/likely.h"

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
    if (UNLIKELY(count > cursor_left(c)))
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

/* Closes the gaps between the 7-bit groups of a word. */
static inline uint64_t
leb_pack(uint64_t word)
{
    word = (word & 0x007f007f007f007fU) | (word & 0x7f007f007f007f00U) >> 1;
    word = (word & 0x00003fff00003fffU) | (word & 0x3fff00003fff0000U) >> 2;
    return (word & UINT32_MAX) | word >> 32 << 28;
}

static inline uint64_t
sign_extend(uint64_t value, unsigned bits)
{
    return (uint64_t)((int64_t)(value << (64 - bits)) >> (64 - bits));
}

/* A LEB128 number of 9 or 10 bytes. */
uint64_t cursor_long_leb(cursor *c, unsigned *bits);

/* A LEB128 number, and how many bits it has. */
static inline __attribute__((always_inline)) uint64_t
cursor_leb(cursor *c, unsigned *bits)
{
    uint64_t word = load_u64(c->at);
    uint64_t stops = ~word & LEB_STOP_BITS;
    if (UNLIKELY(!stops))
        return cursor_long_leb(c, bits);
    unsigned length = (unsigned)__builtin_ctzll(stops) / 8 + 1;
    *bits = 7 * length;
    cursor_skip(c, length);
    return leb_pack(word & (stops ^ (stops - 1)));
}

static inline uint64_t
cursor_uleb(cursor *c)
{
    unsigned bits;
    return cursor_leb(c, &bits);
}

/* In two's complement, since all that follows is arithmetic that wraps. */
static inline __attribute__((always_inline)) uint64_t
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
