/* Names the files that people mistake for a log. */
#ifndef DECODE_OTHER_FILES_H
#define DECODE_OTHER_FILES_H

#include <stddef.h>
#include <stdint.h>

enum { OTHER_FILE_SAMPLE = 512 };

/* From a file's first bytes: what it is and what to do about it, or NULL. */
const char *describe_other_file(const uint8_t *bytes, size_t count);
/* The same, for a file that begins as a log does. */
const char *describe_reencoded_log(const uint8_t *bytes, size_t count);

#endif
