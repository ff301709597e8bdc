/* The names of logs. In a pattern, %t is the time in UTC, %p the process id and %% a percent sign.
 * Release what these return with g_free(). */
#ifndef TOOLS_RECORD_LOG_NAME_H
#define TOOLS_RECORD_LOG_NAME_H

/* Still a pattern. */
char *name_with_time(const char *pattern);
/* No longer a pattern. */
char *name_with_process(const char *pattern, const char *process);
/* Puts a hyphen and the suffix before the extension: app-2.mlpd.gz. */
char *name_with_suffix(const char *name, const char *suffix);

#endif
