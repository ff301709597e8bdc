/* Real logs, cut and corrupted at thousands of seeded places. MPROF_TEST_ROUNDS=N does N times
 * as many. */
#include "tests/model/corrupt.h"
#include "tests/model/story.h"
#include "tests/support/check.h"
#include "tests/support/crafted_logs.h"
#include "tests/support/real_logs.h"

static const char *const log_names[] = {"calls-6.8",    "calls-4.8",  "calls-arm", "heapshot-6.8",
                                        "heapshot-4.8", "sample-6.8", "locks-4.8", "toggle-6.8"};

static guint32
rounds(guint32 usual)
{
    const char *factor = g_getenv("MPROF_TEST_ROUNDS");
    return factor ? usual * (guint32)g_ascii_strtoull(factor, NULL, 10) : usual;
}

/* One character for each of the log's own events: enough to tell one buffer from another. */
static GString *
pull_kinds(test_run *run)
{
    g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(mprof_event));
    pull_events(run, events);
    GString *kinds = g_string_new("");
    for (guint i = 0; i < events->len; i++) {
        unsigned kind = g_array_index(events, mprof_event, i).kind;
        if (kind != MPROF_EVENT_GAP)
            g_string_append_c(kinds, (char)('A' + kind));
    }
    return kinds;
}

typedef struct original {
    const char *name;
    GBytes *log;
    GArray *offsets;
    GPtrArray *kinds; /* of each buffer, read on its own */
} original;

static size_t
buffer_offset(const original *o, guint index)
{
    return g_array_index(o->offsets, size_t, index);
}

static original *
load_original(const char *name)
{
    original *o = g_new(original, 1);
    *o = (original){name, real_log(name), NULL, g_ptr_array_new_with_free_func(g_free)};
    o->offsets = find_buffers(o->log);
    for (guint i = 0; i + 1 < o->offsets->len; i++) {
        g_autoptr(GBytes) head = g_bytes_new_from_bytes(o->log, 0, buffer_offset(o, i + 1));
        g_autoptr(GBytes) alone =
            replace_bytes(head, buffer_offset(o, 0), buffer_offset(o, i), NULL, 0);
        g_autoptr(test_run) run = open_log(alone, OPTIONS("jobs=1"));
        g_ptr_array_add(o->kinds, g_string_free(pull_kinds(run), FALSE));
        assert_true(run->summary->complete);
    }
    return o;
}

static void
free_original(original *o)
{
    g_bytes_unref(o->log);
    g_array_unref(o->offsets);
    g_ptr_array_unref(o->kinds);
    g_free(o);
}

/* Returns how many events the buffers that the damage spared hold. */
static size_t
assert_intact_buffers_read(const original *o, const corruption *done, const char *kinds,
                           guint32 seed)
{
    size_t events = 0;
    const char *all_kinds = kinds;
    for (guint i = 0; i < o->kinds->len; i++) {
        if (buffer_offset(o, i + 1) > done->start && buffer_offset(o, i) < done->end)
            continue;
        const char *expected = o->kinds->pdata[i];
        const char *found = strstr(kinds, expected);
        if (!found && done->kind > BYTES_LOST &&
            done->kind != BYTES_ADDED) /* a changed time moves its thread's buffers */
            found = strstr(all_kinds, expected);
        if (found)
            kinds = found + strlen(expected);
        else
            fail_msg("%s, seed %u: buffer %u is lost", o->name, seed, i);
        events += strlen(expected);
    }
    return events;
}

static void
assert_recovers(const original *o, guint32 seed)
{
    corruption done;
    g_autoptr(GBytes) damaged = corrupt(o->log, seed, &done);
    g_autoptr(test_run) run = open_log(damaged, OPTIONS(seed % 7 ? "jobs=1" : "jobs=2"));
    g_autoptr(GString) kinds = pull_kinds(run);
    size_t intact = assert_intact_buffers_read(o, &done, kinds->str, seed);
    if (intact > 0)
        assert_int_equal(run->status, MPROF_END);
    if (done.kind == BYTES_CUT)
        assert_int_equal(kinds->len, intact);

    /* With no checksum, changed bytes can pass for events. A changed length cannot. */
    bool at_boundary = false;
    for (guint i = 0; i < o->offsets->len; i++)
        at_boundary |= buffer_offset(o, i) == done.start;
    if (done.kind == BYTES_ADDED || (done.kind <= BYTES_LOST && !at_boundary)) {
        if (run->summary->complete)
            fail_msg("%s, seed %u: the damage went unnoticed", o->name, seed);
    }
}

