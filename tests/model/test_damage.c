/* Each kind of damage: what is lost, what is kept, and what is reported. */
#include "tests/model/corrupt.h"
#include "tests/model/versions.h"
#include "tests/support/log_encoding.h"
#include "tests/support/real_logs.h"

enum { BUFFERS = 5, CALLS = 10, UNKNOWN_EVENT = 0x0f };

/* Buffers of ten calls each, of which only the first defines a name. */
typedef struct sample_log {
    GBytes *bytes;
    size_t starts[BUFFERS + 1];
} sample_log;

static sample_log
write_buffers(log_writer *w)
{
    sample_log log = {.starts = {log_flush(w)}};
    for (unsigned buffer = 1; buffer <= BUFFERS; buffer++) {
        for (unsigned call = 0; call < CALLS; call++)
            log_call(w, "A", 1000);
        log.starts[buffer] = log_flush(w);
    }
    log.bytes = log_finish(w);
    return log;
}

static void
assert_damage(const test_run *run, const char *kind, uint64_t offset, uint64_t bytes,
              uint64_t count)
{
    assert_int_equal(run->status, MPROF_END);
    assert_false(run->summary->complete);
    assert_int_equal(run->summary->damage_count, 1);
    const mprof_damage *damage = run->summary->damage;
    assert_string_equal(damage->kind, kind);
    assert_int_equal(damage->offset, offset);
    assert_int_equal(damage->bytes, bytes);
    assert_int_equal(damage->count, count);
    g_auto(GStrv) around_cause = g_strsplit(run->warnings->str, damage->cause, 0);
    assert_int_equal(g_strv_length(around_cause), 2); /* so it was warned of once */
}

/* Both orders must tell the same of a log, and "strict" must refuse it. Takes the log over. */
static void
assert_loses(GBytes *damaged, unsigned calls, const char *kind, size_t start, size_t bytes)
{
    g_autoptr(GBytes) log = damaged;
    for (unsigned by_time = 0; by_time <= 1; by_time++) {
        const char *order = by_time ? "order=time" : "order=file";
        g_autoptr(test_run) run = read_through(log, OPTIONS(order));
        assert_damage(run, kind, start, bytes, 1);
        assert_int_equal(run->summary->calls, BUFFERS * CALLS - calls);
        g_autoptr(test_run) strict = read_through(log, OPTIONS(order, "strict"));
        assert_int_equal(strict->status, MPROF_ERROR_DAMAGED);
    }
}

static void
cut_at_any_byte_loses_only_the_buffer_it_is_in(log_writer *w)
{
    sample_log log = write_buffers(w);
    for (size_t size = log.starts[3] + 1; size < log.starts[4]; size++) {
        assert_loses(g_bytes_new_from_bytes(log.bytes, 0, size), 2 * CALLS, "cut", log.starts[3],
                     size - log.starts[3]);
    }
}

static void
loss_that_lands_a_length_on_a_later_header_spares_the_buffer_between(log_writer *w)
{
    sample_log log = write_buffers(w);
    size_t lost = log.starts[4] - log.starts[3];
    size_t size = g_bytes_get_size(log.bytes);
    char *bytes = g_memdup2(g_bytes_get_data(log.bytes, NULL), size);
    /* As if the buffer had been longer by the next one's size, and lost that much. */
    uint32_t length =
        GUINT32_TO_LE((uint32_t)(log.starts[3] - log.starts[2] - LOG_BUFFER_HEADER_SIZE + lost));
    memcpy(bytes + log.starts[2] + 4, &length, sizeof length);
    assert_loses(g_bytes_new_take(bytes, size), CALLS, "unreadable", log.starts[2],
                 log.starts[3] - log.starts[2]);
}

static void
cut_in_the_header_leaves_nothing_to_read(log_writer *w)
{
    sample_log log = write_buffers(w);
    for (size_t size = 1; size < log.starts[0]; size++) {
        g_autoptr(GBytes) cut = g_bytes_new_from_bytes(log.bytes, 0, size);
        g_autoptr(test_run) run = open_log(cut, NULL);
        assert_null(run->reader);
        if (size >= 4)
            assert_failed(run, MPROF_ERROR_DAMAGED, "header");
    }
}

