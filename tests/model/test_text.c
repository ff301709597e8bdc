/* lib/support: writing and escaping text, and reading what users type. */
#include "lib/support/escape.h"
#include "lib/support/options.h"
#include "lib/support/units.h"
#include "tests/support/check.h"
#include "tests/support/run.h"

#include <inttypes.h>

static void
append(void *target, const void *bytes, size_t size)
{
    g_string_append_len(target, bytes, (gssize)size);
}

static text *
new_text(GString *target)
{
    text *t = g_new(text, 1);
    text_init(t, append, target);
    return t;
}

static void
write_both_ways(text *t, GString *expected, uint64_t value)
{
    text_decimal(t, value);
    text_char(t, ' ');
    text_signed(t, (int64_t)value);
    text_string(t, ", ");
    text_hex(t, value);
    g_string_append_printf(expected, "%" PRIu64 " %" PRId64 ", 0x%" PRIx64, value, (int64_t)value,
                           value);
}

static void
numbers_are_written_as_printf_writes_them(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autoptr(GString) written = g_string_new("");
    g_autoptr(GString) expected = g_string_new("");
    g_autofree text *t = new_text(written);
    uint64_t power_of_ten = 1;
    for (unsigned bit = 0; bit < 64; bit++, power_of_ten *= 10) {
        for (uint64_t near = 0; near < 3; near++) {
            write_both_ways(t, expected, (UINT64_C(1) << bit) + near - 2);
            write_both_ways(t, expected, power_of_ten + near - 1);
        }
        for (unsigned i = 0; i < 1000; i++) {
            uint64_t high = g_rand_int(random);
            write_both_ways(t, expected, (high << 32 | g_rand_int(random)) >> bit);
        }
    }
    text_flush(t);
    assert_int_equal(written->len, expected->len);
    assert_memory_equal(written->str, expected->str, expected->len);
}

static void
text_of_any_length_arrives_in_order(void **state G_GNUC_UNUSED)
{
    for (size_t size = TEXT_BUFFER_SIZE - 3; size <= TEXT_BUFFER_SIZE + 2; size++) {
        g_autoptr(GString) written = g_string_new("");
        g_autofree text *t = new_text(written);
        g_autofree char *filler = g_strnfill(size, 'x');
        text_char(t, '<');
        text_string(t, filler);
        text_printf(t, "%d>", 7);
        text_flush(t);
        assert_new_string_equal(g_strconcat("<", filler, "7>", NULL), written->str);
    }
}

static void
escaped_line_holds_nothing_that_drives_a_terminal(void **state G_GNUC_UNUSED)
{
    assert_new_string_equal(escape_line("Größe 計算"), "Größe 計算");
    assert_new_string_equal(escape_line("a\n\t\033[0m\177"), "a\\x0a\\x09\\x1b[0m\\x7f");
    assert_new_string_equal(escape_line("\xc2\x9b \xe2\x80\xa8"), "\\x9b \\u2028");
    assert_new_string_equal(escape_line("a\xff"), "a\ufffd");
}

static char *
json_string(const char *string)
{
    GString *written = g_string_new("");
    g_autofree text *t = new_text(written);
    text_json_string(t, string);
    text_flush(t);
    return g_string_free(written, FALSE);
}

static void
json_string_cannot_end_its_quotes_or_a_script(void **state G_GNUC_UNUSED)
{
    assert_new_string_equal(json_string(NULL), "null");
    assert_new_string_equal(json_string("List<é>"), "\"List<é>\"");
    assert_new_string_equal(json_string("\"\\\n"), "\"\\\"\\\\\\u000a\"");
    assert_new_string_equal(json_string("</script><!--"), "\"\\u003c/script>\\u003c!--\"");
    assert_new_string_equal(json_string("\xc3<"), "\"\ufffd<\"");
}

static void
amounts_are_shown_with_three_digits(void **state G_GNUC_UNUSED)
{
    assert_string_equal(format_count(0).text, "0");
    assert_string_equal(format_count(999).text, "999");
    assert_string_equal(format_count(UINT64_MAX).text, "18,446,744,073,709,551,615");
    assert_string_equal(format_bytes(999).text, "999 B");
    assert_string_equal(format_bytes(5360000).text, "5.36 MB");
    assert_string_equal(format_bytes(9999).text, "10.0 kB");
    assert_string_equal(format_bytes(999999).text, "1.00 MB");
    assert_string_equal(format_bytes(UINT64_MAX).text, "18446744 TB");
    assert_string_equal(format_time(21400000).text, "21.4 ms");
    assert_string_equal(format_time(UINT64_C(3600000000000)).text, "3600 s");
}

