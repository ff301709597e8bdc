/* The runtime's numbers for a counter's type, and for the one section that is logged differently.
 */
#ifndef DECODE_COUNTER_TYPES_H
#define DECODE_COUNTER_TYPES_H

enum {
    COUNTER_INT32,
    COUNTER_UINT32,
    COUNTER_WORD,
    COUNTER_INT64,
    COUNTER_UINT64,
    COUNTER_DOUBLE,
    COUNTER_STRING,
    COUNTER_INTERVAL
};

enum { PERFORMANCE_COUNTERS = 0x8000 };

#endif
