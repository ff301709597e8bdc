/* The tuned decoding loops against the plain one. */
#include "lib/decode/buffer.h"
#include "lib/decode/cursor.h"
#include "tests/support/check.h"
#include "tests/support/log_writer.h"

static uint64_t
number_of_any_length(GRand *random)
{
    uint64_t bits = (uint64_t)g_rand_int(random) << 32 | g_rand_int(random);
    return bits >> g_rand_int_range(random, g_rand_int_range(random, 0, 40) ? 36 : 0, 64);
}

static GBytes *
only_buffer(log_writer *w)
{
    size_t header = 0;
    GBytes *file = log_finish(w);
    const char *bytes = g_bytes_get_data(file, NULL);
    while (memcmp(bytes + header, LOG_BUFFER_MAGIC, 4) != 0)
        header++;
    return g_bytes_new_from_bytes(file, header, g_bytes_get_size(file) - header);
}

static void
write_object(log_writer *w, GRand *random)
{
    uint64_t type = (uint64_t)8 << g_rand_int_range(random, 0, 3) * 20;
    uint64_t address = number_of_any_length(random) << 3 | 8, frames[6];
    uint32_t size = (uint32_t)number_of_any_length(random) | 8;
    log_reference references[G_N_ELEMENTS(frames)];
    size_t count = (size_t)g_rand_int_range(random, 0, G_N_ELEMENTS(frames));
    for (size_t i = 0; i < count; i++) {
        frames[i] = 0x5000 * (i + 1) + 8 * (uint64_t)g_rand_int_range(random, 0, 2);
        references[i] = (log_reference){100 * i, number_of_any_length(random) << 3 | 8};
    }
    if (g_rand_boolean(random)) {
        log_heap_object(w, type, address, size, 1, references, count);
        return;
    }
    if (count)
        log_frames(w, frames, count - 1);
    log_alloc(w, type, address, size);
}

/* One buffer of calls or objects, with other events and, at the end, perhaps a cut one among them.
 */
static GBytes *
random_buffer(GRand *random, unsigned pointer_size)
{
    g_autoptr(log_writer) w = log_writer_new(17, pointer_size);
    int share_of_objects = g_rand_boolean(random) ? 3 : 38;
    for (int i = g_rand_int_range(random, 1, 400); i--;) {
        log_wait(w, (int64_t)(number_of_any_length(random) >> 7));
        int choice = g_rand_int_range(random, 0, 40);
        if (choice == 0)
            log_gc_resize(w, 1);
        else if (choice > 40 - share_of_objects)
            write_object(w, random);
        else
            log_call_event(w, choice == 1 ? LOG_UNWIND : (choice % 2 ? LOG_ENTER : LOG_LEAVE),
                           number_of_any_length(random) | 8);
    }
    if (g_rand_boolean(random))
        log_raw(w, "\x23\x81", 2);
    return only_buffer(w);
}

static chunk *
decode(GBytes *buffer, unsigned pointer_size, decode_mode mode)
{
    layout format = layout_for(17, pointer_size);
    chunk *c = chunk_new(NULL);
    size_t size = g_bytes_get_size(buffer);
    memcpy(chunk_prepare(c, size), g_bytes_get_data(buffer, NULL), size);
    buffer_decode(c, &format, mode);
    return c;
}

static void
assert_same_event(mprof_event plain, mprof_event tuned)
{
    size_t item =
        plain.kind == MPROF_EVENT_HEAP_OBJECT ? sizeof *plain.references : sizeof(uint64_t);
    assert_int_equal(tuned.count, plain.count);
    assert_memory_equal(tuned.references, plain.references, plain.count * item);
    plain.reserved_list = tuned.reserved_list = 0;
    assert_memory_equal(&tuned, &plain, sizeof plain);
}

