/* The stated limits, input without end, and memory that runs out at any point. */
#include "lib/model/paths.h"
#include "tests/model/feed.h"
#include "tests/model/story.h"
#include "tests/support/check.h"
#include "tests/support/crafted_logs.h"
#include "tests/support/real_logs.h"

/* As docs/damage.md states them. */
enum { BUFFER_LENGTH = 16 << 20, NAME_LENGTH = 64 << 10, STACK_DEPTH = 2000000, THREADS = 1000000 };

/* Reads with stacks. A NULL name means that the log is within the limit. */
static void
assert_limit(log_writer *w, const char *name)
{
    g_autoptr(test_run) run = read_through(log_finish(w), OPTIONS("stacks"));
    if (name) {
        assert_failed(run, MPROF_ERROR_LIMIT, name);
    } else {
        assert_ran(run);
        assert_int_equal(run->summary->events, w->events);
    }
}

static void
name_may_be_as_long_as_its_limit(void **state G_GNUC_UNUSED)
{
    uint64_t (*const definers[])(log_writer *, const char *) = {log_method, log_type};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(definers); i++) {
        g_autoptr(log_writer) w = log_writer_new(17, 8);
        g_autofree char *name = g_strnfill(NAME_LENGTH + i % 2, 'x');
        definers[i / 2](w, name);
        assert_limit(w, i % 2 ? "name length" : NULL);
    }
}

static void
stack_may_be_as_deep_as_its_limit(void **state G_GNUC_UNUSED)
{
    for (unsigned excess = 0; excess <= 1; excess++) {
        g_autoptr(log_writer) w = log_writer_new(17, 8);
        uint64_t method = log_method(w, "A");
        for (unsigned i = 0; i < STACK_DEPTH + excess; i++)
            log_call_event(w, LOG_ENTER, method);
        assert_limit(w, excess ? "stack depth" : NULL);
    }
}

static void
backtrace_is_held_to_the_same_depth(void **state G_GNUC_UNUSED)
{
    g_autoptr(log_writer) w = log_writer_new(17, 8);
    uint64_t *frames = g_new0(uint64_t, STACK_DEPTH + 1);
    log_jit(w, 0, 0, 0, "A");
    log_frames(w, frames, STACK_DEPTH + 1);
    g_free(frames);
    log_throw(w, 0x1000);
    assert_limit(w, "stack depth");
}

static void
threads_past_their_limit_are_refused(void **state G_GNUC_UNUSED)
{
    g_autoptr(log_writer) w = log_writer_new(17, 8);
    for (unsigned i = 0; i <= THREADS; i++) {
        log_thread_event(w, LOG_LOAD, w->thread, NULL);
        log_thread_event(w, LOG_UNLOAD, w->thread, NULL);
        log_wait(w, 1);
    }
    assert_limit(w, "threads");
}

static void
buffer_past_its_limit_is_skipped_by_name(void **state G_GNUC_UNUSED)
{
    enum { NAME = 1000 };
    g_autofree char *name = g_strnfill(NAME - 5, 'x');
    for (unsigned excess = 0; excess <= 1; excess++) {
        g_autoptr(log_writer) w = log_writer_new(17, 8);
        w->buffer_limit = SIZE_MAX;
        for (unsigned i = 0; i < BUFFER_LENGTH / NAME + excess; i++)
            log_symbol(w, 0, 0, name);
        log_flush(w);
        log_call(w, "Kept", 1);

        g_autoptr(test_run) run = read_through(log_finish(w), NULL);
        assert_int_equal(run->summary->calls, 1);
        assert_int_equal(run->summary->complete, !excess);
        if (excess)
            assert_contains(run->warnings->str, "buffer length");
    }
}

