/* Survivor analysis in the first pass, against the one in a pass of its own. */
#include "lib/heap/heap.h"
#include "lib/pipeline/reader.h"
#include "tests/support/check.h"
#include "tests/support/log_writer.h"
#include "tests/support/real_logs.h"
#include "tests/support/run.h"

enum { YOUNG = 0x10000, PINNED = YOUNG + 32, OLD = 0x900000, OTHER_THREAD = 0x8000 };

typedef struct {
    bool first_pass_did;
    size_t survivors; /* by the pass of its own */
} outcome;

static void
run_pass(mprof_reader *r, mprof_heap *heap, bool is_first)
{
    mprof_event *events;
    size_t count;
    survivors_begin(&heap->survivors, is_first);
    while (reader_next_events(r, &events, &count)) {
        if (is_first)
            heap_layout_note(&heap->layout, events, count);
        survivors_note(&heap->survivors, events, count);
    }
    assert_true(reader_is_sound(r));
    if (is_first)
        heap_finalize_layout(heap);
    survivors_end(&heap->survivors);
}

/* The first pass also follows what is allocated elsewhere. A key starts with an address's low bits.
 */
static size_t
count_in_nursery(const intmap *survivors, span nursery)
{
    size_t count = 0;
    for (size_t i = 0; i < survivors->capacity; i++) {
        uint64_t distance = (survivors->slots[i].key - (nursery.start / 8 << 30)) >> 30;
        count += survivors->slots[i].value && distance * 8 < nursery.end - nursery.start;
    }
    return count;
}

/* Where the first pass trusts its result, the two must be equal. */
static outcome
compare_passes(GBytes *log)
{
    g_autoptr(test_run) run = open_log(log, NULL);
    mprof_heap *heap = heap_new(&run->reader->log);
    reader_begin_pass(
        run->reader,
        (pass_setup){.mode = {CALLS_FIRST_USES, OBJECTS_COALESCED_IF_OLD, LOOPS_FASTEST}},
        REREAD_LIKELY);
    run_pass(run->reader, heap, true);
    bool trusted = heap->survivors.is_complete;
    intmap early = heap->survivors.last_pause;
    heap->survivors.last_pause = (intmap){0};
    reader_begin_pass(run->reader, (pass_setup){.mode.calls = CALLS_FIRST_USES}, REREAD_NEVER);
    run_pass(run->reader, heap, false);
    const intmap *late = &heap->survivors.last_pause;
    outcome result = {trusted, late->count};
    if (trusted)
        assert_int_equal(count_in_nursery(&early, heap->layout.nursery), late->count);
    for (size_t i = 0; trusted && i < late->capacity; i++)
        if (late->slots[i].value)
            assert_int_equal(intmap_get(&early, late->slots[i].key), late->slots[i].value);
    intmap_clear(&run->reader->log.budget, &early);
    heap_free(heap);
    return result;
}

static void
real_logs_of_mono_6_need_no_pass_of_their_own(void **state G_GNUC_UNUSED)
{
    static const char *const names[] = {"alloc-6.8",   "churn-6.8", "compact-6.12",
                                        "domains-6.8", "full-6.8",  "service-6.8"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(GBytes) log = real_log(names[i]);
        outcome result = compare_passes(log);
        assert_true(result.first_pass_did);
        assert_true(result.survivors > 0);
    }
}

static void
real_logs_that_hide_something_from_the_first_pass_get_one(void **state G_GNUC_UNUSED)
{
    static const char *const names[] = {"calls-5.14", "compact-4.8", "full-4.8"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(GBytes) log = real_log(names[i]);
        assert_false(compare_passes(log).first_pass_did);
    }
}

static void
collect(log_writer *w, uint64_t from, uint64_t to)
{
    log_thread(w, LOG_MAIN_THREAD);
    log_pause_begin(w, 0);
    log_move(w, from, to);
    log_pause_end(w, 0);
}

/* One object is promoted. The one at PINNED stays, and nothing yet tells whether it is alive. */
static log_writer *
start_log(void)
{
    log_writer *w = log_writer_new(17, 8);
    w->tick = 10;
    log_new(w, "A", YOUNG, 32);
    log_new(w, "A", PINNED, 32);
    collect(w, YOUNG, OLD);
    return w;
}

static void
assert_outcome(log_writer *w, bool first_pass_did, size_t survivors)
{
    outcome result = compare_passes(log_finish(w));
    assert_int_equal(result.first_pass_did, first_pass_did);
    assert_int_equal(result.survivors, survivors);
}

static void
log_in_order_needs_no_pass_of_its_own(void **state G_GNUC_UNUSED)
{
    g_autoptr(log_writer) w = start_log();
    collect(w, PINNED, OLD + 32);
    assert_outcome(w, true, 1);
}

