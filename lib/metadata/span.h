/* A cursor over untrusted bytes. It holds the bounds checks: past the end it fails for good, and
 * reads zeros. */
#ifndef METADATA_SPAN_H
#define METADATA_SPAN_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const uint8_t *at;
    size_t left;
    bool failed;
} span;

#define FAILED_SPAN ((span){.failed = true})

static inline span
span_from(span s, uint64_t offset)
{
    return s.at && offset <= s.left ? (span){s.at + offset, s.left - (size_t)offset, false}
                                    : FAILED_SPAN;
}

/* Splits off the next bytes. */
static inline span
span_take(span *s, uint64_t size)
{
    const uint8_t *start = s->at;
    *s = span_from(*s, size);
    return s->failed ? FAILED_SPAN : (span){start, (size_t)size, false};
}

static inline span
span_part(span s, uint64_t offset, uint64_t size)
{
    s = span_from(s, offset);
    return span_take(&s, size);
}

/* Little-endian, of up to 4 bytes. */
static inline uint32_t
span_number(span *s, unsigned size)
{
    span bytes = span_take(s, size);
    uint32_t value = 0;
    while (bytes.left)
        value = value << 8 | bytes.at[--bytes.left];
    return value;
}

static inline uint32_t
span_number_at(span s, uint64_t offset, unsigned size)
{
    s = span_from(s, offset);
    return span_number(&s, size);
}

/* ECMA-335, II.23.2: big-endian, with the length in the top bits. */
static inline uint32_t
span_compressed(span *s)
{
    uint32_t first = span_number(s, 1);
    if (first < 0x80)
        return first;
    uint32_t value = first & 0x3f;
    for (int more = first < 0xc0 ? 1 : 3; more; more--)
        value = value << 8 | span_number(s, 1);
    if (first >= 0xe0)
        *s = FAILED_SPAN;
    return s->failed ? 0 : value;
}

/* The same with a sign, which is the lowest bit. */
static inline int32_t
span_signed(span *s)
{
    uint32_t first = span_number_at(*s, 0, 1), value = span_compressed(s);
    int32_t range = first < 0x80 ? 1 << 6 : first < 0xc0 ? 1 << 13 : 1 << 28;
    return (int32_t)(value >> 1) - (value & 1 ? range : 0);
}

static inline bool
span_starts_with(span s, const void *bytes, size_t size)
{
    return s.at && s.left >= size && !memcmp(s.at, bytes, size);
}

#endif
