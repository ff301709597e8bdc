#include "lib/decode/other_files.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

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
    {0, "\xff\xfe", "UTF-16 text (PowerShell's > makes that of a log, and ruins it)"},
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