static void
cut_between_buffers_shows_only_in_the_shutdown(log_writer *w)
{
    log_thread_begin(w, LOG_MAIN_THREAD, "Main");
    log_call(w, "A", 10);
    g_autoptr(test_run) run = read_through(log_finish(w), OPTIONS("strict"));
    assert_int_equal(run->status, MPROF_END);
    assert_true(run->summary->complete);
    assert_int_equal(run->summary->clean_shutdown, 0);
}

static void
tail_of_zeros_costs_no_event(log_writer *w)
{
    static const char zeros[5000];
    sample_log log = write_buffers(w);
    size_t end = log.starts[BUFFERS];
    assert_loses(replace_bytes(log.bytes, end, end, zeros, sizeof zeros), 0, "unreadable", end,
                 sizeof zeros);
}

/* As a power cut leaves a file. Five zeros have the form of an allocation. */
static void
zeros_inside_a_buffer_are_not_events(log_writer *w)
{
    static const char zeros[500];
    log_call(w, "Kept", 1);
    log_raw(w, zeros, sizeof zeros);
    g_autoptr(test_run) run = read_through(log_finish(w), NULL);
    assert_damage(run, "bad_event", g_bytes_get_size(w->finished) - sizeof zeros, sizeof zeros, 1);
    assert_int_equal(run->summary->allocations, 0);
}

static void
bytes_added_between_buffers_cost_no_event(log_writer *w)
{
    static const char junk[] = "a stray line from the program, with \001LP in it\n";
    sample_log log = write_buffers(w);
    assert_loses(replace_bytes(log.bytes, log.starts[2], log.starts[2], junk, sizeof junk), 0,
                 "unreadable", log.starts[2], sizeof junk);
}

static void
buffer_that_lost_bytes_is_dropped_and_the_next_is_found(log_writer *w)
{
    sample_log log = write_buffers(w);
    size_t length = log.starts[3] - log.starts[2];
    for (size_t lost = 1; lost < length - LOG_BUFFER_HEADER_SIZE; lost += 7) {
        assert_loses(replace_bytes(log.bytes, log.starts[3] - lost, log.starts[3], NULL, 0), CALLS,
                     "unreadable", log.starts[2], length - lost);
    }
}

static void
buffer_with_a_changed_magic_is_dropped(log_writer *w)
{
    sample_log log = write_buffers(w);
    assert_loses(replace_bytes(log.bytes, log.starts[2], log.starts[2] + 1, "?", 1), CALLS,
                 "unreadable", log.starts[2], log.starts[3] - log.starts[2]);
}

static GBytes *
with_length(const sample_log *log, unsigned buffer, uint32_t length)
{
    uint32_t stored = GUINT32_TO_LE(length);
    return replace_bytes(log->bytes, log->starts[buffer] + 4, log->starts[buffer] + 8, &stored, 4);
}

static void
wrong_length_does_not_swallow_the_buffers_after_it(log_writer *w)
{
    sample_log log = write_buffers(w);
    size_t length = log.starts[2] - log.starts[1];
    assert_loses(with_length(&log, 1, 1 << 20), CALLS, "unreadable", log.starts[1], length);
    assert_loses(with_length(&log, 1, UINT32_MAX), CALLS, "oversized_buffer", log.starts[1],
                 length);
}

static void
buffer_magic_inside_a_name_is_no_damage(log_writer *w)
{
    log_call(w, "Demo:" LOG_BUFFER_MAGIC "\001\001\001\001 and enough more for a whole header ()",
             1);
    g_autoptr(test_run) run = read_through(write_buffers(w).bytes, OPTIONS("strict"));
    assert_int_equal(run->status, MPROF_END);
    assert_int_equal(run->summary->calls, BUFFERS * CALLS + 1);
}

