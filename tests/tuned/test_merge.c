/* Threads that allocate at once, against the order in which the test made their events. */

#include "tests/support/check.h"
#include "tests/support/log_writer.h"
#include "tests/support/run.h"

enum { EVENTS = 6000, FIRST_ADDRESS = 0x100000, FIRST_THREAD = 0x7000 };

typedef struct {
    int64_t time;
    uint64_t thread, address;
    size_t buffer; /* its place in the file */
} made_allocation;

/* A buffer's place is known when it is flushed. */
static void
flush(log_writer *w, GArray *made)
{
    size_t place = log_flush(w);
    for (size_t i = 0; i < made->len; i++) {
        made_allocation *allocation = &g_array_index(made, made_allocation, i);
        if (allocation->thread == w->thread && !allocation->buffer)
            allocation->buffer = place;
    }
}

static void
write_log(log_writer *w, GRand *random, int threads, GArray *made)
{
    for (uint64_t i = 0; i < EVENTS; i++) {
        log_thread(w, FIRST_THREAD + 0x100 * (uint64_t)g_rand_int_range(random, 0, threads));
        log_wait(w, g_rand_int_range(random, 0, 3)); /* so that many times are equal */
        int choice = g_rand_int_range(random, 0, 300);
        if (choice == 0)
            log_call(w, "A:Other ()", 0);
        else if (choice == 1)
            log_gc_resize(w, 1);
        else if (choice == 2)
            flush(w, made);
        made_allocation allocation = {w->now, w->thread, FIRST_ADDRESS + 32 * i, 0};
        log_new(w, "A", allocation.address, 32);
        g_array_append_val(made, allocation);
    }
    for (int thread = threads; thread--;) {
        log_thread(w, FIRST_THREAD + 0x100 * (uint64_t)thread);
        flush(w, made);
    }
}

static int
compare_by_time_then_file(const void *left, const void *right)
{
    const made_allocation *a = left, *b = right;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    if (a->buffer != b->buffer)
        return a->buffer < b->buffer ? -1 : 1;
    return a->address < b->address ? -1 : a->address > b->address;
}

static void
assert_order(GBytes *log, const GArray *made)
{
    g_autoptr(test_run) run = open_log(log, OPTIONS("order=time", "stacks", "jobs=2"));
    const made_allocation *expected = (const made_allocation *)made->data;
    int64_t now = INT64_MIN;

    for (mprof_batch batch; mprof_reader_next(run->reader, &batch, NULL) == MPROF_OK;) {

        for (const mprof_event *e = batch.events; e < batch.events + batch.count; e++) {
            assert_true(e->time >= now);
            now = e->time;
            if (e->kind != MPROF_EVENT_ALLOCATION)
                continue;
            const mprof_thread *thread = mprof_log_thread(mprof_reader_log(run->reader), e->thread);
            assert_int_equal(e->allocation.address, expected->address);
            assert_int_equal(thread->system_id, expected++->thread);
            assert_int_equal(e->path, thread->root);
        }
    }
    assert_int_equal(expected - (const made_allocation *)made->data, EVENTS);
}

static void
allocations_come_by_time_and_then_by_place_in_the_file(void **state G_GNUC_UNUSED)
{
    static const int thread_counts[] = {2, 3, 7, 16, 40};
    for (guint32 seed = 0; seed < 3 * G_N_ELEMENTS(thread_counts); seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(GArray) made = g_array_new(FALSE, FALSE, sizeof(made_allocation));
        g_autoptr(log_writer) w = log_writer_new(17, 8);
        w->buffer_limit = SIZE_MAX;
        write_log(w, random, thread_counts[seed / 3], made);
        g_array_sort(made, compare_by_time_then_file);
        assert_order(log_finish(w), made);
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(allocations_come_by_time_and_then_by_place_in_the_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
