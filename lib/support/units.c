#include "lib/support/units.h"

#include <glib.h>
#include <inttypes.h>
#include <string.h>

typedef struct {
    const char *name;
    uint64_t factor;
} unit;

short_text
format_count(uint64_t count)
{
    char digits[24];
    int length = g_snprintf(digits, sizeof digits, "%" PRIu64, count);
    short_text result = {{0}};
    char *at = result.text;
    for (int i = 0; i < length; i++) {
        if (i && (length - i) % 3 == 0)
            *at++ = ',';
        *at++ = digits[i];
    }
    return result;
}

/* Three significant digits, in the first of the units that leaves less than 1000. */
static short_text
format_scaled(uint64_t amount, const char *const *names)
{
    double value = (double)amount;
    const char *const *name = names;
    for (; value >= 999.5 && name[1]; name++)
        value /= 1000;
    const char *format = name == names || value >= 99.95 ? "%.0f"
                         : value >= 9.995                ? "%.1f"
                                                         : "%.2f";
    char number[24];
    short_text result;
    g_snprintf(result.text, sizeof result.text, "%s %s",
               g_ascii_formatd(number, sizeof number, format, value), *name);
    return result;
}

short_text
format_bytes(uint64_t bytes)
{
    return format_scaled(bytes, (const char *const[]){"B", "kB", "MB", "GB", "TB", NULL});
}

short_text
format_time(uint64_t ns)
{
    return format_scaled(ns, (const char *const[]){"ns", "us", "ms", "s", NULL});
}

static bool
parse_scaled(const char *typed, const unit *units, uint64_t *result)
{
    g_autofree char *copy = g_strstrip(g_strdup(typed));
    size_t length = strspn(copy, "0123456789.");
    char *end;
    double value = g_ascii_strtod(copy, &end);
    if (!length || end != copy + length)
        return false;
    g_strchug(end);
    for (; units->name; units++) {
        double scaled = value * (double)units->factor + 0.5;
        if (g_ascii_strcasecmp(end, units->name) == 0 && scaled < 9e18) {
            *result = (uint64_t)scaled;
            return true;
        }
    }
    *result = 0;
    return value == 0 && !*end;
}

bool
parse_count(const char *typed, uint64_t *count)
{
    g_autofree char *copy = g_strstrip(g_strdup(typed));
    guint64 value = 0;
    bool valid = g_ascii_string_to_unsigned(copy, 10, 0, INT64_MAX, &value, NULL);
    *count = value;
    return valid;
}

bool
parse_bytes(const char *typed, uint64_t *bytes)
{
    static const unit units[] = {{"", 1},
                                 {"B", 1},
                                 {"kB", 1000},
                                 {"MB", 1000000},
                                 {"GB", 1000000000},
                                 {"K", 1 << 10},
                                 {"M", 1 << 20},
                                 {"G", 1 << 30},
                                 {"T", 1ULL << 40},
                                 {"TB", 1000000000000},
                                 {"KiB", 1 << 10},
                                 {"MiB", 1 << 20},
                                 {"GiB", 1 << 30},
                                 {"TiB", 1ULL << 40},
                                 {NULL, 0}};
    return parse_scaled(typed, units, bytes);
}

bool
parse_time(const char *typed, int64_t *ns)
{
    static const unit units[] = {{"ns", 1},
                                 {"us", 1000},
                                 {"\u00b5s", 1000},
                                 {"\u03bcs", 1000},
                                 {"ms", 1000000},
                                 {"s", 1000000000},
                                 {"sec", 1000000000},
                                 {"m", 60000000000},
                                 {"min", 60000000000},
                                 {"h", 3600000000000},
                                 {NULL, 0}};
    uint64_t value = 0;
    bool valid = parse_scaled(typed, units, &value);
    *ns = (int64_t)value;
    return valid;
}

bool
parse_percent(const char *typed, uint64_t *millionths)
{
    static const unit units[] = {{"%", 10000}, {NULL, 0}};
    return parse_scaled(typed, units, millionths);
}
