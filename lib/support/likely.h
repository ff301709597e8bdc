/* Hints for hot loops. With GLib's, GCC makes the loop that decodes calls a sixth slower. */
#ifndef SUPPORT_LIKELY_H
#define SUPPORT_LIKELY_H

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#endif
