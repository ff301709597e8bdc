#include "lib/support/text.h"

#include <glib.h>

void
text_init(text *t, text_drain drain, void *target)
{
    t->drain = drain;
    t->target = target;
    t->length = 0;
}

void
text_flush(text *t)
{
    if (t->length)
        t->drain(t->target, t->bytes, t->length);
    t->length = 0;
}

void
text_bytes(text *t, const void *bytes, size_t size)
{
    if (size >= TEXT_BUFFER_SIZE / 2) {
        text_flush(t);
        t->drain(t->target, bytes, size);
    } else if (size) {
        memcpy(text_room(t, size), bytes, size);
        t->length += size;
    }
}

void
text_printf(text *t, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *formatted = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    text_string(t, formatted);
}

void
text_signed(text *t, int64_t value)
{
    if (value < 0)
        text_char(t, '-');
    text_decimal(t, value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
}

static inline char *
format_digits(char *at, uint64_t value, unsigned base)
{
    char *end = at + 1;
    for (uint64_t rest = value; rest >= base; rest /= base)
        end++;
    for (char *digit = end; digit > at; value /= base)
        *--digit = "0123456789abcdef"[value % base];
    return end;
}

char *
format_any_decimal(char *at, uint64_t value)
{
    return format_digits(at, value, 10);
}

#define HEX_DIGIT(n) ((n) < 10 ? '0' + (n) : 'a' - 10 + (n))
#define HEX_1(n) (HEX_DIGIT((n) / 16) | HEX_DIGIT((n) % 16) << 8)
#define HEX_4(n) HEX_1(n), HEX_1((n) + 1), HEX_1((n) + 2), HEX_1((n) + 3)
#define HEX_16(n) HEX_4(n), HEX_4((n) + 4), HEX_4((n) + 8), HEX_4((n) + 12)
#define HEX_64(n) HEX_16(n), HEX_16((n) + 16), HEX_16((n) + 32), HEX_16((n) + 48)

const uint16_t hex_of_bytes[256] = {HEX_64(0), HEX_64(64), HEX_64(128), HEX_64(192)};

char *
format_any_hex(char *at, uint64_t value)
{
    *at++ = '0';
    *at++ = 'x';
    return format_digits(at, value, 16);
}
