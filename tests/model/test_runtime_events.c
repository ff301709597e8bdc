/* Metadata, native code, counters and coverage have the same fields in every data version. */
#include "tests/model/versions.h"
#include "tests/support/crafted_logs.h"

enum { IMAGE = 0x8000, DOMAIN = 2 };

static void
assert_metadata(const mprof_event *event, uint64_t id, uint64_t owner, const char *name)
{
    assert_int_equal(event->metadata.id, id);
    assert_int_equal(event->metadata.owner, owner);
    if (name)
        assert_string_equal(event->metadata.name, name);
    else
        assert_null(event->metadata.name);
}

static void
images_classes_and_threads_are_named(log_writer *w)
{
    log_image_event(w, LOG_LOAD, IMAGE, "/app/demo.exe");
    log_class_event(w, LOG_LOAD, high_address(w, 0), IMAGE, "Demo.Größe");
    log_thread_event(w, LOG_NAME, w->thread, "Main");

    const mprof_event *event = read_back(w, MPROF_EVENT_IMAGE_LOAD);
    assert_metadata(event, IMAGE, 0, "/app/demo.exe");
    assert_int_equal(event->count, w->version >= 16);
    if (event->count > 0)
        assert_string_equal(event->fields[0].text, LOG_MODULE_GUID);
    assert_metadata(read_next(MPROF_EVENT_CLASS_LOAD), high_address(w, 0), IMAGE, "Demo.Größe");
    assert_metadata(read_next(MPROF_EVENT_THREAD_NAME), w->thread, 0, "Main");
}

static void
domain_comes_and_goes_with_all_it_holds(log_writer *w)
{
    const uint64_t assembly = high_address(w, 0);
    for (log_action action = LOG_LOAD; action <= LOG_UNLOAD; action += LOG_UNLOAD - LOG_LOAD) {
        log_domain_event(w, action, DOMAIN, NULL);
        log_domain_event(w, LOG_NAME, DOMAIN, "plugin");
        log_context_event(w, action, 0, DOMAIN);
        log_image_event(w, action, IMAGE, "plugin.dll");
        log_assembly_event(w, action, assembly, IMAGE, "plugin, Version=1.0");
        log_thread_event(w, action, w->thread, NULL);
    }

    for (unsigned unload = 0; unload <= 1; unload++) {
        assert_metadata(read_back(w, MPROF_EVENT_DOMAIN_LOAD + unload), DOMAIN, 0, NULL);
        assert_metadata(read_next(MPROF_EVENT_DOMAIN_NAME), DOMAIN, 0, "plugin");
        assert_metadata(read_next(MPROF_EVENT_CONTEXT_LOAD + unload), 0, DOMAIN, NULL);
        assert_metadata(read_next(MPROF_EVENT_IMAGE_LOAD + unload), IMAGE, 0, "plugin.dll");
        assert_metadata(read_next(MPROF_EVENT_ASSEMBLY_LOAD + unload), assembly,
                        w->version >= 14 ? IMAGE : 0, "plugin, Version=1.0");
        assert_metadata(read_next(MPROF_EVENT_THREAD_START + unload), w->thread, 0, NULL);
    }
}

static void
class_is_unloaded(log_writer *w)
{
    log_class_event(w, LOG_UNLOAD, high_address(w, 0), IMAGE, "Plugin");
    assert_metadata(read_back(w, MPROF_EVENT_CLASS_UNLOAD), high_address(w, 0), IMAGE, "Plugin");
}

static void
vtable_names_its_domain_and_class(log_writer *w)
{
    log_vtable(w, high_address(w, 0), DOMAIN, 0x9000);
    const mprof_event *event = read_back(w, MPROF_EVENT_VTABLE_LOAD);
    assert_metadata(event, high_address(w, 0), DOMAIN, NULL);
    assert_int_equal(event->metadata.class_address, 0x9000);
}

static void
assert_code(const mprof_event *event, uint64_t address, uint64_t size, const char *name)
{
    assert_int_equal(event->code.address, address);
    assert_int_equal(event->code.size, size);
    assert_string_equal(event->code.name ? event->code.name : "(none)", name);
}

