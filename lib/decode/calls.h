/* What the tuned loops for calls share. */
#ifndef DECODE_CALLS_H
#define DECODE_CALLS_H

#include "lib/decode/tuned.h"

enum { CODE_OF_LEAVE = 0x13, CODE_OF_ENTER = 0x23, CALL_BLOCK = 64 };

_Static_assert(MPROF_EVENT_ENTER == 0 && MPROF_EVENT_LEAVE == 1, "whether it leaves is the kind");

typedef struct {
    const uint8_t *at, *end;
    record *out;
    const record *full;
    uint64_t time, method; /* of the time, only the 56 bits that a record keeps are right */
    uint64_t leaves, leave_bytes;
    near_methods *known; /* if set, calls of these that are inside the series need no record */
    uint64_t without_record;
} call_loop;

/* Goes on for as long as eight usual calls in a row lie in a block. */
void decode_calls_with_avx2(call_loop *loop);

/* Keeps up the time alone, and makes no records. */
void skip_calls_with_avx2(call_loop *loop);

#endif