/* A log of one call, and then those bytes for ever, as they are or in gzip members. */
static void
assert_stopped(GBytes *repeated, const char *order, bool compressed)
{
    g_autoptr(log_writer) w = log_writer_new(17, 8);
    log_call(w, "A", 1);
    GBytes *(*pack)(GBytes *) = compressed ? gzip_bytes : g_bytes_ref;
    g_autoptr(GBytes) head = pack(log_finish(w));
    g_autoptr(GBytes) tail = pack(repeated);
    feed source = {.head = head, .repeated = tail};

    g_autoptr(test_run) run = open_feed(&source, OPTIONS(order, "max-memory=24M"));
    pull_events(run, NULL);
    assert_failed(run, MPROF_ERROR_LIMIT, "max-memory");
    assert_in_range(source.given, 1, compressed ? 4 << 20 : 64 << 20);
}

static void
endless_zeros_are_stopped(void **state G_GNUC_UNUSED)
{
    g_autoptr(GBytes) zeros = g_bytes_new_take(g_malloc0(1 << 20), 1 << 20);
    assert_stopped(zeros, "order=file", true);
    assert_stopped(zeros, "order=time", true);
    assert_stopped(zeros, "order=file", false);
}

static void
endless_buffers_are_stopped_by_the_spool(void **state G_GNUC_UNUSED)
{
    g_autoptr(log_writer) w = log_writer_new(17, 8);
    g_autofree char *name = g_strnfill(1000, 'x');
    size_t header = log_flush(w);
    for (unsigned i = 0; i < 500; i++)
        log_symbol(w, 0, 0, name);
    size_t end = log_flush(w);
    g_autoptr(GBytes) buffers = g_bytes_new_from_bytes(log_finish(w), header, end - header);
    assert_stopped(buffers, "order=time", true);
    assert_stopped(buffers, "order=time", false);
}

/* Trying each of the headers to its claimed end would take hours. */
static void
file_of_nothing_but_headers_is_read_in_one_pass(void **state G_GNUC_UNUSED)
{
    static const char patterns[][12] = {
        LOG_BUFFER_MAGIC LOG_BUFFER_MAGIC LOG_BUFFER_MAGIC,
        LOG_BUFFER_MAGIC "\x01\x00\x20\x00\x23\x00\x00\x23", /* 2 MiB long, and never aligned */
        LOG_BUFFER_MAGIC "\xff\xff\xff\x00\x23\x00\x00\x23", /* longer than the file */
    };
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++) {
        g_autoptr(log_writer) w = log_writer_new(17, 8);
        for (unsigned copy = 0; copy < 400000; copy++)
            log_junk(w, patterns[i], sizeof patterns[i]);
        log_call(w, "Kept", 1);
        g_autoptr(test_run) run = read_through(log_finish(w), NULL);
        assert_int_equal(run->status, MPROF_END);
        assert_false(run->summary->complete);
        assert_int_equal(run->summary->kinds[MPROF_EVENT_JIT].events, 1);
    }
}

/* "Ab" and "BA" are the same to the usual hash of strings. In one chain, these take minutes. */
static void
names_that_are_made_to_collide_are_told_apart(void **state G_GNUC_UNUSED)
{
    enum { BITS = 17 };
    g_autoptr(log_writer) w = log_writer_new(17, 8);
    g_autoptr(GString) name = g_string_new(NULL);
    for (uint32_t number = 0; number < 1 << BITS; number++) {
        g_string_truncate(name, 0);
        for (unsigned bit = 0; bit < BITS; bit++)
            g_string_append(name, number >> bit & 1 ? "Ab" : "BA");
        log_jit(w, 8 + 8 * (uint64_t)number, 0, 0, name->str);
    }
    g_autoptr(test_run) run = read_through(log_finish(w), NULL);
    assert_int_equal(run->summary->methods, 1 << BITS);
}

/* Each small buffer is due just after a large one is spent, and stays open to the end. */
static void
idle_threads_do_not_keep_the_memory_of_large_buffers(void **state G_GNUC_UNUSED)
{
    enum { IDLE = 1000, CALLS = 2000, END = IDLE * (CALLS + 1) * 2 };
    g_autoptr(log_writer) w = log_writer_new(17, 8);
    uint64_t method = log_method(w, "A");
    w->tick = 1;
    for (unsigned i = 1; i <= IDLE; i++) {
        log_thread(w, LOG_MAIN_THREAD);
        for (unsigned call = 0; call < 2 * CALLS; call++)
            log_call_event(w, call % 2 ? LOG_LEAVE : LOG_ENTER, method);
        log_flush(w);
        log_thread(w, LOG_MAIN_THREAD + i);
        log_call_event(w, LOG_ENTER, method);
        int64_t now = w->now;
        log_at(w, END);
        log_call_event(w, LOG_LEAVE, method);
        log_flush(w);
        log_at(w, now);
    }
    g_autoptr(test_run) run = read_through(log_finish(w), OPTIONS("order=time", "max-memory=24M"));
    assert_ran(run);
}

