/* The options of Mono's log profiler: checked, and spelled for a release of Mono. */
#ifndef TOOLS_RECORD_PROFILER_OPTIONS_H
#define TOOLS_RECORD_PROFILER_OPTIONS_H

#include <glib.h>
#include <stdbool.h>

typedef enum {
    DIALECT_CURRENT,
    DIALECT_OLD /* 4.8: calls and allocations are on by default, and events have no switches */
} dialect;

/* "key" and "key=value" strings as a current Mono spells them, each key once. */
typedef GPtrArray profiler_options;

profiler_options *profiler_options_new(void);

/* Adds a list as users type it, such as "sample=1000,zip". The last word on a key counts.
 * Returns NULL, or what is wrong with it: release that with g_free(). */
char *profiler_options_add(profiler_options *options, const char *typed);
/* "yes" for a bare key, or NULL. */
const char *profiler_option(const profiler_options *options, const char *key);
bool records_calls(const profiler_options *options);

/* The first option that the dialect cannot express, or NULL. */
const char *profiler_options_unsupported(const profiler_options *options, dialect spoken);
/* "calls,alloc". Release it with g_free(). */
char *profiler_options_spell(const profiler_options *options, dialect spoken);
/* "output=NAME", such that Mono takes it for that file and nothing else; or NULL if the dialect
 * cannot. Release it with g_free(). */
char *spell_output(const char *path, dialect spoken);

#endif
