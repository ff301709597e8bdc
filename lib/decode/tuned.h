/* The tuned loops, for the events that are nearly all of a large log. Each takes events while the
 * chunk has room for them, and leaves anything unusual and a buffer's last bytes to the plain
 * decoder. So they check bounds once for an event, and never meet an error. */
#ifndef DECODE_TUNED_H
#define DECODE_TUNED_H

#include "lib/decode/buffer.h"
#include "lib/decode/decoder.h"

/* Enters and leaves. */
void decode_calls(decoder *d, decode_mode mode);
/* Allocations and the objects of heap shots. */
void decode_objects(decoder *d, decode_mode mode);

static inline uint64_t *
seen_addresses(decoder *d)
{
    if (!d->seen_is_ready) {
        memset(d->seen, 0, sizeof *d->seen << SEEN_BITS);
        d->seen[0] = 1; /* this is the slot of address 0, and not that of 1 */
    }
    d->seen_is_ready = true;
    return d->seen;
}

/* Notes an address. False if it has surely been noted before. */
static inline bool
see_first(uint64_t *seen, uint64_t address)
{
    uint64_t *slot = &seen[address * 0x9e3779b97f4a7c15U >> (64 - SEEN_BITS)];
    if (G_LIKELY(*slot == address))
        return false;
    *slot = address;
    return true;
}

/* On x86-64, a loop has a second form for processors with vectors and bit-picking instructions. */
#define TUNED_INLINE static inline __attribute__((always_inline))
#if defined(__x86_64__)
#define WITH_X86_EXTENSIONS __attribute__((target("avx2,bmi,bmi2,popcnt")))
#else
#define WITH_X86_EXTENSIONS
#endif

static inline bool
uses_x86_extensions(decode_mode mode)
{
#if defined(__x86_64__)
    /* Before Zen 3, AMD's pext is slower than doing without. */
    return mode != DECODE_ALL_PORTABLY && __builtin_cpu_supports("avx2") &&
           __builtin_cpu_supports("bmi2") && !__builtin_cpu_is("amdfam15h") &&
           !__builtin_cpu_is("amdfam17h");
#else
    (void)mode;
    return false;
#endif
}

/* A LEB128 number of up to 8 bytes, given its word and that word's stop bits, which are not 0. */
TUNED_INLINE uint64_t
leb_of_word(uint64_t word, uint64_t stops, bool is_signed, bool with_pext)
{
    uint64_t groups = (stops ^ (stops - 1)) & ~LEB_STOP_BITS, value;
#if defined(__x86_64__)
    if (with_pext) {
        __asm__("pext %2, %1, %0" : "=r"(value) : "r"(word), "r"(groups));
        return is_signed ? sign_extend(value, (unsigned)__builtin_popcountll(groups)) : value;
    }
#endif
    (void)with_pext;
    value = leb_pack(word & groups);
    return is_signed ? sign_extend(value, ((unsigned)__builtin_ctzll(stops) + 1) / 8 * 7) : value;
}

#endif
