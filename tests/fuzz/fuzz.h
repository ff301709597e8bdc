/* What the libFuzzer targets share. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include <glib.h>
#include <mprof/mprof.h>

#define MEMORY_LIMIT "max-memory=256M"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Options come from the header's starting date, which nothing checks. So any log is a seed, and
 * any finding is a log. */
static inline unsigned
choice(const uint8_t *data, size_t size, unsigned which)
{
    enum { START_DATE = 8 };
    return START_DATE + which < size ? data[START_DATE + which] : 0;
}

static inline void
check_message(const char *message)
{
    g_assert_true(*message && g_utf8_validate(message, -1, NULL));
    for (; *message; message++)
        g_assert_false(g_ascii_iscntrl(*message));
}

#endif
