#include "tests/model/versions.h"

enum { SENTINEL = 0x123456 };

static test_run *current;
static mprof_batch batch;

void
run_versioned_test(void **state)
{
    const versioned_test *test = *state;
    for (unsigned version = test->first; version <= test->last; version++) {
        /* cmocka leaves at the first failure, so the last number shown is the one at fault. */
        print_message("%u%c", version, version < test->last ? ' ' : '\n');
        for (unsigned pointer_size = 8; pointer_size >= 4; pointer_size -= 4) {
            g_autoptr(log_writer) w = log_writer_new(version, pointer_size);
            test->check(w);
            g_clear_pointer(&current, test_run_free);
        }
    }
}

const mprof_event *
read_next(mprof_event_kind kind)
{
    for (;;) {
        if (batch.count == 0)
            assert_int_equal(mprof_reader_next(current->reader, &batch, NULL), MPROF_OK);
        batch.count--;
        if (batch.events++->kind == kind)
            return batch.events - 1;
    }
}

static const mprof_event *
read_first(GBytes *log, mprof_event_kind kind)
{
    g_clear_pointer(&current, test_run_free);
    current = open_log(log, OPTIONS("order=time", "jobs=1"));
    assert_ran(current);
    batch.count = 0;
    return read_next(kind);
}

const mprof_event *
read_back(log_writer *w, mprof_event_kind kind)
{
    /* Events have no length, so only the next one shows that an event was read to its end. */
    if (!w->finished)
        log_gc_resize(w, SENTINEL);
    const mprof_event *last = read_first(log_finish(w), MPROF_EVENT_GC_RESIZE);
    while (last->gc_resize.bytes != SENTINEL)
        last = read_next(MPROF_EVENT_GC_RESIZE);
    assert_true(mprof_log_summary(current->log)->complete);
    assert_int_equal(mprof_log_summary(current->log)->events, w->events);
    return read_first(log_finish(w), kind);
}

const mprof_log *
read_log(void)
{
    return current->log;
}

uint64_t
high_address(const log_writer *w, uint32_t offset)
{
    return (w->pointer_size == 8 ? UINT64_C(0x7f32ddc00000) : 0xf7000000) + offset;
}