/* Returns whether the memory was enough. */
static bool
convert_within(GBytes *log, const mprof_emitter *emitter, size_t memory, const test_run *expected)
{
    g_autofree char *option = g_strdup_printf("max-memory=%zu", memory);
    g_autoptr(test_run) run = RUN(log, .emitter = emitter, .reader = OPTIONS(option, "jobs=1"));
    if (run->status != MPROF_OK) {
        assert_failed(run, MPROF_ERROR_LIMIT, "max-memory");
        return false;
    }
    assert_int_equal(run->size, expected->size);
    assert_memory_equal(run->text, expected->text, run->size);
    return true;
}

/* Small allocations come last, so the sweep is finest just below what is enough. */
static void
sweep_memory(GBytes *log, const mprof_emitter *emitter)
{
    g_autoptr(test_run) expected = RUN(log, .emitter = emitter);
    assert_ran(expected);
    size_t too_little = 1, enough = 256 << 20;
    assert_false(convert_within(log, emitter, too_little, expected));
    while (enough - too_little > 16) {
        size_t middle = (too_little + enough) / 2;
        *(convert_within(log, emitter, middle, expected) ? &enough : &too_little) = middle;
    }
    for (size_t lack = 16; lack < enough; lack += MAX(lack / 24, 48))
        convert_within(log, emitter, enough - lack, expected);
}

static void
too_little_memory_fails_by_name_and_never_changes_an_output(void **state G_GNUC_UNUSED)
{
    g_autoptr(log_writer) w = log_writer_new(17, 8);
    craft_everything(w);
    g_autoptr(GBytes) coverage = real_log("cases/covered");
    mprof_registry *registry = mprof_registry_new();
    for (size_t i = 0; mprof_registry_get(registry, i); i++)
        sweep_memory(g_str_equal(mprof_registry_get(registry, i)->name, "lcov") ? coverage
                                                                                : log_finish(w),
                     mprof_registry_get(registry, i));
    mprof_registry_free(registry);
}

/* A log with that many would take minutes, so the trie only claims to have them. */
static void
call_paths_past_their_limit_are_refused(void **state G_GNUC_UNUSED)
{
    mprof_error failure = {0};
    paths trie_of_paths;
    paths_init(&trie_of_paths, NULL, &failure);
    uint32_t root = paths_add_root(&trie_of_paths, 1);
    trie_of_paths.nodes.count = 100000000 + 1;
    assert_int_equal(paths_child(&trie_of_paths, root, 1), 0);
    assert_int_equal(failure.status, MPROF_ERROR_LIMIT);
    assert_contains(failure.message, "call paths");
    paths_clear(&trie_of_paths);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(name_may_be_as_long_as_its_limit),
        cmocka_unit_test(stack_may_be_as_deep_as_its_limit),
        cmocka_unit_test(backtrace_is_held_to_the_same_depth),
        cmocka_unit_test(threads_past_their_limit_are_refused),
        cmocka_unit_test(call_paths_past_their_limit_are_refused),
        cmocka_unit_test(buffer_past_its_limit_is_skipped_by_name),
        cmocka_unit_test(endless_zeros_are_stopped),
        cmocka_unit_test(endless_buffers_are_stopped_by_the_spool),
        cmocka_unit_test(file_of_nothing_but_headers_is_read_in_one_pass),
        cmocka_unit_test(names_that_are_made_to_collide_are_told_apart),
        cmocka_unit_test(idle_threads_do_not_keep_the_memory_of_large_buffers),
        cmocka_unit_test(too_little_memory_fails_by_name_and_never_changes_an_output),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
