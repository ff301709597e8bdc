#include "lib/decode/cursor.h"

uint64_t
cursor_long_leb(cursor *c, unsigned *bits)
{
    uint64_t value = leb_pack(load_u64(c->at)) | (uint64_t)(c->at[8] & 0x7f) << 56;
    unsigned length = c->at[8] & 0x80 ? 10 : 9;
    *bits = length == 10 ? 64 : 63;
    if (length == 10)
        value |= (uint64_t)c->at[9] << 63;
    if (c->at[length - 1] & 0x80)
        cursor_fail(c, "has a number of more than 10 bytes");
    cursor_skip(c, length);
    return value;
}
