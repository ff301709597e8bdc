/* How calls fail, and the conventions of the whole API.
 *
 * - A function that can fail takes an mprof_error last, which may be NULL.
 * - Options are a NULL-terminated array of "key=value" strings, or NULL for
 *   none. A bare "key" means "key=yes". An unknown key is MPROF_ERROR_OPTION.
 *   Messages write a key as the command does: --from for "from".
 * - A struct that the library hands out singly may gain fields at its end: do
 *   not copy it or take its size. One that comes in an array, or that the
 *   caller allocates, keeps its size. Enums and flags may gain values.
 * - On Windows a path is UTF-8, and descriptors and memory for free() are those
 *   of the C runtime that the library was built with.
 * - Functions that free accept NULL.
 * - An object is used by one thread at a time. Separate objects share nothing. */
#ifndef MPROF_STATUS_H
#define MPROF_STATUS_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum mprof_status {
    MPROF_OK = 0,
    MPROF_END,             /* no more events: not a failure */
    MPROF_ERROR_IO,        /* reading or writing failed */
    MPROF_ERROR_CLOSED,    /* nobody reads the output pipe any more */
    MPROF_ERROR_NOT_A_LOG, /* empty, or a file of another kind */
    MPROF_ERROR_VERSION,   /* a data version, emitter ABI or need that is not known */
    MPROF_ERROR_DAMAGED,   /* damage under "strict", or nothing left to read */
    MPROF_ERROR_LIMIT,     /* past a limit, which the message names */
    MPROF_ERROR_OPTION,    /* a wrong option, or a call out of turn */
    MPROF_ERROR_NO_DATA,   /* the log holds nothing for this output or filter */
    MPROF_ERROR_CANCELLED
} mprof_status;

typedef struct mprof_error {
    mprof_status status;
    /* One line of valid UTF-8 without control characters. It names an output
     * file, but not the log: the caller knows what it opened. */
    char message[1020];
} mprof_error;

#if defined(__MINGW32__) && !defined(__clang__)
#define MPROF_PRINTF(text, first) __attribute__((format(gnu_printf, text, first)))
#elif defined(__GNUC__)
#define MPROF_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define MPROF_PRINTF(text, first)
#endif

/* Fills in an error, if there is one, and returns the status. For emitters. */
mprof_status mprof_fail(mprof_error *error, mprof_status status, const char *format, ...)
    MPROF_PRINTF(3, 4);

/* The library's release, such as "1.0.0". */
const char *mprof_version(void);

#ifdef __cplusplus
}
#endif

#endif
