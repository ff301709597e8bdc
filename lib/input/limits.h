/* The limits of the reader. docs/damage.md states them. */
#ifndef INPUT_LIMITS_H
#define INPUT_LIMITS_H

#include <stdint.h>

enum {
    LIMIT_BUFFER_LENGTH = 16 << 20,
    LIMIT_NAME_LENGTH = 64 << 10,
    LIMIT_STACK_DEPTH = 2000000,
    LIMIT_THREADS = 1000000,
    LIMIT_CALL_PATHS = 100000000,
    LIMIT_UNREADABLE_RUN = 256 << 20, /* in input whose length is not known */
    LIMIT_JOBS = 64
};

#define DEFAULT_MAX_MEMORY ((uint64_t)8 << 30)

#endif
