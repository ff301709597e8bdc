/* The wire format of Protocol Buffers, for messages that are known to be short. */
#ifndef FORMATS_COMMON_PROTOBUF_H
#define FORMATS_COMMON_PROTOBUF_H

#include <stddef.h>
#include <stdint.h>

/* A number takes at most 10 bytes. Strings and long lists are written apart, after their head. */
typedef struct {
    size_t length;
    uint8_t bytes[192];
} message;

static inline void
put_varint(message *m, uint64_t value)
{
    uint8_t *at = m->bytes + m->length;
    for (; value >= 0x80; value >>= 7)
        *at++ = (uint8_t)(value | 0x80);
    *at++ = (uint8_t)value;
    m->length = (size_t)(at - m->bytes);
}

static inline void
put_number(message *m, unsigned field, uint64_t value)
{
    put_varint(m, field << 3);
    put_varint(m, value);
}

/* What precedes a field of that many bytes. */
static inline void
put_head(message *m, unsigned field, size_t length)
{
    put_varint(m, field << 3 | 2);
    put_varint(m, length);
}

/* For a field of under 128 bytes, whose length end_field() fills in. */
static inline size_t
begin_field(message *m, unsigned field)
{
    put_head(m, field, 0);
    return m->length;
}

static inline void
end_field(message *m, size_t start)
{
    m->bytes[start - 1] = (uint8_t)(m->length - start);
}

/* A message of two numbers. */
static inline void
put_pair(message *m, unsigned field, unsigned first_field, uint64_t first, unsigned second_field,
         uint64_t second)
{
    size_t start = begin_field(m, field);
    put_number(m, first_field, first);
    put_number(m, second_field, second);
    end_field(m, start);
}

#endif