static void
assert_same_records(const chunk *plain, chunk *tuned, bool with_calls)
{
    size_t compared = 0;
    for (size_t i = 0; i < plain->records.count; i++) {
        const record *expected = &plain->records.items[i];
        if (with_calls || !kind_is_call(record_kind(expected))) {
            assert_true(compared < tuned->records.count);
            if (with_calls || record_kind(expected) != MPROF_EVENT_GAP)
                assert_memory_equal(&tuned->records.items[compared], expected, sizeof *expected);
            compared++;
        }
    }
    assert_int_equal(tuned->records.count, compared);
    for (size_t i = 0; i < plain->records.count; i++) {
        const record *r = &plain->records.items[i];
        if (with_calls && !kind_is_call(record_kind(r)))
            assert_same_event(plain->events.items[r->operand], tuned->events.items[r->operand]);
    }
    assert_ptr_equal(tuned->fault, plain->fault);
    if (with_calls)
        assert_memory_equal(tuned->totals, plain->totals, sizeof plain->totals);
    chunk_free(tuned);
}

static void
assert_same_methods(const chunk *plain, chunk *thinned)
{
    for (const record *r = plain->records.items; r < plain->records.items + plain->records.count;
         r++) {
        bool found = !kind_is_call(record_kind(r));
        for (size_t i = 0; i < thinned->records.count && !found; i++)
            found = kind_is_call(record_kind(&thinned->records.items[i])) &&
                    thinned->records.items[i].operand == r->operand;
        assert_true(found);
    }
    assert_memory_equal(thinned->totals, plain->totals, sizeof plain->totals);
    chunk_free(thinned);
}

/* Plays records on a stack, and gives each enter's depth and method. */
static GString *
replay(const chunk *c)
{
    GString *story = g_string_new(NULL);
    uint64_t open[512];
    size_t depth = 0;
    for (const record *r = c->records.items; r < c->records.items + c->records.count; r++) {
        if (record_kind(r) == MPROF_EVENT_ENTER) {
            depth -= record_returns(r);
            open[depth++] = r->operand;
            g_string_append_printf(story, "%zu:%x ", depth, (unsigned)r->operand);
        } else if (kind_is_call(record_kind(r)) && depth && open[depth - 1] == r->operand) {
            depth--;
        }
    }
    return story;
}

static void
folding_leaves_keeps_the_depth_of_every_enter(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    g_autoptr(log_writer) w = log_writer_new(17, 8);
    uint64_t open[400];
    for (size_t depth = 0, i = 0; i < 8000; i++) {
        int choice = g_rand_int_range(random, 0, 100);
        uint64_t method = 0x1000 + 8 * (uint64_t)g_rand_int_range(random, 0, 9);
        if (choice == 0)
            log_call_event(w, LOG_LEAVE, 0x5000);
        else if (depth && (choice < 45 || depth == G_N_ELEMENTS(open)))
            log_call_event(w, LOG_LEAVE, open[--depth]);
        else
            log_call_event(w, LOG_ENTER, open[depth++] = method);
    }
    g_autoptr(GBytes) buffer = only_buffer(w);
    chunk *plain = decode(buffer, 8, DECODE_ALL_PLAINLY),
          *folded = decode(buffer, 8, DECODE_FEW_LEAVES);
    g_autoptr(GString) expected = replay(plain);
    g_autoptr(GString) actual = replay(folded);
    assert_string_equal(actual->str, expected->str);
    assert_true(folded->records.count < plain->records.count * 3 / 4);
    chunk_free(plain);
    chunk_free(folded);
}

static void
tuned_loop_decodes_what_the_plain_one_does(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (unsigned round = 0; round < 600; round++) {
        unsigned pointer_size = round % 2 ? 4 : 8;
        g_autoptr(GBytes) buffer = random_buffer(random, pointer_size);
        chunk *plain = decode(buffer, pointer_size, DECODE_ALL_PLAINLY);
        assert_true(plain->records.count > 0);
        assert_same_records(plain, decode(buffer, pointer_size, DECODE_ALL), true);
        assert_same_records(plain, decode(buffer, pointer_size, DECODE_ALL_PORTABLY), true);
        assert_same_records(plain, decode(buffer, pointer_size, DECODE_WITHOUT_CALLS), false);
        assert_same_methods(plain, decode(buffer, pointer_size, DECODE_DIGEST));
        chunk_free(plain);
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(folding_leaves_keeps_the_depth_of_every_enter),
        cmocka_unit_test(tuned_loop_decodes_what_the_plain_one_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
