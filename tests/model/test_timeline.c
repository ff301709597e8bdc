/* A profile's costs by step of time. */
#include "tests/support/log_writer.h"

#include <mprof/mprof.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define MAIN "Demo:Main ()"
#define WORK "Demo:Work ()"
#define SLEEP "(wrapper managed-to-native) System.Threading.Thread:SleepInternal (int)"

static const int64_t MS = 1000000;

static mprof_pipeline *
run_on(log_writer *w)
{
    size_t size;
    const void *bytes = g_bytes_get_data(log_finish(w), &size);
    mprof_reader *reader = mprof_reader_open_memory(bytes, size, NULL, NULL);
    mprof_pipeline *pipeline = mprof_pipeline_new(NULL, NULL);
    mprof_pipeline_require(pipeline, MPROF_NEED_TIMELINE);
    assert_int_equal(mprof_pipeline_run(pipeline, reader, NULL), MPROF_OK);
    mprof_reader_free(reader);
    return pipeline;
}

/* Of the steps that begin in a span of milliseconds. Without a method, of all. */
static mprof_timed_cost
sum_of(const mprof_profile *p, const char *method, mprof_metric metric, int64_t from, int64_t to)
{
    mprof_timed_cost sum = {0};
    for (const mprof_timed_cost *c = p->timed; c < p->timed + p->timed_count; c++) {
        const char *name = mprof_log_method(p->log, mprof_log_path(p->log, c->path)->method)->name;
        int64_t time = p->start + c->step * p->step_length;
        if (c->metric != metric || time < from * MS || time >= to * MS ||
            (method && strcmp(name, method) != 0))
            continue;
        sum.amount += c->amount;
        sum.count += c->count;
        sum.reserved += c->was_open;
    }
    return sum;
}

static void
each_part_of_the_time_lies_in_its_steps(G_GNUC_UNUSED void **state)
{
    g_autoptr(log_writer) w = log_writer_new(LOG_NEWEST, 8);
    log_thread_begin(w, LOG_MAIN_THREAD, "Main");
    log_method(w, WORK);
    log_method(w, SLEEP);
    log_type(w, "Demo.Item");
    log_enter(w, MAIN);
    log_at(w, 10 * MS);
    log_call(w, SLEEP, 20 * MS);
    log_enter(w, WORK);
    log_at(w, 50 * MS);
    log_new(w, "Demo.Item", 0x10000, 48);
    log_pause_begin(w, 0);
    log_wait(w, 6 * MS);
    log_pause_end(w, 0);
    log_at(w, 100 * MS);
    log_leave(w, WORK);
    log_leave(w, MAIN);
    log_thread_end(w);
    mprof_pipeline *pipeline = run_on(w);
    const mprof_profile *p = mprof_pipeline_profile(pipeline);

    assert_int_equal(sum_of(p, MAIN, MPROF_METRIC_RUNNING_TIME, 0, 10).amount, 10 * MS);
    assert_int_equal(sum_of(p, SLEEP, MPROF_METRIC_WAIT_TIME, 12, 15).amount, 3 * MS);
    assert_int_equal(sum_of(p, NULL, MPROF_METRIC_RUNNING_TIME, 10, 30).amount, 0);
    assert_int_equal(sum_of(p, WORK, MPROF_METRIC_GC_TIME, 50, 56).amount, 6 * MS);
    assert_int_equal(sum_of(p, WORK, MPROF_METRIC_RUNNING_TIME, 48, 60).amount, 6 * MS);
    assert_int_equal(sum_of(p, WORK, MPROF_METRIC_ALLOC_BYTES, 50, 51).amount, 48);
    assert_int_equal(sum_of(p, WORK, MPROF_METRIC_RUNNING_TIME, 30, 31).count, 1);
    assert_int_equal(sum_of(p, WORK, MPROF_METRIC_RUNNING_TIME, 60, 70).reserved,
                     10 * MS / p->step_length);
    mprof_pipeline_free(pipeline);
}

static void
one_slow_call_among_many_probes_keeps_its_place(G_GNUC_UNUSED void **state)
{
    enum { PROBE = 150, CALLS = 100000 };
    g_autoptr(log_writer) w = log_writer_new(LOG_NEWEST, 8);
    log_thread_begin(w, LOG_MAIN_THREAD, "Main");
    log_enter(w, MAIN);
    for (int i = 0; i < 2 * CALLS; i++) {
        log_wait(w, PROBE);
        log_call(w, WORK, i == CALLS ? 20 * MS : PROBE); /* from 30 to 50 ms */
    }
    log_leave(w, MAIN);
    log_thread_end(w);
    mprof_pipeline *pipeline = run_on(w);
    const mprof_profile *p = mprof_pipeline_profile(pipeline);

    assert_in_range(sum_of(p, WORK, MPROF_METRIC_RUNNING_TIME, 30, 50).amount, 19 * MS, 20 * MS);
    assert_in_range(sum_of(p, NULL, MPROF_METRIC_RUNNING_TIME, 0, 30).amount, 0, MS);
    assert_in_range(sum_of(p, NULL, MPROF_METRIC_PROFILER_TIME, 0, 30).amount, 29 * MS, 30 * MS);
    mprof_pipeline_free(pipeline);
}

static void
steps_get_longer_where_their_costs_would_be_too_many(G_GNUC_UNUSED void **state)
{
    enum { METHODS = 400, ROUNDS = 1000 };
    g_autoptr(log_writer) w = log_writer_new(LOG_NEWEST, 8);
    log_thread_begin(w, LOG_MAIN_THREAD, "Main");
    log_enter(w, MAIN);
    for (int i = 0; i < ROUNDS * METHODS; i++) {
        char name[32];
        g_snprintf(name, sizeof name, "Demo:M%d ()", i % METHODS);
        log_call(w, name, MS / METHODS);
    }
    log_leave(w, MAIN);
    log_thread_end(w);
    mprof_pipeline *pipeline = run_on(w);
    const mprof_profile *p = mprof_pipeline_profile(pipeline);

    assert_int_equal(p->step_length, 2 * MS);
    assert_in_range(p->timed_count, 1, ROUNDS * METHODS * 2 / 3);
    mprof_timed_cost some = sum_of(p, "Demo:M7 ()", MPROF_METRIC_RUNNING_TIME, 100, 900);
    assert_int_equal(some.count, 800);
    assert_int_equal(sum_of(p, NULL, MPROF_METRIC_RUNNING_TIME, 100, 900).reserved, 400);
    assert_int_equal(sum_of(p, NULL, MPROF_METRIC_RUNNING_TIME, 0, 1001).amount,
                     mprof_profile_costs(p, MPROF_METRIC_RUNNING_TIME)->sum);
    mprof_pipeline_free(pipeline);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_part_of_the_time_lies_in_its_steps),
        cmocka_unit_test(one_slow_call_among_many_probes_keeps_its_place),
        cmocka_unit_test(steps_get_longer_where_their_costs_would_be_too_many),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
