/* The heap model against a simulated collector. */
#include "tests/heap/collector.h"
#include "tests/heap/watch.h"
#include "tests/support/check.h"

typedef struct {
    const collector *simulation;
    size_t pauses, pinned_survivors;
} comparison;

static void
assert_model_has(mprof_job *job, const simulated_object *real)
{
    mprof_object object;
    assert_true(mprof_heap_seek(job->heap, real->address, &object));
    assert_int_equal(object.address, real->address);
    assert_int_equal(object.id, real->id);
    assert_int_equal(object.size, real->size);
    assert_int_equal(object.space, real->space);
    assert_new_string_equal(g_strdup_printf("Sim.Type%u", real->type),
                            mprof_log_type(job->log, object.type)->name);
    g_autofree char *site = g_strdup_printf("Sim:Site%u ()", real->site);
    assert_new_string_equal(path_text(job->log, object.path), site);
}

static void
compare_pause(void *user, mprof_job *job, const mprof_pause *pause)
{
    comparison *c = user;
    const simulated_pause *real =
        &g_array_index(c->simulation->pauses, simulated_pause, c->pauses++);
    assert_int_equal(pause->major_collections, real->major);
    assert_int_equal(pause->minor_collections, !real->major);
    assert_int_equal(pause->move_count, real->moves);
    assert_int_equal(pause->exact, real->has_shot);

    uint64_t counts[4] = {0};
    for (size_t i = 0; i < real->objects->len; i++) {
        const simulated_object *object = &g_array_index(real->objects, simulated_object, i);
        counts[object->space]++;
        /* Without roots, a pinned object that dies before any heap shot leaves no trace. */
        if (object->space != MPROF_SPACE_NURSERY || c->simulation->logs_roots || real->has_shot)
            assert_model_has(job, object);
    }
    if (c->simulation->logs_roots || real->has_shot)
        assert_int_equal(pause->objects_after[MPROF_SPACE_NURSERY], counts[MPROF_SPACE_NURSERY]);
    if (real->has_shot) {
        assert_memory_equal(pause->objects_after, counts, sizeof counts);
        assert_int_equal(pause->shot->object_count, real->objects->len);
        assert_int_equal(pause->shot->reference_count, real->objects->len - 1);
    }
    c->pinned_survivors += counts[MPROF_SPACE_NURSERY];
}

static void
live_set_equals_the_simulations_at_every_heap_shot(void **state)
{
    (void)state;
    for (guint32 seed = 1; seed <= 30; seed++) {
        g_autoptr(collector) simulation = collector_run(seed);
        comparison c = {.simulation = simulation};
        watch_pauses(log_finish(simulation->writer), compare_pause, &c);
        assert_int_equal(c.pauses, simulation->pauses->len);
        assert_true(c.pinned_survivors > 0);
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(live_set_equals_the_simulations_at_every_heap_shot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
