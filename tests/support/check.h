/* cmocka, with the headers it needs first, and a few more assertions. */
#ifndef TESTS_SUPPORT_CHECK_H
#define TESTS_SUPPORT_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>
#include <string.h>

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        if (!strstr(text, part))                                                                   \
            fail_msg("\"%s\" is not in \"%s\"", part, text);                                       \
    } while (0)

/* Compares a string that is then released with g_free(). */
#define assert_new_string_equal(made, expected)                                                    \
    do {                                                                                           \
        g_autofree char *made_string = (made);                                                     \
        assert_string_equal(made_string, expected);                                                \
    } while (0)

/* For a test_run. Shows the message of a run that failed. */
#define assert_ran(run) assert_string_equal((run)->error.message, "")

#define assert_failed(run, expected_status, message_part)                                          \
    do {                                                                                           \
        assert_contains((run)->error.message, message_part);                                       \
        assert_int_equal((run)->status, expected_status);                                          \
    } while (0)

#endif
