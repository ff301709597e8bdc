/* What the heap model makes of particular pauses and heap shots. */
#include "tests/heap/watch.h"
#include "tests/support/check.h"
#include "tests/support/log_writer.h"
#include "tests/support/real_logs.h"

#include <inttypes.h>

enum { YOUNG = 0x10000, OLD = 0x900000 };

static log_writer *
new_log(unsigned version)
{
    log_writer *w = log_writer_new(version, 8);
    w->tick = 10;
    return w;
}

static void
describe_shot(GString *text, const mprof_log *log, const mprof_shot *shot)
{
    for (uint32_t i = 0; i < shot->object_count; i++)
        for (uint32_t r = shot->objects[i].first_reference;
             r < shot->objects[i + 1].first_reference; r++)
            g_string_append_printf(text, "%u+%u>%u ", i, shot->references[r].offset,
                                   shot->references[r].target);
    for (const mprof_shot_root *root = shot->roots; root < shot->roots + shot->root_count; root++)
        g_string_append_printf(
            text, "[%s%s%s]>%u ", mprof_root_kind_name(root->kind), root->type ? " of " : "",
            root->type ? mprof_log_type(log, root->type)->name : "", root->object);
}

/* Such as "#1@10000 #2@900000 0+8>1 [stack]>0 |": the survivors, references and roots. */
static void
describe_pause(void *text, mprof_job *job, const mprof_pause *pause)
{
    mprof_object object;
    for (uint64_t next = 0; mprof_heap_seek(job->heap, next, &object); next = object.address + 1)
        g_string_append_printf(text, "#%" PRIu64 "@%" PRIx64 " ", object.id, object.address);
    if (pause->shot)
        describe_shot(text, job->log, pause->shot);
    g_string_append_c(text, '|');
}

static void
assert_pauses(log_writer *w, const char *expected)
{
    g_autoptr(GString) text = g_string_new(NULL);
    watch_pauses(log_finish(w), describe_pause, text);
    assert_string_equal(text->str, expected);
}

static void
promote(log_writer *w, uint64_t from, uint64_t to)
{
    log_pause_begin(w, 0);
    log_move(w, from, to);
    log_pause_end(w, 0);
}

static void
list(log_writer *w, const char *type, uint64_t address, uint32_t size, uint64_t target)
{
    log_heap_object(w, log_type(w, type), address, size, 1, &(log_reference){16, target}, !!target);
}

static void
later_move_proves_that_an_object_was_pinned(void **state)
{
    (void)state;
    g_autoptr(log_writer) w = new_log(17);
    for (uint64_t i = 0; i < 3; i++)
        log_new(w, "A", YOUNG + 32 * i, 32);
    promote(w, YOUNG, OLD);
    promote(w, YOUNG + 32, OLD + 32);
    assert_pauses(w, "#2@10020 #1@900000 |#1@900000 #2@900020 |");
}

static void
stale_root_does_not_bring_an_object_back(void **state)
{
    (void)state;
    g_autoptr(log_writer) w = new_log(17);
    log_new(w, "A", YOUNG, 32);
    log_new(w, "A", YOUNG + 32, 32);
    promote(w, YOUNG, OLD);
    log_pause_begin(w, 0);
    log_roots(w, &(log_root){.object = YOUNG + 32}, 1);
    log_pause_end(w, 0);
    assert_pauses(w, "#1@900000 |#1@900000 |");
}

static void
allocation_before_the_restart_is_logged_outlives_the_pause(void **state)
{
    (void)state;
    g_autoptr(log_writer) w = new_log(8);
    log_new(w, "A", YOUNG, 32);
    log_pause_begin(w, 0);
    log_move(w, YOUNG, OLD);
    log_gc(w, MPROF_GC_END, 0);
    log_gc(w, MPROF_GC_PRE_START_WORLD, 0);
    log_thread(w, 0x8000);
    log_new(w, "A", YOUNG, 32);
    log_thread(w, LOG_MAIN_THREAD);
    log_gc(w, MPROF_GC_POST_START_WORLD, 0);
    promote(w, YOUNG, OLD + 32);
    assert_pauses(w, "#1@900000 |#1@900000 #2@900020 |");
}

static void
object_on_top_of_others_proves_them_dead(void **state)
{
    (void)state;
    g_autoptr(log_writer) w = new_log(17);
    for (uint64_t i = 0; i < 4; i++)
        log_new(w, "Big", OLD + 0x10000 * i, 0x9000);
    log_new(w, "Bigger", OLD + 0x18000, 0x10000);
    log_pause_begin(w, 1);
    log_pause_end(w, 1);
    assert_pauses(w, "#1@900000 #5@918000 #4@930000 |");
}

static void
string_that_is_logged_too_long_spares_its_neighbour(void **state)
{
    (void)state;
    for (unsigned version = 16; version <= 17; version++) {
        g_autoptr(log_writer) w = new_log(version);
        log_new(w, "System.String", OLD, 40);
        log_new(w, "A", OLD + 32, 32);
        log_pause_begin(w, 1);
        log_pause_end(w, 1);
        assert_pauses(w, version == 16 ? "#1@900000 #2@900020 |" : "#2@900020 |");
    }
}

