/* The tuned decoding loops against the plain one. */
#include "lib/decode/backtrace.h"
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

/* A number of up to that many bits, or now and then a few more. */
static uint64_t
short_number(GRand *random, int bits)
{
    bits = g_rand_int_range(random, 0, 400) ? g_rand_int_range(random, 1, bits + 1) : bits + 3;
    return g_rand_int(random) >> (32 - bits);
}

static void
write_neighbours(log_writer *w, GRand *random, bool of_shot)
{
    static const uint32_t sizes[] = {16, 24, 32, 48, 200, 400, 400, 8000, 8008};
    uint64_t address = 0x100000, frames[16];
    for (int i = 0; i < 150; i++) {
        uint64_t type = 0x4000 + 8 * short_number(random, 2);
        uint32_t size = sizes[short_number(random, 3) % G_N_ELEMENTS(sizes)];
        size_t count = type / 8 % 4 * 5;
        for (size_t frame = 0; frame < count; frame++)
            frames[frame] = 0x50000 * (frame + 1) + (g_rand_int_range(random, 0, 100) ? 0 : 8);
        log_wait(w, (int64_t)short_number(random, 10));
        if (of_shot) {
            log_heap_object(w, type, address, i % 40 ? size : 0, i % 50 > 10,
                            &(log_reference){16, address}, (size_t)i % 2);
        } else {
            log_frames(w, frames, count);
            log_alloc(w, type, address, size);
        }
        address += size;
    }
}

/* Long series of the events that the tuned loops are made for, with numbers up to their limits. */
static GBytes *
usual_buffer(GRand *random, unsigned pointer_size)
{
    g_autoptr(log_writer) w = log_writer_new(17, pointer_size);
    /* The second series' methods can lie far off. */
    int method_bits = g_rand_boolean(random) ? 27 : 4;
    uint64_t apart = (uint64_t)1 << g_rand_int_range(random, 28, 34);
    for (int series = 0; series < 2; series++) {
        for (int i = g_rand_int_range(random, 1, 900); i--;) {
            log_wait(w, (int64_t)short_number(random, 20));
            log_call_event(w, g_rand_boolean(random) ? LOG_ENTER : LOG_LEAVE,
                           0x1000 + (series ? apart : 0) + short_number(random, method_bits));
        }
        write_neighbours(w, random, series);
    }
    return only_buffer(w);
}

static chunk_pool pool;

static chunk *
decode(GBytes *buffer, unsigned pointer_size, decode_mode mode)
{
    layout format = layout_for(17, pointer_size);
    size_t size = g_bytes_get_size(buffer);
    chunk *c = chunk_new(&pool, size);
    memcpy(c->bytes.items, g_bytes_get_data(buffer, NULL), size);
    g_autofree call_cache *cache = g_new0(call_cache, 1);
    range_decode(c, &format, mode, cache);
    return c;
}

static const logged_object *
object_of(const chunk *c, const record *r)
{
    return &c->objects.items[r->operand];
}

static void
assert_same_object(const logged_object *tuned, const logged_object *plain, unsigned kind)
{
    assert_int_equal(tuned->address, plain->address);
    assert_int_equal(tuned->type_address, plain->type_address);
    assert_int_equal(tuned->size, plain->size);
    assert_int_equal(tuned->generation, plain->generation);
    assert_int_equal(tuned->members, 0);
    assert_int_equal(tuned->reference_count, plain->reference_count);
    if (kind == MPROF_EVENT_HEAP_OBJECT) {
        assert_memory_equal(tuned->references, plain->references,
                            plain->reference_count * sizeof *plain->references);
    } else if (plain->frames) {
        assert_int_equal(tuned->frames->count, plain->frames->count);
        assert_memory_equal(tuned->frames->frames, plain->frames->frames,
                            plain->frames->count * sizeof(uint64_t));
    } else {
        assert_null(tuned->frames);
    }
}

static void
assert_same_records(const chunk *plain, chunk *tuned)
{
    assert_int_equal(tuned->records.count, plain->records.count);
    for (size_t i = 0; i < plain->records.count; i++) {
        const record *expected = &plain->records.items[i];
        unsigned kind = record_kind(expected);
        assert_memory_equal(&tuned->records.items[i], expected, sizeof *expected);
        if (kind_is_object(kind))
            assert_same_object(object_of(tuned, expected), object_of(plain, expected), kind);
    }
    assert_ptr_equal(tuned->fault, plain->fault);
    assert_memory_equal(tuned->totals, plain->totals, sizeof plain->totals);
    chunk_free(tuned);
}

static bool
shows_method(const chunk *c, uint64_t method)
{
    for (const record *r = c->records.items; r < c->records.items + c->records.count; r++)
        if (kind_is_call(record_kind(r)) && r->operand == method)
            return true;
    return false;
}