static void
unknown_event_loses_the_rest_of_its_buffer(log_writer *w)
{
    size_t first_end = 0;
    for (unsigned buffer = 0; buffer < 3; buffer++) {
        log_call(w, "Kept", 1);
        log_raw(w, (const uint8_t[]){UNKNOWN_EVENT, 0, LOG_ENTER, 0, 0}, 5);
        size_t end = log_flush(w);
        first_end = first_end ? first_end : end;
    }
    g_autoptr(test_run) run = read_through(log_finish(w), NULL);
    assert_damage(run, "bad_event", first_end - 5, 15, 3);
    assert_contains(run->summary->damage->cause, "0x0f");
    assert_int_equal(run->summary->calls, 3);
}

static void
event_of_a_later_version_is_unknown(log_writer *w)
{
    log_call(w, "Kept", 1);
    unsigned version = w->version;
    w->version = LOG_NEWEST;
    log_aot_id(w, "id");
    w->version = version;
    g_autoptr(test_run) run = read_through(log_finish(w), NULL);
    assert_damage(run, "bad_event", g_bytes_get_size(w->finished) - 5, 5, 1);
}

static void
count_larger_than_its_buffer_allocates_nothing(log_writer *w)
{
    static const unsigned codes[] = {0x31 /* moves */, 0x36 /* roots */, 0x37 /* counters */};
    for (size_t i = 0; i < G_N_ELEMENTS(codes); i++) {
        for (unsigned bits = 28; bits < 64; bits += 4) {
            (codes[i] == 0x31 ? put_event : put_once_timeless_event)(w, codes[i]);
            put_uleb(w, UINT64_C(1) << bits);
            log_raw(w, "\0\0\0\0\0\0\0\0", 8);
            log_flush(w);
        }
    }
    log_call(w, "Kept", 1);
    g_autoptr(test_run) run = read_through(log_finish(w), OPTIONS("max-memory=32M"));
    assert_int_equal(run->status, MPROF_END);
    assert_int_equal(run->summary->damage->count, 27);
    assert_int_equal(run->summary->calls, 1);
}

static void
after_a_gap_no_event_has_the_wrong_caller(log_writer *w)
{
    log_method(w, "Work");
    log_enter(w, "Old");
    log_raw(w, &(uint8_t){UNKNOWN_EVENT}, 1);
    log_at(w, 10);
    log_leave(w, "Old");
    log_flush(w);
    log_at(w, 20);
    log_call(w, "Work", 5);
    log_thread(w, LOG_MAIN_THREAD + 1);
    log_call(w, "Work", 5);

    g_autoptr(test_run) run = read_story(log_finish(w), OPTIONS("stacks", "order=time"));
    assert_contains(run->text, " gap\n");
    assert_contains(run->text, "1 0 leave Old 0 repaired\n");
    assert_contains(run->text, "1 20 enter [callers lost];Work\n");
    /* The damaged buffer's header was whole, so other threads lost nothing. */
    assert_contains(run->text, "2 25 enter Work\n");
}

static void
gap_of_unknown_owner_affects_every_thread(log_writer *w)
{
    static const char junk[200] = "in place of a buffer";
    w->tick = 1;
    for (unsigned step = 0; step < 4; step++) {
        log_thread(w, LOG_MAIN_THREAD + step % 2);
        log_enter(w, step < 2 ? "Old" : "Work");
        log_flush(w);
        if (step == 1)
            log_junk(w, junk, sizeof junk);
    }
    for (unsigned by_time = 0; by_time <= 1; by_time++) {
        g_autoptr(test_run) run =
            read_story(log_finish(w), OPTIONS("stacks", by_time ? "order=time" : "order=file"));
        assert_contains(run->text, "1 4 enter [callers lost];Work\n");
        assert_contains(run->text, "2 5 enter [callers lost];Work\n");
    }
}