static void
amounts_are_read_as_people_type_them(void **state G_GNUC_UNUSED)
{
    uint64_t amount = 0;
    int64_t ns = 0;
    assert_true(parse_count(" 12 ", &amount) && amount == 12);
    assert_true(parse_bytes("4096", &amount) && amount == 4096);
    assert_true(parse_bytes("1.5 mb", &amount) && amount == 1500000);
    assert_true(parse_bytes("2GiB", &amount) && amount == UINT64_C(2) << 30);
    assert_true(parse_bytes("512K", &amount) && amount == 512 << 10);
    assert_true(parse_percent("2.5 %", &amount) && amount == 25000);
    assert_true(parse_time("1.5s", &ns) && ns == 1500000000);
    assert_true(parse_time("30µs", &ns) && ns == 30000);
    assert_true(parse_time("2min", &ns) && ns == 120000000000);
    assert_true(parse_time("0", &ns) && ns == 0);
}

static void
anything_else_is_no_amount(void **state G_GNUC_UNUSED)
{
    static const char *const wrong[] = {"",    ".",    "-1",    "1.2.3", "1,5",  "1e3",
                                        "nan", "0x10", "5 ssh", "ms",    "1 2s", "99999999999h"};
    uint64_t amount;
    int64_t ns;
    for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++) {
        assert_false(parse_count(wrong[i], &amount));
        assert_false(parse_bytes(wrong[i], &amount));
        assert_false(parse_percent(wrong[i], &amount));
        assert_false(parse_time(wrong[i], &ns));
    }
    assert_false(parse_time("5", &ns));
    assert_false(parse_percent("5", &amount));
    assert_false(parse_bytes("18446744073709551616", &amount));
}

static void
last_value_of_an_option_wins(void **state G_GNUC_UNUSED)
{
    const char *const *options = OPTIONS("to=1s", "top", "to=a=b", "empty=");
    assert_string_equal(options_get(options, "to"), "a=b");
    assert_string_equal(options_get(options, "top"), "yes");
    assert_string_equal(options_get(options, "empty"), "");
    assert_null(options_get(options, "t"));
    assert_null(options_get(NULL, "to"));
    assert_null(options_unknown(options, OPTIONS("to", "top", "empty")));
    assert_string_equal(options_unknown(options, OPTIONS("to", "empty")), "top");
}

static void
recorded_option_is_a_whole_word_outside_any_value(void **state G_GNUC_UNUSED)
{
    const char *given = "log:calls,calldepth=1,callspec=\"N:A,alloc\",output=C:sample\\,gc,"
                        "calldepth=2,heapshot-on-shutdown";
    g_autofree char *depth = recorded_option(given, "calldepth");
    g_autofree char *spec = recorded_option(given, "callspec");
    assert_string_equal(depth, "2");
    assert_string_equal(spec, "N:A,alloc");
    assert_true(was_recorded_with(given, "calls"));
    assert_true(was_recorded_with(given, "heapshot-on-shutdown"));
    assert_true(was_recorded_with("callspec=N:A", "callspec"));
    for (const char *const *key = OPTIONS("alloc", "sample", "gc", "heapshot", "log"); *key; key++)
        assert_false(was_recorded_with(given, *key));
    assert_false(was_recorded_with(NULL, "calls"));
}

static void
switch_is_yes_no_or_left_alone(void **state G_GNUC_UNUSED)
{
    bool on = false;
    assert_true(options_switch(OPTIONS("strict"), "strict", &on) && on);
    assert_true(options_switch(OPTIONS("other=no"), "strict", &on) && on);
    assert_true(options_switch(OPTIONS("strict=no"), "strict", &on) && !on);
    assert_false(options_switch(OPTIONS("strict=maybe"), "strict", &on));
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_written_as_printf_writes_them),
        cmocka_unit_test(text_of_any_length_arrives_in_order),
        cmocka_unit_test(escaped_line_holds_nothing_that_drives_a_terminal),
        cmocka_unit_test(json_string_cannot_end_its_quotes_or_a_script),
        cmocka_unit_test(amounts_are_shown_with_three_digits),
        cmocka_unit_test(amounts_are_read_as_people_type_them),
        cmocka_unit_test(anything_else_is_no_amount),
        cmocka_unit_test(last_value_of_an_option_wins),
        cmocka_unit_test(recorded_option_is_a_whole_word_outside_any_value),
        cmocka_unit_test(switch_is_yes_no_or_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
