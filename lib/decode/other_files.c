#include "lib/decode/other_files.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

#define GET_IT_AGAIN "get the original again, as a file or with: cmd /c \"COMMAND > app.mlpd\""
#define REENCODED "one that was ruined as text, as by PowerShell's > or |: " GET_IT_AGAIN

static const struct {
    size_t offset;
    const char *signature, *description;
} signatures[] = {
    {0, "PK\x03\x04", "a zip archive: unpack it first"},
    {0, "PK\x05\x06", "an empty zip archive"},
    {0, "version https://git-lfs", "a Git LFS pointer: get the file with \"git lfs pull\""},
    {0, "Nettrace", "a .nettrace file of .NET's EventPipe: open it in PerfView or dotnet-trace"},
    {0, "\x1f\x8b", "gzip three layers deep: unpack it first"},
    {0, "\3757zXZ", "an xz file: unpack it first"},
    {0, "\x28\xb5\x2f\xfd", "a zstd file: unpack it first"},
    {0, "BZh", "a bzip2 file: unpack it first"},
    {0, "7z\xbc\xaf", "a 7-Zip archive: unpack it first"},
    {257, "ustar", "a tar archive: unpack it first"},
    {0, "MZ", "a program or assembly: record a log of it first"},
    {0, "\x01LPM", "a piece of one, without the header"},
    {0, "\xff\xfe", "UTF-16 text. PowerShell's > makes that of a log, and ruins it: " GET_IT_AGAIN},
    {0, "\xef\xbb\xbf\x01ZPM", REENCODED},
    {0, "\xef\xbb\xbf\x1f", REENCODED},
    /* gzip's second byte as a replacement, and as read in the code pages 437 and 850 */
    {0, "\x1f\xef\xbf\xbd", REENCODED},
    {0, "\x1f?\x08", REENCODED},
    {0, "\x1f\xc3\xaf", REENCODED},
    {0, "\nMono log profiler data", "the text of mprof-report: give the log that it read"},
    {0, "Calls\tLevel\t", "an OffView call tree"},
};

/* Its lines are a letter, a blank and a number. */
static bool
is_clrprofiler_log(const uint8_t *bytes, size_t count)
{
    if (count >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0) {
        bytes += 3;
        count -= 3;
    }
    return count >= 3 && bytes[0] && strchr("mtfniyz!c", bytes[0]) && bytes[1] == ' ' &&
           g_ascii_isdigit(bytes[2]);
}

static bool
is_utf8_with_nuls(const char *at, const char *end)
{
    enum { LONGEST_CUT_CHARACTER = 3 };
    while (!g_utf8_validate_len(at, (size_t)(end - at), &at) && !*at)
        at++;
    return end - at <= LONGEST_CUT_CHARACTER;
}

/* No real buffer's times and addresses are valid UTF-8. The starting time shows the change too: its
 * bytes above 127 have become several each, or question marks. */
const char *
describe_reencoded_log(const uint8_t *bytes, size_t count)
{
    enum { START_TIME = 8, SAMPLE = 4096, ENOUGH_OF_A_BUFFER = 256 };
    count = MIN(count, SAMPLE);
    bool has_buffer = false, is_changed = false;
    for (size_t i = 0; i + ENOUGH_OF_A_BUFFER < count; i++) {
        has_buffer |= memcmp(bytes + i, "\x01LPM", 4) == 0;
        is_changed |= i >= START_TIME && i < START_TIME + 8 && (bytes[i] > 127 || bytes[i] == '?');
    }
    const char *text = (const char *)bytes;
    return has_buffer && is_changed && is_utf8_with_nuls(text, text + count) ? REENCODED : NULL;
}

const char *
describe_other_file(const uint8_t *bytes, size_t count)
{
    for (size_t i = 0; i < G_N_ELEMENTS(signatures); i++) {
        size_t length = strlen(signatures[i].signature);
        if (count >= signatures[i].offset + length &&
            memcmp(bytes + signatures[i].offset, signatures[i].signature, length) == 0)
            return signatures[i].description;
    }
    if (is_clrprofiler_log(bytes, count))
        return "a CLRProfiler text log: open it in CLRProfiler or PerfView";
    return NULL;
}
