#include "lib/input/failure.h"

#include "lib/support/escape.h"
#include "lib/support/units.h"

#include <glib.h>

static void fill(mprof_error *error, mprof_status status, const char *format, va_list arguments)
    MPROF_PRINTF(3, 0);

static void
fill(mprof_error *error, mprof_status status, const char *format, va_list arguments)
{
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    g_autofree char *line = escape_line(message);
    const char *whole_characters_end;
    error->status = status;
    g_strlcpy(error->message, line, sizeof error->message);
    g_utf8_validate(error->message, -1, &whole_characters_end);
    error->message[whole_characters_end - error->message] = '\0';
}

mprof_status
mprof_fail(mprof_error *error, mprof_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (error)
        fill(error, status, format, arguments);
    va_end(arguments);
    return status;
}

bool
fail(mprof_error *failure, mprof_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (failure->status == MPROF_OK)
        fill(failure, status, format, arguments);
    va_end(arguments);
    return false;
}

bool
fail_past_limit(mprof_error *failure, const char *limit_name, uint64_t limit)
{
    return fail(failure, MPROF_ERROR_LIMIT, "the log is past the limit on %s (%s)", limit_name,
                format_count(limit).text);
}

bool
fail_past_max_memory(mprof_error *failure, const char *what, uint64_t limit)
{
    return fail(failure, MPROF_ERROR_LIMIT,
                "%s needs more than the system or the limit max-memory (%s) allows", what,
                format_bytes(limit).text);
}

mprof_status
failure_report(const mprof_error *failure, mprof_error *error)
{
    if (error && failure->status != MPROF_OK)
        *error = *failure;
    return failure->status;
}

const char *
mprof_version(void)
{
    return PACKAGE_VERSION;
}