static bool
shows_type(const chunk *c, uint64_t type_address)
{
    for (size_t i = 0; i < c->objects.count; i++)
        if (!c->objects.items[i].members && c->objects.items[i].type_address == type_address)
            return true;
    return false;
}

/* Gives the plain record that comes after those which the scan's record stands for. */
static const record *
assert_stands_for(const chunk *scan, const record *kept, const chunk *plain, const record *at)
{
    const logged_object *run = object_of(scan, kept);
    uint64_t size = 0, references = 0;
    while (!kind_is_object(record_kind(at)))
        at++;
    assert_int_equal(run->address, object_of(plain, at)->address);
    for (size_t i = 0; i < MAX(run->members, 1U); i++, at++) {
        assert_int_equal(record_kind(at), record_kind(kept));
        const logged_object *member = object_of(plain, at);
        assert_int_equal(member->address >> HEAP_GRANULE_BITS, run->address >> HEAP_GRANULE_BITS);
        assert_int_equal(member->generation, run->generation);
        assert_true(!run->members || (member->size && member->size <= LARGEST_SMALL_OBJECT));
        assert_true(shows_type(scan, member->type_address));
        size += member->size;
        references += member->reference_count;
    }
    assert_int_equal(run->size, size);
    assert_int_equal(run->reference_count, references);
    assert_int_equal(record_time(kept), record_time(at - 1));
    return at;
}

static void
assert_calls_are_among(const chunk *scan, const chunk *plain)
{
    const record *at = plain->records.items, *end = at + plain->records.count;
    for (size_t i = 0; i < scan->records.count; i++) {
        const record *kept = &scan->records.items[i];
        if (!kind_is_call(record_kind(kept)))
            continue;
        while (at < end && (record_time(at) != record_time(kept) || at->operand != kept->operand))
            at++;
        assert_true(at < end);
    }
}

/* Gives how many records the coalesced runs have saved. */
static size_t
assert_summary_scan(const chunk *plain, GBytes *buffer, unsigned pointer_size, object_mode mode)
{
    chunk *scan =
        decode(buffer, pointer_size, (decode_mode){CALLS_FIRST_USES, mode, LOOPS_FASTEST});
    const record *at = plain->records.items, *end = at + plain->records.count;
    for (const record *r = at; r < end; r++)
        assert_true(!kind_is_call(record_kind(r)) || shows_method(scan, r->operand));
    for (size_t i = 0; i < scan->records.count; i++) {
        const record *kept = &scan->records.items[i];
        if (!kind_is_object(record_kind(kept)))
            continue;
        at = assert_stands_for(scan, kept, plain, at);
        if (mode == OBJECTS_COALESCED_IF_OLD && !object_of(scan, kept)->generation)
            assert_int_equal(object_of(scan, kept)->members, 0);
    }
    for (; at < end; at++)
        assert_false(kind_is_object(record_kind(at)));
    assert_calls_are_among(scan, plain);
    assert_memory_equal(scan->totals, plain->totals, sizeof plain->totals);
    assert_int_equal(record_time(scan->records.items), record_time(plain->records.items));
    assert_int_equal(record_time(&scan->records.items[scan->records.count - 1]),
                     record_time(end - 1));
    size_t saved = plain->objects.count - scan->objects.count;
    chunk_free(scan);
    return saved;
}

static void
tuned_loops_decode_what_the_plain_one_does(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    chunk_pool_init(&pool, NULL);
    size_t coalesced = 0, coalesced_if_old = 0;
    for (unsigned round = 0; round < 600; round++) {
        unsigned pointer_size = round % 2 ? 4 : 8;
        g_autoptr(GBytes) buffer =
            round % 5 ? random_buffer(random, pointer_size) : usual_buffer(random, pointer_size);
        chunk *plain = decode(buffer, pointer_size, (decode_mode){.loops = LOOPS_NONE});
        assert_true(plain->records.count > 0);
        assert_same_records(plain,
                            decode(buffer, pointer_size, (decode_mode){.loops = LOOPS_FASTEST}));
        assert_same_records(plain,
                            decode(buffer, pointer_size, (decode_mode){.loops = LOOPS_PORTABLE}));

        coalesced += assert_summary_scan(plain, buffer, pointer_size, OBJECTS_COALESCED);
        coalesced_if_old +=
            assert_summary_scan(plain, buffer, pointer_size, OBJECTS_COALESCED_IF_OLD);
        chunk_free(plain);
    }
    chunk_pool_destroy(&pool);
    assert_true(coalesced > coalesced_if_old && coalesced_if_old > 1000);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tuned_loops_decode_what_the_plain_one_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