static void
symbol_has_a_range_and_a_name(log_writer *w)
{
    log_symbol(w, high_address(w, 1), 300, "nanosleep");
    assert_code(read_back(w, MPROF_EVENT_SYMBOL), high_address(w, 1), 300, "nanosleep");
}

static void
binary_has_a_range_and_an_offset(log_writer *w)
{
    log_symbol(w, 0x9000, 0, "gives the buffer a pointer base");
    log_binary(w, high_address(w, 0), 8192, 4096, "/lib/libc.so");
    const mprof_event *event = read_back(w, MPROF_EVENT_BINARY);
    assert_code(event, high_address(w, 0), 4096, "/lib/libc.so");
    assert_int_equal(event->code.detail, 8192);
}

static void
only_a_specific_trampoline_has_a_name(log_writer *w)
{
    for (unsigned type = 0; type <= 9; type++)
        log_code_buffer(w, type, high_address(w, type), 200, "trampoline");
    for (unsigned type = 0; type <= 9; type++) {
        const mprof_event *event =
            type == 0 ? read_back(w, MPROF_EVENT_CODE_BUFFER) : read_next(MPROF_EVENT_CODE_BUFFER);
        assert_code(event, high_address(w, type), 200, type == 5 ? "trampoline" : "(none)");
        assert_int_equal(event->code.detail, type);
    }
}

static const log_counter counters[] = {
    {1, 0, 0x100, MPROF_UNIT_COUNT, 4, NULL, "int32", .integer = -70},
    {2, 1, 0x200, MPROF_UNIT_BYTES, 1, NULL, "uint32", .integer = 0xffffffff},
    {3, 2, 0x400, .name = "word", .integer = 100},
    {4, 3, 0x800, .name = "int64", .integer = -5000000000},
    {5, 4, 0x1000, .name = "uint64", .integer = 5000000000},
    {6, 5, 0x4000, .name = "double", .real = 0.25},
    {7, 6, 0x2000, .name = "string", .text = "fast"},
    {8, 6, 0x2000, .name = "null"},
    {9, 7, 0x20000, .name = "interval", .integer = 64},
    {200, 3, 0x8000, .category = "Web", .name = "Requests", .integer = 7},
};

static void
counters_are_described(log_writer *w)
{
    log_counter_descriptions(w, counters, G_N_ELEMENTS(counters));

    const mprof_event *event = read_back(w, MPROF_EVENT_COUNTER_DESCRIPTIONS);
    bool cut_to_a_byte = w->version == 13 || w->version == 14;
    assert_int_equal(event->count, G_N_ELEMENTS(counters));
    for (size_t i = 0; i < G_N_ELEMENTS(counters); i++) {
        const mprof_counter *counter = &event->counters[i];
        assert_string_equal(counter->name, counters[i].name);
        assert_int_equal(g_strcmp0(counter->category, counters[i].category), 0);
        assert_int_equal(counter->index, counters[i].index);
        assert_int_equal(counter->section, counters[i].section);
        assert_int_equal(counter->type, counters[i].type);
        assert_int_equal(counter->unit, cut_to_a_byte ? 0 : counters[i].unit);
        assert_int_equal(counter->variance, cut_to_a_byte ? 0 : counters[i].variance);
    }
}

static void
counter_changes_add_up_to_values(log_writer *w)
{
    /* The uint32 wraps. A double and a performance counter are logged whole. */
    static const double after_twice[] = {-140, 0xfffffffe, 200, -1e10, 1e10, 0.25, 0, 0, 128, 7};
    log_counter_descriptions(w, counters, G_N_ELEMENTS(counters));
    log_counter_values(w, counters, G_N_ELEMENTS(counters));
    log_counter_values(w, counters, G_N_ELEMENTS(counters));

    read_back(w, MPROF_EVENT_COUNTER_VALUES);
    const mprof_event *event = read_next(MPROF_EVENT_COUNTER_VALUES);
    assert_int_equal(event->count, G_N_ELEMENTS(counters));
    for (size_t i = 0; i < G_N_ELEMENTS(counters); i++) {
        const mprof_counter *counter = &event->counters[i];
        assert_string_equal(counter->name, counters[i].name);
        assert_int_equal(g_strcmp0(counter->text, counters[i].text), 0);
        assert_int_equal(counter->logged, counters[i].integer);
        assert_true(counter->value == after_twice[i]);
    }
}

