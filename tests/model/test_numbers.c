/* The tuned decoding of variable-length numbers, against the values that the writer was given. */
#include "tests/model/story.h"
#include "tests/support/check.h"
#include "tests/support/log_encoding.h"

enum { METHODS = 256, EVENTS = 40000, LONGEST = 10 };

/* Every length in bits is as likely as any other. */
static uint64_t
any_length(GRand *random, int most_bits)
{
    uint64_t high = g_rand_int(random);
    return (high << 32 | g_rand_int(random)) >> (64 - g_rand_int_range(random, 1, most_bits + 1));
}

typedef struct written {
    uint16_t kind;
    int64_t time;
    uint64_t address; /* of an object */
    uint32_t number;  /* a method's index, or an object's size */
} written;

static written
write_random_event(log_writer *w, GRand *random, const uint64_t *methods)
{
    static const log_call_kind codes[] = {LOG_ENTER, LOG_LEAVE, LOG_UNWIND};
    /* Steps of 1 to 8 bytes forward, and steps back, which take 10. */
    if (w->now > INT64_C(1) << 50 || g_rand_int_range(random, 0, 8) == 0)
        log_at(w, (int64_t)any_length(random, 40));
    else
        log_wait(w, (int64_t)any_length(random, 54));

    written event = {(uint16_t)g_rand_int_range(random, 0, 4), w->now, 0,
                     (uint32_t)g_rand_int_range(random, 0, METHODS)};
    if (event.kind < G_N_ELEMENTS(codes)) {
        log_call_event(w, codes[event.kind], methods[event.number]);
        return event;
    }
    event.kind = MPROF_EVENT_ALLOCATION;
    event.address = any_length(random, 8 * (int)w->pointer_size) & ~UINT64_C(7);
    event.number = (uint32_t)any_length(random, 32) | 1;
    log_new(w, "Demo.Object", event.address, event.number);
    return event;
}

/* Gives each method its index as a name, and an address of its own. */
static void
define_methods(log_writer *w, GRand *random, uint64_t *methods)
{
    for (unsigned i = 0; i < METHODS; i++) {
        g_autofree char *name = g_strdup_printf("%u", i);
        uint64_t far = i < METHODS / 4 ? 0 : any_length(random, 8 * (int)w->pointer_size);
        methods[i] = (far & ~UINT64_C(0x1ff)) | (i + 1);
        log_jit(w, methods[i], 0, 0, name);
    }
}

static void
assert_same(const mprof_log *log, const mprof_event *event, const written *expected)
{
    assert_int_equal(event->kind, expected->kind);
    assert_int_equal(event->time, expected->time);
    if (event->kind == MPROF_EVENT_ALLOCATION) {
        assert_int_equal(event->allocation.address, expected->address);
        assert_int_equal(event->allocation.size, expected->number);
    } else {
        const char *name = mprof_log_method(log, event->call.method)->name;
        assert_int_equal(g_ascii_strtoull(name, NULL, 10), expected->number);
    }
}

static void
check_random_events(unsigned pointer_size, size_t buffer_limit)
{
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)buffer_limit);
    g_autoptr(log_writer) w = log_writer_new(17, pointer_size);
    uint64_t methods[METHODS];
    define_methods(w, random, methods);
    log_type(w, "Demo.Object");
    guint first = (guint)w->events;
    w->buffer_limit = SIZE_MAX;
    g_autofree written *expected = g_new(written, EVENTS);
    for (unsigned i = 0; i < EVENTS; i++) {
        expected[i] = write_random_event(w, random, methods);
        /* A thread of its own keeps each buffer in its place, whatever its times. */
        if (i % (buffer_limit / 12 + 1) == 0)
            log_thread(w, log_flush(w));
    }

    g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(mprof_event));
    g_autoptr(test_run) run = open_log(log_finish(w), NULL);
    pull_events(run, events);
    assert_ran(run);
    /* The longest steps overflow the clock. */
    assert_int_equal(run->summary->damage_count, find_damage(run->summary, "time_step") != NULL);
    assert_int_equal(events->len, first + EVENTS);
    for (guint i = 0; i < EVENTS; i++)
        assert_same(run->log, &g_array_index(events, mprof_event, first + i), &expected[i]);
}

static void
numbers_of_every_length_are_read_inside_long_buffers(void **state G_GNUC_UNUSED)
{
    check_random_events(8, 60000);
    check_random_events(4, 60000);
}

static void
numbers_of_every_length_are_read_at_the_ends_of_buffers(void **state G_GNUC_UNUSED)
{
    check_random_events(8, 1);
    check_random_events(8, 70);
    check_random_events(4, 40);
}

static void
put_padded(log_writer *w, unsigned value, unsigned length)
{
    for (unsigned i = 1; i <= length; i++, value = 0)
        put_byte(w, i < length ? value | 0x80 : value);
}

/* An enter whose time step of 5 and method step of 0 take that many bytes, then more calls. */
static test_run *
read_padded_enter(unsigned time_length, unsigned method_length, unsigned calls_after)
{
    g_autoptr(log_writer) w = log_writer_new(17, 8);
    log_method(w, "A");
    put_byte(w, LOG_ENTER);
    put_padded(w, 5, time_length);
    put_padded(w, 0, method_length);
    for (unsigned i = 0; i < calls_after; i++)
        log_call(w, "A", 0);
    log_flush(w);
    log_empty_buffer(w);
    return read_story(log_finish(w), NULL);
}

static void
number_may_be_padded_to_ten_bytes_and_no_more(void **state G_GNUC_UNUSED)
{
    for (unsigned time = 1; time <= LONGEST + 1; time++) {
        for (unsigned method = 1; method <= LONGEST + 1; method++) {
            for (unsigned calls_after = 0; calls_after <= 50; calls_after += 50) {
                g_autoptr(test_run) run = read_padded_enter(time, method, calls_after);
                bool valid = time <= LONGEST && method <= LONGEST;
                assert_int_equal(g_str_has_prefix(run->text, "1 5 enter A\n"), valid);
                assert_int_equal(run->summary->calls, valid ? 1 + calls_after : 0);
                assert_int_equal(run->summary->complete, valid);
            }
        }
    }
}

static void
number_does_not_run_on_into_the_next_buffer(void **state G_GNUC_UNUSED)
{
    static const uint8_t enter[] = {LOG_ENTER, 0x85, 0x80, 0x00, 0x80, 0x80, 0x00};
    for (size_t size = 1; size < sizeof enter; size++) {
        g_autoptr(log_writer) w = log_writer_new(17, 8);
        for (unsigned i = 0; i < 100; i++)
            log_call(w, "A", 1);
        log_raw(w, enter, size);
        log_flush(w);
        log_call(w, "A", 1);

        g_autoptr(test_run) run = read_through(log_finish(w), NULL);
        assert_int_equal(run->summary->calls, 101);
        assert_non_null(find_damage(run->summary, "bad_event"));
        assert_int_equal(find_damage(run->summary, "bad_event")->bytes, size);
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_of_every_length_are_read_inside_long_buffers),
        cmocka_unit_test(numbers_of_every_length_are_read_at_the_ends_of_buffers),
        cmocka_unit_test(number_may_be_padded_to_ten_bytes_and_no_more),
        cmocka_unit_test(number_does_not_run_on_into_the_next_buffer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