static void
shot_joins_continuations_and_names_the_holders_of_roots(void **state)
{
    (void)state;
    g_autoptr(log_writer) w = new_log(17);
    log_root_register(w, 0x5000, 16, MPROF_ROOT_STATIC, log_type(w, "Shop.Config"), "Static");
    log_root_register(w, 0x6000, 16, MPROF_ROOT_GC_HANDLE, 0, "Gone");
    log_root_unregister(w, 0x6000);
    log_pause_begin(w, 1);
    log_heap_start(w);
    log_roots(w, (log_root[]){{OLD + 64, 0x6000, 0, 0}, {OLD, 0x5008, 0, 0}, {OLD, 0x5000, 0, 0}},
              3);
    list(w, "A[]", OLD, 64, OLD + 64);
    list(w, "A[]", OLD, 0, OLD + 96);
    list(w, "A", OLD + 64, 32, 0x777770); /* which is no object */
    list(w, "A", OLD + 96, 32, 0);
    log_heap_end(w);
    log_pause_end(w, 1);
    assert_pauses(w, "#1@900000 #2@900040 #3@900060 0+16>1 0+16>2 [static of Shop.Config]>0 "
                     "[unknown]>1 |");
}

static void
old_roots_follow_the_moves_of_their_pause(void **state)
{
    (void)state;
    g_autoptr(log_writer) w = new_log(13);
    log_new(w, "A", YOUNG, 32);
    log_pause_begin(w, 1);
    log_roots(w, &(log_root){.object = YOUNG, .type = 2}, 1);
    log_heap_start(w);
    list(w, "A", OLD, 32, 0);
    log_heap_end(w);
    log_move(w, YOUNG, OLD);
    log_pause_end(w, 1);
    assert_pauses(w, "#1@900000 [GC handle]>0 |");
}

static void
object_listed_twice_counts_once(void **state)
{
    (void)state;
    g_autoptr(log_writer) w = new_log(17);
    log_heap_start(w);
    list(w, "A", OLD, 32, OLD);
    list(w, "A", OLD + 32, 32, OLD);
    list(w, "A", OLD, 32, OLD + 32);
    log_heap_end(w);
    assert_pauses(w, "#1@900000 #2@900020 0+16>1 1+16>0 |");
}

static void
empty_or_unfinished_shot_kills_nothing(void **state)
{
    (void)state;
    g_autoptr(log_writer) w = new_log(17);
    log_new(w, "A", OLD, 32);
    log_heap_start(w);
    log_heap_end(w);
    log_pause_begin(w, 1);
    log_heap_start(w);
    list(w, "A", OLD + 32, 32, 0);
    assert_pauses(w, "#1@900000 |#1@900000 |");
}

typedef struct {
    const char *type;
    GString *counts;
} census;

static void
count_survivors(void *user, mprof_job *job, const mprof_pause *pause)
{
    census *c = user;
    mprof_object object;
    unsigned count = 0;
    for (uint64_t next = 0; mprof_heap_seek(job->heap, next, &object); next = object.address + 1)
        count += (object.flags & MPROF_OBJECT_ALLOCATION_LOGGED) &&
                 strcmp(mprof_log_type(job->log, object.type)->name, c->type) == 0;
    if (pause->major_collections)
        g_string_append_printf(c->counts, "%u ", count);
}

/* The counts are those at the top of the workloads. The collection at shutdown may follow them.
 * Until then the stack holds one more Item, which Mono's own heap shots list too. */
static void
survivors_equal_the_programs_known_counts(void **state)
{
    (void)state;
    static const char *const cases[][3] = {{"full-6.8", "Demo.Node", "1000 1000 0 "},
                                           {"full-4.8", "Demo.Node", "1000 1000 0 "},
                                           {"full-6.8", "Demo.Leak", "100 200 300 "},
                                           {"full-4.8", "Demo.Leak", "100 200 300 "},
                                           {"full-6.8", "Demo.Wide", "300 300 300 "},
                                           {"full-6.8", "Demo.Big[]", "1 1 1 "},
                                           {"full-6.8", "Demo.Pinned", "1 1 1 "},
                                           {"full-4.8", "Demo.Pinned", "1 1 1 "},
                                           {"alloc-6.8", "Demo.Pinned", "1 1 1 "},
                                           {"alloc-6.8", "Demo.Leak", "100 200 300 "},
                                           {"compact-4.8", "Demo.Item", "8000 1001 1001 1000 "},
                                           {"compact-6.12", "Demo.Item", "8000 1001 1001 1000 "},
                                           {"service-6.8", "Shop.Session", "250 500 750 1000 "}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GBytes) log = real_log(cases[i][0]);
        g_autoptr(GString) counts = g_string_new(NULL);
        watch_pauses(log, count_survivors, &(census){cases[i][1], counts});
        assert_string_equal(g_string_truncate(counts, strlen(cases[i][2]))->str, cases[i][2]);
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(later_move_proves_that_an_object_was_pinned),
        cmocka_unit_test(stale_root_does_not_bring_an_object_back),
        cmocka_unit_test(allocation_before_the_restart_is_logged_outlives_the_pause),
        cmocka_unit_test(object_on_top_of_others_proves_them_dead),
        cmocka_unit_test(string_that_is_logged_too_long_spares_its_neighbour),
        cmocka_unit_test(shot_joins_continuations_and_names_the_holders_of_roots),
        cmocka_unit_test(old_roots_follow_the_moves_of_their_pause),
        cmocka_unit_test(object_listed_twice_counts_once),
        cmocka_unit_test(empty_or_unfinished_shot_kills_nothing),
        cmocka_unit_test(survivors_equal_the_programs_known_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
