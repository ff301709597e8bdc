/* Enters and leaves, which are nearly all of a large log. */
#ifndef DECODE_CALLS_H
#define DECODE_CALLS_H

#include "lib/decode/buffer.h"
#include "lib/decode/decoder.h"

static inline bool
code_is_call(unsigned code)
{
    return code == 0x13 || code == 0x23 || code == 0x33;
}

static inline unsigned
call_kind(unsigned code)
{
    _Static_assert(MPROF_EVENT_ENTER == 0 && MPROF_EVENT_LEAVE == 1 &&
                       MPROF_EVENT_EXCEPTION_LEAVE == 2,
                   "the table below has these values");
    return 0x2010U >> (code >> 4) * 4 & 0xf;
}

/* The tuned loop. It takes enters and leaves while the chunk has room for their records, and
 * leaves any other event, very long numbers and the buffer's last bytes to the plain decoder. */
void decode_calls(decoder *d, decode_mode mode);

#endif