static void
counter_that_was_never_described_has_no_name(log_writer *w)
{
    log_counter_values(w, &(log_counter){.index = 4000000000, .type = 3, .integer = 9}, 1);
    const mprof_event *event = read_back(w, MPROF_EVENT_COUNTER_VALUES);
    assert_null(event->counters[0].name);
    assert_int_equal(event->counters[0].logged, 9);
}

static void
coverage_has_texts_then_numbers(log_writer *w)
{
    static const char *const texts[] = {"a", "b", "", "d", "e"};
    static const uint64_t numbers[] = {1, 200, 30000, 4, 5};
    static const unsigned counts[][2] = {{3, 3}, {5, 3}, {0, 5}, {2, 3}};
    for (unsigned kind = 0; kind < 4; kind++)
        log_coverage(w, LOG_COVERAGE_ASSEMBLY | kind << 4, texts, numbers);

    for (unsigned kind = 0; kind < 4; kind++) {
        const mprof_event *event = read_back(w, MPROF_EVENT_COVERAGE_ASSEMBLY + kind);
        assert_int_equal(event->count, counts[kind][0] + counts[kind][1]);
        for (unsigned i = 0; i < counts[kind][0]; i++)
            assert_string_equal(event->fields[i].text, texts[i]);
        for (unsigned i = 0; i < counts[kind][1]; i++)
            assert_int_equal(event->fields[counts[kind][0] + i].number, numbers[i]);
    }
}

static void
sync_point_has_its_kind(log_writer *w)
{
    log_sync_point(w, MPROF_SYNC_WORLD_START);
    assert_int_equal(read_back(w, MPROF_EVENT_SYNC_POINT)->sync.kind, MPROF_SYNC_WORLD_START);
}

static void
aot_id_is_text(log_writer *w)
{
    log_aot_id(w, "1234-ABCD");
    assert_string_equal(read_back(w, MPROF_EVENT_AOT_ID)->metadata.name, "1234-ABCD");
}

static void
totals_by_kind_account_for_every_event_and_byte(log_writer *w)
{
    size_t header_size = log_flush(w);
    log_empty_buffer(w);
    craft_everything(w);
    g_autoptr(test_run) run = read_through(log_finish(w), NULL);
    assert_string_equal(run->warnings->str, "");

    uint64_t events = 0, bytes = header_size + run->summary->buffers * LOG_BUFFER_HEADER_SIZE;
    for (unsigned kind = 0; kind < run->summary->kind_count; kind++) {
        assert_non_null(mprof_event_kind_name(kind));
        events += run->summary->kinds[kind].events;
        bytes += run->summary->kinds[kind].bytes;
    }
    assert_int_equal(events, w->events);
    assert_int_equal(bytes, g_bytes_get_size(w->finished));
    assert_int_equal(run->summary->clean_shutdown, w->version >= 11 ? 1 : -1);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        IN_EVERY_VERSION(images_classes_and_threads_are_named),
        IN_VERSIONS(domain_comes_and_goes_with_all_it_holds, 11, 17),
        IN_VERSIONS(class_is_unloaded, 11, 13),
        IN_VERSIONS(vtable_names_its_domain_and_class, 15, 17),
        IN_EVERY_VERSION(symbol_has_a_range_and_a_name),
        IN_VERSIONS(binary_has_a_range_and_an_offset, 4, 15),
        IN_VERSIONS(only_a_specific_trampoline_has_a_name, 8, 17),
        IN_VERSIONS(counters_are_described, 5, 17),
        IN_VERSIONS(counter_changes_add_up_to_values, 5, 17),
        IN_VERSIONS(counter_that_was_never_described_has_no_name, 5, 17),
        IN_VERSIONS(coverage_has_texts_then_numbers, 10, 15),
        IN_VERSIONS(sync_point_has_its_kind, 13, 17),
        IN_VERSIONS(aot_id_is_text, 16, 17),
        IN_EVERY_VERSION(totals_by_kind_account_for_every_event_and_byte),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