static void
write_shot(log_writer *w, unsigned objects, bool whole)
{
    log_pause_begin(w, 1);
    log_heap_start(w);
    for (unsigned i = 1; i <= objects; i++)
        log_heap_object(w, log_type(w, "T"), 0x1000 * (uint64_t)i, 16, 1, NULL, 0);
    if (whole) {
        log_heap_end(w);
        log_pause_end(w, 1);
    }
}

static void
assert_only_shot_has(log_writer *w, unsigned objects, unsigned left_out)
{
    g_autoptr(test_run) run = RUN(log_finish(w), .needs = MPROF_NEED_HEAP);
    assert_ran(run);
    assert_int_equal(run->summary->heapshot_count, 1);
    assert_int_equal(run->summary->heapshots[0].objects, objects);
    assert_non_null(find_damage(run->summary, "unfinished_heapshot"));
    assert_int_equal(find_damage(run->summary, "unfinished_heapshot")->count, left_out);
    assert_contains(run->warnings->str, "heap shot");
}

static void
heap_shot_that_never_ends_is_left_out(log_writer *w)
{
    w->tick = 1;
    write_shot(w, 1, false);
    write_shot(w, 2, true);
    write_shot(w, 3, false);
    assert_only_shot_has(w, 2, 2);
}

/* The objects that it lost would otherwise pass for dead. */
static void
heap_shot_with_a_hole_is_left_out(log_writer *w)
{
    w->tick = 1;
    write_shot(w, 2, true);
    write_shot(w, 1, false);
    log_raw(w, &(uint8_t){UNKNOWN_EVENT}, 1);
    log_flush(w);
    log_heap_end(w);
    log_pause_end(w, 1);
    assert_only_shot_has(w, 2, 1);
}

static void
gzip_without_its_trailer_or_with_a_wrong_one_is_damaged(log_writer *w)
{
    sample_log log = write_buffers(w);
    g_autoptr(GBytes) packed = gzip_bytes(log.bytes);
    size_t size = g_bytes_get_size(packed), end = log.starts[BUFFERS];
    assert_loses(g_bytes_new_from_bytes(packed, 0, size - 8), 0, "cut", end, 0);
    assert_loses(replace_bytes(packed, size - 4, size, "junk", 4), 0, "gzip", end, 0);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        IN_VERSIONS(cut_at_any_byte_loses_only_the_buffer_it_is_in, 17, 17),
        IN_EVERY_VERSION(loss_that_lands_a_length_on_a_later_header_spares_the_buffer_between),
        IN_EVERY_VERSION(cut_in_the_header_leaves_nothing_to_read),
        IN_VERSIONS(cut_between_buffers_shows_only_in_the_shutdown, 11, 17),
        IN_EVERY_VERSION(tail_of_zeros_costs_no_event),
        IN_EVERY_VERSION(zeros_inside_a_buffer_are_not_events),
        IN_EVERY_VERSION(bytes_added_between_buffers_cost_no_event),
        IN_VERSIONS(buffer_that_lost_bytes_is_dropped_and_the_next_is_found, 12, 17),
        IN_EVERY_VERSION(buffer_with_a_changed_magic_is_dropped),
        IN_EVERY_VERSION(wrong_length_does_not_swallow_the_buffers_after_it),
        IN_EVERY_VERSION(buffer_magic_inside_a_name_is_no_damage),
        IN_EVERY_VERSION(unknown_event_loses_the_rest_of_its_buffer),
        IN_VERSIONS(event_of_a_later_version_is_unknown, 4, 15),
        IN_EVERY_VERSION(count_larger_than_its_buffer_allocates_nothing),
        IN_EVERY_VERSION(after_a_gap_no_event_has_the_wrong_caller),
        IN_EVERY_VERSION(gap_of_unknown_owner_affects_every_thread),
        IN_EVERY_VERSION(heap_shot_that_never_ends_is_left_out),
        IN_EVERY_VERSION(heap_shot_with_a_hole_is_left_out),
        IN_VERSIONS(gzip_without_its_trailer_or_with_a_wrong_one_is_damaged, 17, 17),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
