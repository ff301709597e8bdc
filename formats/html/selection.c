#include "formats/html/selection.h"

#include <string.h>

/* A float's exponent and first six bits of fraction, which sort as the float does. */
enum { DROPPED_BITS = 17, HEAVIEST = 127 << 6 };

rough_share
rough_share_of(uint64_t part, uint64_t whole)
{
    if (part >= whole)
        return part ? HEAVIEST : 0;
    float share = (float)part / (float)whole;
    uint32_t bits;
    memcpy(&bits, &share, sizeof bits);
    return (rough_share)(bits >> DROPPED_BITS);
}

void
keep_heaviest(rough_share *weights, size_t count, size_t most)
{
    if (count <= most)
        return;
    uint32_t tally[HEAVIEST + 1] = {0};
    for (size_t i = 0; i < count; i++)
        tally[weights[i]]++;

    rough_share lightest = HEAVIEST;
    size_t room = most;
    while (tally[lightest] <= room)
        room -= tally[lightest--];

    for (size_t i = 0; i < count; i++) {
        if (weights[i] == lightest && room)
            room--;
        else if (weights[i] <= lightest)
            weights[i] = 0;
    }
}
