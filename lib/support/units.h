/* Numbers as people read and type them. No locale applies. */
#ifndef SUPPORT_UNITS_H
#define SUPPORT_UNITS_H

#include <stdbool.h>
#include <stdint.h>

/* Returned by value, so that format_count(n).text can stand in an argument list. */
typedef struct {
    char text[32];
} short_text;

short_text format_count(uint64_t count); /* "4,112,907" */
short_text format_bytes(uint64_t bytes); /* "512 B", "5.36 MB": powers of 1000 */
short_text format_time(uint64_t ns);     /* "830 ns", "21.4 ms", "3.07 s" */

/* Each returns false for anything else, negative numbers included. Case and blanks don't matter. */
bool parse_count(const char *typed, uint64_t *count); /* "12" */
/* "4096", "1.5MB" (powers of 1000); "512K", "2GiB" (powers of 1024). */
bool parse_bytes(const char *typed, uint64_t *bytes);
/* "1.5s", "200ms", "30us", "5ns", "2min", "1h". Only 0 needs no unit. */
bool parse_time(const char *typed, int64_t *ns);
bool parse_percent(const char *typed, uint64_t *millionths); /* "10%", "2.5 %" */

#endif
