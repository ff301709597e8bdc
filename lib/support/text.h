/* Fast output of text and numbers, with no printf and no call for each piece. */
#ifndef SUPPORT_TEXT_H
#define SUPPORT_TEXT_H

#include <glib.h>
#include <stdint.h>
#include <string.h>

enum { TEXT_BUFFER_SIZE = 1 << 16, TEXT_NUMBER_SIZE = 24 };

typedef void (*text_drain)(void *target, const void *bytes, size_t size);

typedef struct {
    text_drain drain;
    void *target;
    size_t length;
    char bytes[TEXT_BUFFER_SIZE];
} text;

void text_init(text *t, text_drain drain, void *target);
/* Hands what is buffered to the drain. Call it last. */
void text_flush(text *t);
void text_bytes(text *t, const void *bytes, size_t size);
void text_printf(text *t, const char *format, ...) G_GNUC_PRINTF(2, 3);
void text_signed(text *t, int64_t value);

/* These may write TEXT_NUMBER_SIZE bytes, and return the number's end. Hex has "0x" before it. */
char *format_any_decimal(char *at, uint64_t value);
char *format_any_hex(char *at, uint64_t value);

static inline char *
format_decimal(char *at, uint64_t value)
{
    if (value >= 100)
        return format_any_decimal(at, value);
    size_t has_tens = value >= 10;
    at[0] = (char)('0' + (unsigned)value / 10);
    at[has_tens] = (char)('0' + (unsigned)value % 10);
    return at + has_tens + 1;
}

/* Two characters each, the first in the low byte. */
G_GNUC_INTERNAL extern const uint16_t hex_of_bytes[256];

static inline char *
format_hex(char *at, uint64_t value)
{
    if (value > UINT32_MAX || value < 0x10000000)
        return format_any_hex(at, value);
    uint64_t digits =
        GUINT64_TO_LE(hex_of_bytes[value >> 24] | (uint64_t)hex_of_bytes[value >> 16 & 0xff] << 16 |
                      (uint64_t)hex_of_bytes[value >> 8 & 0xff] << 32 |
                      (uint64_t)hex_of_bytes[value & 0xff] << 48);
    at[0] = '0';
    at[1] = 'x';
    memcpy(at + 2, &digits, sizeof digits);
    return at + 10;
}

/* Room for up to TEXT_BUFFER_SIZE bytes. Tell text_advance() where they ended. */
static inline char *
text_room(text *t, size_t size)
{
    if (TEXT_BUFFER_SIZE - t->length < size)
        text_flush(t);
    return t->bytes + t->length;
}

static inline void
text_advance(text *t, const char *end)
{
    t->length = (size_t)(end - t->bytes);
}

static inline void
text_char(text *t, char c)
{
    *text_room(t, 1) = c;
    t->length++;
}

static inline void
text_string(text *t, const char *string)
{
    size_t size = strlen(string);
    if (size > TEXT_BUFFER_SIZE - t->length) {
        text_bytes(t, string, size);
        return;
    }
    memcpy(t->bytes + t->length, string, size); /* NOLINT(bugprone-not-null-terminated-result) */
    t->length += size;
}

static inline void
text_decimal(text *t, uint64_t value)
{
    text_advance(t, format_decimal(text_room(t, TEXT_NUMBER_SIZE), value));
}

static inline void
text_hex(text *t, uint64_t value)
{
    text_advance(t, format_hex(text_room(t, TEXT_NUMBER_SIZE), value));
}

#endif
