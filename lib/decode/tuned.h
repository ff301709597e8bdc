/* The tuned loops, for the events that are nearly all of a large log. Each takes events while the
 * chunk has room for them, and leaves anything unusual and a buffer's last bytes to the plain
 * decoder. So they check bounds once for an event, and never meet an error. */
#ifndef DECODE_TUNED_H
#define DECODE_TUNED_H

#include "lib/decode/buffer.h"
#include "lib/decode/decoder.h"

/* Enters and leaves. */
void decode_calls(decoder *d);
/* Allocations and the objects of heap shots. */
void decode_objects(decoder *d);

/* On x86-64, a loop has a second form for processors with vectors and bit-picking instructions. */
#define TUNED_INLINE static inline __attribute__((always_inline))
#if defined(__x86_64__)
#include <immintrin.h>
#define WITH_X86_EXTENSIONS __attribute__((target("avx2,bmi,bmi2,popcnt")))
#else
#define WITH_X86_EXTENSIONS
#endif

static inline bool
uses_x86_extensions(decode_mode mode)
{
#if defined(__x86_64__)
    /* Before Zen 3, AMD's pext is slower than doing without. */
    return mode.loops == LOOPS_FASTEST && __builtin_cpu_supports("avx2") &&
           __builtin_cpu_supports("bmi2") && !__builtin_cpu_is("amdfam15h") &&
           !__builtin_cpu_is("amdfam17h");
#else
    (void)mode;
    return false;
#endif
}

/* As leb_pack(), for a word with its stop bits. */
TUNED_INLINE uint64_t
leb_groups(uint64_t word, bool with_pext)
{
#if defined(__x86_64__)
    if (with_pext)
        __asm__("pext %2, %1, %0" : "=r"(word) : "r"(word), "r"(~LEB_STOP_BITS));
#endif
    return with_pext ? word : leb_pack(word);
}

/* A LEB128 number of up to 8 bytes, given its word and its length. */
TUNED_INLINE uint64_t
leb_of_word(uint64_t word, uint64_t length, bool is_signed, bool with_pext)
{
    uint64_t unused_bits = (length - 8 * length) % 64;
    word = leb_groups(word, with_pext) << unused_bits;
    return is_signed ? (uint64_t)((int64_t)word >> unused_bits) : word >> unused_bits;
}

/* Of the number that starts a word, given the word's stop bits, which are not 0. */
TUNED_INLINE uint64_t
leb_length(uint64_t stops)
{
    return (uint64_t)__builtin_ctzll(stops) / 8 + 1;
}

/* A bit for each of 16 bytes, set if it can end a number. The bits above them are set too. */
TUNED_INLINE uint64_t
stops_in_16_bytes(const uint8_t *at, bool with_pext)
{
#if defined(__x86_64__)
    if (with_pext)
        return ~(uint64_t)(unsigned)_mm_movemask_epi8(_mm_loadu_si128((const void *)at));
#endif
    (void)with_pext;
    uint64_t to_top_byte = 0x0002040810204081U;
    return ~((load_u64(at) & LEB_STOP_BITS) * to_top_byte >> 56 |
             (load_u64(at + 8) & LEB_STOP_BITS) * to_top_byte >> 56 << 8);
}

#endif
