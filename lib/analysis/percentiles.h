/* Percentiles go by nearest rank, so each is one of the values. */
#ifndef ANALYSIS_PERCENTILES_H
#define ANALYSIS_PERCENTILES_H

#include <stdint.h>

/* From 1, among values in ascending order. */
static inline uint64_t
percentile_rank(unsigned percent, uint64_t count)
{
    return (count * percent + 99) / 100;
}

#endif
