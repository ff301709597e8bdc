/* Reads a NULL-terminated array of "key=value" strings. The array itself may be NULL. */
#ifndef SUPPORT_OPTIONS_H
#define SUPPORT_OPTIONS_H

#include <stdbool.h>

/* One option's value if it has that key, or NULL. A bare key has the value "yes". */
const char *option_value(const char *option, const char *key);
/* The key's last value, or NULL. */
const char *options_get(const char *const *options, const char *key);
/* Sets *on if the key is there. False if its value is neither a yes nor a no. */
bool options_switch(const char *const *options, const char *key, bool *on);
/* The first option whose key is not among the NULL-terminated keys, or NULL. */
const char *options_unknown(const char *const *options, const char *const *keys);

/* These two read the string that a log was recorded with, such as "log:calls,calldepth=9". It is
 * NULL before data version 13, and then has no key. Free the key's last value, if there is one. */
char *recorded_option(const char *recorded_with, const char *key);
bool was_recorded_with(const char *recorded_with, const char *key);

#endif