static void
allocation_that_comes_after_a_later_pause_is_noticed(void **state G_GNUC_UNUSED)
{
    g_autoptr(log_writer) w = start_log();
    log_thread(w, OTHER_THREAD);
    log_new(w, "A", PINNED, 32);
    log_thread(w, LOG_MAIN_THREAD);
    log_gc(w, MPROF_GC_PRE_STOP_WORLD, 0);
    log_move(w, PINNED, OLD + 32);
    log_gc(w, MPROF_GC_END, 0);
    log_gc(w, MPROF_GC_PRE_START_WORLD, 0);
    log_gc(w, MPROF_GC_POST_START_WORLD, 0);
    log_flush(w);
    assert_outcome(w, false, 0);
}

static void
allocation_that_comes_before_an_earlier_pause_is_noticed(void **state G_GNUC_UNUSED)
{
    g_autoptr(log_writer) w = start_log();
    log_flush_all(w);
    int64_t then = w->now;
    log_thread(w, OTHER_THREAD);
    log_wait(w, 5000);
    log_new(w, "A", YOUNG + 64, 32);
    log_flush(w);
    log_at(w, then);
    collect(w, YOUNG, OLD + 32);
    log_wait(w, 10000);
    collect(w, YOUNG + 64, OLD + 64);
    assert_outcome(w, false, 0);
}

static void
use_means_the_object_allocated_since_the_pause_in_any_order(void **state G_GNUC_UNUSED)
{
    for (int use_is_first_in_time = 0; use_is_first_in_time < 2; use_is_first_in_time++) {
        g_autoptr(log_writer) w = start_log();
        log_flush_all(w);
        if (use_is_first_in_time)
            log_throw(w, PINNED);
        log_thread(w, OTHER_THREAD);
        log_new(w, "A", PINNED, 32);
        if (!use_is_first_in_time) {
            log_thread(w, LOG_MAIN_THREAD);
            log_throw(w, PINNED);
        }
        log_flush(w);
        assert_outcome(w, true, 0);
    }
}

static void
use_after_the_last_pause_proves_a_survivor(void **state G_GNUC_UNUSED)
{
    g_autoptr(log_writer) w = start_log();
    log_throw(w, PINNED);
    assert_outcome(w, true, 1);
}

static void
small_objects_all_over_the_heap_are_not_followed(void **state G_GNUC_UNUSED)
{
    g_autoptr(log_writer) w = start_log();
    for (uint64_t i = 0; i < 4100; i++)
        log_new(w, "A", (uint64_t)2 * OLD + i * 16384, 32);
    collect(w, PINNED, OLD + 32);
    assert_outcome(w, false, 1);
}

static void
move_within_the_nursery_is_noticed(void **state G_GNUC_UNUSED)
{
    g_autoptr(log_writer) w = start_log();
    log_new(w, "A", YOUNG, 32);
    collect(w, YOUNG, YOUNG + 64);
    collect(w, YOUNG + 128, OLD + 32);
    collect(w, YOUNG + 64, OLD + 64);
    assert_outcome(w, false, 1);
}

static void
type_that_is_named_after_its_allocation_is_noticed(void **state G_GNUC_UNUSED)
{
    enum { CLASS = 0x500, VTABLE = 0x600 };
    g_autoptr(log_writer) w = start_log();
    log_alloc(w, VTABLE, YOUNG, 32);
    log_flush(w);
    for (int i = 0; i < 300; i++)
        log_empty_buffer(w); /* so that the name is in a later range */
    log_class_event(w, LOG_LOAD, CLASS, 0, "Late");
    log_vtable(w, VTABLE, 1, CLASS);
    log_pause_begin(w, 1);
    log_heap_start(w);
    log_heap_object(w, VTABLE, YOUNG, 32, 0, NULL, 0);
    log_heap_end(w);
    log_pause_end(w, 1);
    assert_outcome(w, false, 1);
}

static void
gap_is_noticed(void **state G_GNUC_UNUSED)
{
    g_autoptr(log_writer) w = start_log();
    log_flush_all(w);
    log_junk(w, "junk", 4);
    collect(w, PINNED, OLD + 32);
    assert_outcome(w, false, 1);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(real_logs_of_mono_6_need_no_pass_of_their_own),
        cmocka_unit_test(real_logs_that_hide_something_from_the_first_pass_get_one),
        cmocka_unit_test(log_in_order_needs_no_pass_of_its_own),
        cmocka_unit_test(allocation_that_comes_after_a_later_pause_is_noticed),
        cmocka_unit_test(allocation_that_comes_before_an_earlier_pause_is_noticed),
        cmocka_unit_test(use_means_the_object_allocated_since_the_pause_in_any_order),
        cmocka_unit_test(use_after_the_last_pause_proves_a_survivor),
        cmocka_unit_test(small_objects_all_over_the_heap_are_not_followed),
        cmocka_unit_test(move_within_the_nursery_is_noticed),
        cmocka_unit_test(type_that_is_named_after_its_allocation_is_noticed),
        cmocka_unit_test(gap_is_noticed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
