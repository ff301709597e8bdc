#include "lib/decode/header.h"

#include "lib/decode/cursor.h"
#include "lib/decode/other_files.h"
#include "lib/input/limits.h"

#define FILE_MAGIC "\x01ZPM"

enum { FIRST_MAJOR_WITH_STRINGS = 1, FIRST_MAJOR_WITH_CLOCK = 3 };

static bool
have(window *w, size_t count)
{
    return window_fill(w, count) >= count ||
           fail(w->failure, MPROF_ERROR_DAMAGED,
                "the log ends inside its header, before any event (was the process killed at "
                "once?)");
}

static bool
read_string(window *w, const char **string)
{
    if (!have(w, 4))
        return false;
    uint32_t length = load_u32(window_front(w));
    if (length > LIMIT_NAME_LENGTH)
        return fail(w->failure, MPROF_ERROR_LIMIT,
                    "the header is damaged: a string in it is past the limit on name length");
    if (!have(w, 4 + length))
        return false;
    g_autofree char *bytes = g_strndup((const char *)window_front(w) + 4, length);
    *string = g_utf8_make_valid(bytes, -1);
    window_skip(w, 4 + length);
    return true;
}

static bool
check_magic(window *w)
{
    size_t count = window_fill(w, 4);
    if (count == 0)
        return fail(w->failure, MPROF_ERROR_NOT_A_LOG, "%s",
                    w->gunzip ? "the gzip stream is empty, or damaged at its start"
                              : "it is empty (was the process killed before it wrote anything?)");
    const char *kind;
    if (memcmp(window_front(w), FILE_MAGIC, MIN(count, 4)) == 0) {
        kind = describe_reencoded_log(window_front(w), count);
        if (!kind)
            return true;
    } else {
        count = window_fill(w, OTHER_FILE_SAMPLE);
        kind = describe_other_file(window_front(w), count);
    }
    return fail(w->failure, MPROF_ERROR_NOT_A_LOG, "this is not a Mono profiler log (.mlpd)%s%s",
                kind ? " but " : "", kind ? kind : "");
}

static bool
check_version(const mprof_summary *summary, bool force, mprof_error *failure)
{
    if (summary->data_version > NEWEST_DATA_VERSION && !force)
        return fail(failure, MPROF_ERROR_VERSION,
                    "data version %u is newer than %d, the newest that is known (--force tries "
                    "that layout)",
                    summary->data_version, NEWEST_DATA_VERSION);
    if (summary->data_version < OLDEST_DATA_VERSION)
        return fail(failure, MPROF_ERROR_VERSION,
                    "data version %u is older than %d, the oldest that is known",
                    summary->data_version, OLDEST_DATA_VERSION);
    return summary->pointer_size == 4 || summary->pointer_size == 8 ||
           fail(failure, MPROF_ERROR_DAMAGED, "the header is damaged: its pointer size is %u",
                summary->pointer_size);
}

bool
header_read(window *w, bool force, mprof_summary *summary, layout *result)
{
    if (!check_magic(w) || !have(w, 8))
        return false;
    const uint8_t *at = window_front(w);
    summary->compressed = w->gunzip != NULL;
    summary->profiler_major = at[4];
    summary->profiler_minor = at[5];
    summary->data_version = at[6];
    summary->pointer_size = at[7];
    if (!check_version(summary, force, w->failure))
        return false;
    *result = layout_for(summary->data_version, summary->pointer_size);

    bool has_strings = summary->profiler_major >= FIRST_MAJOR_WITH_STRINGS;
    size_t clock_size = summary->profiler_major >= FIRST_MAJOR_WITH_CLOCK ? 8 : 0;
    size_t size = has_strings ? 30 + clock_size : 32;
    if (!have(w, size))
        return false;
    summary->start_unix_ms = load_u64(window_front(w) + 8);
    result->timer_overhead = load_u32(window_front(w) + 16 + clock_size);
    summary->process_id = load_u32(window_front(w) + 24 + clock_size);
    window_skip(w, size);
    return !has_strings ||
           (read_string(w, &summary->options) && read_string(w, &summary->architecture) &&
            read_string(w, &summary->system));
}

void
header_clear(mprof_summary *summary)
{
    g_free((char *)summary->options);
    g_free((char *)summary->architecture);
    g_free((char *)summary->system);
}
