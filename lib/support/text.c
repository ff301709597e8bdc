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
    if (size > TEXT_BUFFER_SIZE) {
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

/* Stores eight digits, given one to a byte with the first lowest, without the leading zeros. */
static char *
store_digits(char *at, uint64_t digits, uint64_t characters)
{
    unsigned zeros = (unsigned)__builtin_ctzll(digits | (uint64_t)1 << 56) / 8;
    uint64_t stored = GUINT64_TO_LE(characters >> 8 * zeros);
    memcpy(at, &stored, 8);
    return at + 8 - zeros;
}

/* Splits a number below 10^8 into halves, quarters and digits, in all lanes of a word at once. */
static uint64_t
decimal_digits(uint64_t value)
{
    uint64_t halves = value / 10000 | value % 10000 << 32;
    uint64_t hundreds = halves * 5243 >> 19 & 0x0000007f0000007fU;
    uint64_t pairs = hundreds | (halves - hundreds * 100) << 16;
    uint64_t tens = pairs * 103 >> 10 & 0x000f000f000f000fU;
    return tens | (pairs - tens * 10) << 8;
}

#define ZERO_CHARACTERS 0x3030303030303030U

char *
format_any_decimal(char *at, uint64_t value)
{
    uint64_t lower_groups[2];
    size_t count = 0;
    for (; value >= 100000000; value /= 100000000)
        lower_groups[count++] = decimal_digits(value % 100000000);
    uint64_t digits = decimal_digits(value);
    at = store_digits(at, digits, digits + ZERO_CHARACTERS);
    while (count)
        at = store_digits(at, 1, lower_groups[--count] + ZERO_CHARACTERS);
    return at;
}

static inline uint64_t
hex_digits(uint64_t value)
{
    value = (value | value << 16) & 0x0000ffff0000ffffU;
    value = (value | value << 8) & 0x00ff00ff00ff00ffU;
    return GUINT64_SWAP_LE_BE((value | value << 4) & 0x0f0f0f0f0f0f0f0fU);
}

static uint64_t
hex_characters(uint64_t digits)
{
    uint64_t letters = (digits + 0x0606060606060606U) >> 4 & 0x0101010101010101U;
    return digits + ZERO_CHARACTERS + letters * ('a' - '9' - 1);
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
    uint64_t low = hex_digits(value & UINT32_MAX);
    *at++ = '0';
    *at++ = 'x';
    if (value <= UINT32_MAX)
        return store_digits(at, low, hex_characters(low));
    uint64_t high = hex_digits(value >> 32);
    return store_digits(store_digits(at, high, hex_characters(high)), 1, hex_characters(low));
}
