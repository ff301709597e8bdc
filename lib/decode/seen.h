/* Direct-mapped sets of addresses, which tell a digest what it has already shown. */
#ifndef DECODE_SEEN_H
#define DECODE_SEEN_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { SEEN_METHOD_BITS = 13, SEEN_TYPE_BITS = 7 };

/* The methods within 1 GiB of an origin, by their distance from it: a vector looks up eight. */
typedef struct {
    bool has_origin;
    uint64_t origin;
    uint32_t distances[1 << SEEN_METHOD_BITS];
} near_methods;

/* Only a method's first use in the file matters. So a thread that decodes buffers in file order
 * can keep one set for them all. */
typedef struct {
    uint64_t slots[1 << SEEN_METHOD_BITS];
    near_methods near;
} seen_methods;

/* Notes an address. False if it surely was noted before. */
static inline bool
see_first(uint64_t *slots, unsigned bits, uint64_t address)
{
    uint64_t *slot = &slots[address * 0x9e3779b97f4a7c15U >> (64 - bits)];
    if (G_LIKELY(*slot == address))
        return false;
    *slot = address;
    return true;
}

/* What an empty set has in its first slot. That slot is address 0's, and not this one's. */
enum { NO_ADDRESS = 1 };

/* For g_free(). */
static inline seen_methods *
seen_methods_new(void)
{
    seen_methods *seen = g_new0(seen_methods, 1);
    seen->slots[0] = seen->near.distances[0] = NO_ADDRESS;
    return seen;
}

#endif