static void
every_intact_buffer_is_recovered(void **state G_GNUC_UNUSED)
{
    guint32 seed = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(log_names); i++) {
        original *o = load_original(log_names[i]);
        for (guint32 round = 0; round < rounds(300); round++)
            assert_recovers(o, seed++);
        free_original(o);
    }
}

static void
cut_or_changed_gzip_gives_the_buffers_before_the_damage(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    original *o = load_original("toggle-6.8");
    g_autoptr(GBytes) packed = gzip_bytes(o->log);
    size_t size = g_bytes_get_size(packed);
    for (guint32 round = 0; round < rounds(200); round++) {
        size_t place = (size_t)g_rand_int_range(random, 1000, (gint32)size);
        guint8 changed = ((const guint8 *)g_bytes_get_data(packed, NULL))[place] ^ 0x55;
        g_autoptr(GBytes) cut = g_bytes_new_from_bytes(packed, 0, place);
        g_autoptr(GBytes) damaged =
            round % 2 ? replace_bytes(packed, place, place + 1, &changed, 1) : g_bytes_ref(cut);
        corruption done = {.start = inflated_size(cut), .end = SIZE_MAX};

        g_autoptr(test_run) run = open_log(damaged, OPTIONS("jobs=1"));
        g_autoptr(GString) kinds = pull_kinds(run);
        assert_intact_buffers_read(o, &done, kinds->str, round);
        assert_false(run->summary->complete);
    }
    free_original(o);
}

static void
assert_every_format_converts_or_declines(GBytes *log, const char *const *filters, guint32 seed)
{
    mprof_registry *registry = mprof_registry_new();
    const mprof_emitter *emitter;
    for (size_t i = 0; (emitter = mprof_registry_get(registry, i)); i++) {
        g_autoptr(test_run) run = RUN(log, .emitter = emitter, .filters = filters);
        bool declined = run->status == MPROF_ERROR_NO_DATA || run->status == MPROF_ERROR_DAMAGED;
        if (run->status != MPROF_OK && !declined)
            fail_msg("%s, seed %u: %s", emitter->name, seed, run->error.message);
    }
    mprof_registry_free(registry);
}

static void
every_format_survives_a_corrupted_log(void **state G_GNUC_UNUSED)
{
    guint32 seed = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(log_names); i++) {
        g_autoptr(GBytes) log = real_log(log_names[i]);
        for (guint32 round = 0; round < rounds(5); round++, seed++) {
            g_autoptr(GBytes) damaged = corrupt(log, seed, NULL);
            assert_every_format_converts_or_declines(damaged, NULL, seed);
        }
    }
}

static void
every_format_survives_events_that_contradict_one_another(void **state G_GNUC_UNUSED)
{
    const char *const *filters = OPTIONS("exclude=B:*", "max-depth=3", "from=5us", "to=20ms");
    for (guint32 seed = 0; seed < rounds(140); seed++) {
        g_autoptr(log_writer) w = log_writer_new(LOG_NEWEST - seed % 14, seed % 5 ? 8 : 4);
        craft_nonsense(w, seed);
        assert_every_format_converts_or_declines(log_finish(w), seed % 11 < 3 ? filters : NULL,
                                                 seed);
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_intact_buffer_is_recovered),
        cmocka_unit_test(cut_or_changed_gzip_gives_the_buffers_before_the_damage),
        cmocka_unit_test(every_format_survives_a_corrupted_log),
        cmocka_unit_test(every_format_survives_events_that_contradict_one_another),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
