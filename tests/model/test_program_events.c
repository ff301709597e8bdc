/* The events of the program and of the collector have the same fields in every data version. */
#include "tests/model/versions.h"

/* Far from high_address(), so that a 32-bit runtime's differences wrap. */
enum { LOW_ADDRESS = 0x8000 };

static const char *
method_name(uint32_t method)
{
    return mprof_log_method(read_log(), method)->name;
}

static void
add_backtrace(log_writer *w)
{
    log_backtrace(w, "Demo:Outer ()", "Demo:Inner ()", NULL);
}

static void
assert_backtrace(const mprof_event *event)
{
    assert_true(event->flags & MPROF_EVENT_HAS_BACKTRACE);
    assert_int_equal(event->count, 2);
    assert_string_equal(method_name(event->frames[0]), "Demo:Outer ()");
    assert_string_equal(method_name(event->frames[1]), "Demo:Inner ()");
}

static void
header_describes_the_runtime(log_writer *w)
{
    read_back(w, MPROF_EVENT_GC_RESIZE);
    const mprof_summary *summary = mprof_log_summary(read_log());
    assert_int_equal(summary->data_version, w->version);
    assert_int_equal(summary->pointer_size, w->pointer_size);
    assert_int_equal(summary->process_id, 4242);
    assert_int_equal(summary->start_unix_ms, 1700000000000);
    assert_int_equal(summary->bytes, g_bytes_get_size(w->finished));
    assert_false(summary->compressed);
    if (w->version < 13) {
        assert_null(summary->options);
        return;
    }
    assert_string_equal(summary->options, w->options);
    assert_string_equal(summary->architecture, w->pointer_size == 8 ? "x86-64" : "x86");
    assert_string_equal(summary->system, "linux");
}

static void
calls_name_their_methods(log_writer *w)
{
    log_jit(w, LOW_ADDRESS, high_address(w, 0x40), 300, "Demo:Low ()");
    log_jit(w, high_address(w, 0), LOW_ADDRESS, 0, "Demo:High ()");
    log_at(w, 1000);
    log_call_event(w, LOG_ENTER, LOW_ADDRESS);
    log_call_event(w, LOG_UNWIND, high_address(w, 0));
    log_call_event(w, LOG_LEAVE, LOW_ADDRESS);

    const mprof_event *event = read_back(w, MPROF_EVENT_JIT);
    assert_int_equal(event->jit.address, LOW_ADDRESS);
    assert_int_equal(event->jit.code_address, high_address(w, 0x40));
    assert_int_equal(event->jit.code_size, 300);
    assert_string_equal(event->jit.name, "Demo:Low ()");
    assert_string_equal(method_name(event->jit.method), "Demo:Low ()");
    assert_int_equal(read_next(MPROF_EVENT_JIT)->jit.address, high_address(w, 0));
    event = read_next(MPROF_EVENT_ENTER);
    assert_int_equal(event->time, 1000);
    assert_string_equal(method_name(event->call.method), "Demo:Low ()");
    event = read_next(MPROF_EVENT_EXCEPTION_LEAVE);
    assert_string_equal(method_name(event->call.method), "Demo:High ()");
    assert_string_equal(method_name(read_next(MPROF_EVENT_LEAVE)->call.method), "Demo:Low ()");
}

static void
allocation_has_type_address_size_and_frames(log_writer *w)
{
    log_new(w, "Demo.Small", LOW_ADDRESS, 24);
    add_backtrace(w);
    log_new(w, "System.Byte[]", high_address(w, 8), 2400000032);
    log_backtrace(w, NULL);
    log_new(w, "Demo.Small", LOW_ADDRESS, 24);

    const mprof_event *event = read_back(w, MPROF_EVENT_ALLOCATION);
    assert_false(event->flags & MPROF_EVENT_HAS_BACKTRACE);
    assert_int_equal(event->allocation.type_address, log_type(w, "Demo.Small"));
    event = read_next(MPROF_EVENT_ALLOCATION);
    assert_string_equal(mprof_log_type(read_log(), event->allocation.type)->name, "System.Byte[]");
    assert_int_equal(event->allocation.address, high_address(w, 8));
    assert_int_equal(event->allocation.size, 2400000032);
    assert_backtrace(event);
    event = read_next(MPROF_EVENT_ALLOCATION);
    assert_true(event->flags & MPROF_EVENT_HAS_BACKTRACE);
    assert_int_equal(event->count, 0);
    assert_int_equal(mprof_log_summary(read_log())->allocated_bytes, 2400000080);
}

static void
backtrace_leaves_the_next_call_its_method(log_writer *w)
{
    log_enter(w, "Demo:Main ()");
    add_backtrace(w);
    log_throw(w, LOW_ADDRESS);
    log_leave(w, "Demo:Main ()");
    assert_string_equal(method_name(read_back(w, MPROF_EVENT_LEAVE)->call.method), "Demo:Main ()");
}

static void
collection_has_phases_moves_and_a_size(log_writer *w)
{
    const uint64_t moves[] = {LOW_ADDRESS, high_address(w, 0), high_address(w, 16), 0x9000};
    log_gc(w, MPROF_GC_START, 1);
    log_moves(w, moves, 2);
    log_gc_resize(w, UINT64_C(5) << 32);
    log_gc(w, MPROF_GC_POST_START_WORLD, 0);

    const mprof_event *event = read_back(w, MPROF_EVENT_GC);
    assert_int_equal(event->gc.phase, MPROF_GC_START);
    assert_int_equal(event->gc.generation, 1);
    event = read_next(MPROF_EVENT_GC_MOVES);
    assert_int_equal(event->count, 2);
    assert_memory_equal(event->moves, moves, sizeof moves);
    assert_int_equal(read_next(MPROF_EVENT_GC_RESIZE)->gc_resize.bytes, UINT64_C(5) << 32);
    assert_int_equal(read_next(MPROF_EVENT_GC)->gc.phase, MPROF_GC_POST_START_WORLD);
    assert_int_equal(mprof_log_summary(read_log())->major_collections, 1);
    assert_int_equal(mprof_log_summary(read_log())->minor_collections, 0);
}

static void
handles_are_created_and_destroyed(log_writer *w)
{
    log_handle_created(w, 3, 0x80000004, high_address(w, 8));
    log_handle_destroyed(w, 1, 0x80000004);

    const mprof_event *event = read_back(w, MPROF_EVENT_HANDLE_CREATED);
    assert_int_equal(event->handle.kind, 3);
    assert_int_equal(event->handle.handle, 0x80000004);
    assert_int_equal(event->handle.address, high_address(w, 8));
    event = read_next(MPROF_EVENT_HANDLE_DESTROYED);
    assert_int_equal(event->handle.kind, 1);
    assert_int_equal(event->handle.handle, 0x80000004);
    assert_int_equal(event->handle.address, 0);
}

static void
handles_have_frames(log_writer *w)
{
    add_backtrace(w);
    log_handle_created(w, 2, 7, LOW_ADDRESS);
    add_backtrace(w);
    log_handle_destroyed(w, 2, 7);
    assert_backtrace(read_back(w, MPROF_EVENT_HANDLE_CREATED));
    assert_backtrace(read_next(MPROF_EVENT_HANDLE_DESTROYED));
}

static void
finalization_names_its_object(log_writer *w)
{
    log_finalize_start(w);
    log_finalize_object_start(w, LOW_ADDRESS);
    log_finalize_object_end(w, high_address(w, 8));
    log_finalize_end(w);

    read_back(w, MPROF_EVENT_FINALIZE_START);
    assert_int_equal(read_next(MPROF_EVENT_FINALIZE_OBJECT_START)->finalize.address, LOW_ADDRESS);
    assert_int_equal(read_next(MPROF_EVENT_FINALIZE_OBJECT_END)->finalize.address,
                     high_address(w, 8));
    read_next(MPROF_EVENT_FINALIZE_END);
}

static void
exception_is_thrown_and_handled(log_writer *w)
{
    log_throw(w, LOW_ADDRESS);
    add_backtrace(w);
    log_throw(w, high_address(w, 8));
    log_clause(w, MPROF_CLAUSE_FAULT, 200, log_method(w, "Demo:Outer ()"), high_address(w, 8));

    assert_int_equal(read_back(w, MPROF_EVENT_THROW)->exception.address, LOW_ADDRESS);
    assert_backtrace(read_next(MPROF_EVENT_THROW));
    const mprof_event *event = read_next(MPROF_EVENT_CLAUSE);
    assert_int_equal(event->exception.clause_kind, MPROF_CLAUSE_FAULT);
    assert_int_equal(event->exception.clause_index, 200);
    assert_int_equal(event->exception.method_address, log_method(w, "Demo:Outer ()"));
    assert_string_equal(method_name(event->exception.method), "Demo:Outer ()");
    assert_int_equal(event->exception.address, w->version >= 14 ? high_address(w, 8) : 0);
}

static void
monitor_has_its_action(log_writer *w)
{
    add_backtrace(w);
    for (unsigned action = MPROF_MONITOR_CONTENTION; action <= MPROF_MONITOR_FAILED; action++)
        log_monitor(w, action, high_address(w, 8));

    const mprof_event *event = read_back(w, MPROF_EVENT_MONITOR);
    assert_int_equal(event->monitor.action, MPROF_MONITOR_CONTENTION);
    assert_int_equal(event->monitor.address, high_address(w, 8));
    assert_backtrace(event);
    assert_int_equal(read_next(MPROF_EVENT_MONITOR)->monitor.action, MPROF_MONITOR_ACQUIRED);
    assert_int_equal(read_next(MPROF_EVENT_MONITOR)->monitor.action, MPROF_MONITOR_FAILED);
    assert_int_equal(mprof_log_summary(read_log())->lock_contentions, 1);
}

static void
heap_object_continues_in_an_event_of_size_0(log_writer *w)
{
    const log_reference references[] = {{32, LOW_ADDRESS}, {48, high_address(w, 0)}, {1056, 16}};
    uint64_t type = log_type(w, "Demo.Wide[]");
    log_at(w, 700);
    log_heap_start(w);
    log_heap_object(w, type, high_address(w, 0), 2680, 1, references, 2);
    log_heap_object(w, type, high_address(w, 0), 0, 1, references + 2, 1);
    log_heap_end(w);

    const mprof_event *event = read_back(w, MPROF_EVENT_HEAP_OBJECT);
    assert_int_equal(event->time, 700);
    assert_int_equal(event->heap_object.address, high_address(w, 0));
    assert_int_equal(event->heap_object.size, 2680);
    assert_int_equal(event->heap_object.generation, w->version >= 16 ? 1 : -1);
    assert_string_equal(mprof_log_type(read_log(), event->heap_object.type)->name, "Demo.Wide[]");
    assert_int_equal(event->count, 2);
    assert_memory_equal(event->references, references, 2 * sizeof *references);
    assert_int_equal(read_next(MPROF_EVENT_HEAP_OBJECT)->references[0].offset, 1056);

    const mprof_summary *summary = mprof_log_summary(read_log());
    assert_int_equal(summary->heapshot_count, 1);
    assert_int_equal(summary->heapshots[0].objects, 1);
    assert_int_equal(summary->heapshots[0].bytes, 2680);
    assert_int_equal(summary->heapshots[0].references, 3);
}

static void
old_roots_have_kinds_and_flags(log_writer *w)
{
    const log_root roots[] = {{.object = LOW_ADDRESS, .type = 0, .flags = 0x500},
                              {.object = high_address(w, 8), .type = 1},
                              {.object = LOW_ADDRESS, .type = 2, .flags = 0x200}};
    log_roots(w, roots, 3);

    const mprof_event *event = read_back(w, MPROF_EVENT_HEAP_ROOTS);
    bool has_flags = w->version != 13;
    assert_int_equal(event->count, 3);
    assert_int_equal(event->roots[0].kind, MPROF_ROOT_STACK);
    assert_int_equal(event->roots[0].flags, has_flags ? MPROF_ROOT_PINS | MPROF_ROOT_INTERIOR : 0);
    assert_int_equal(event->roots[1].kind, MPROF_ROOT_FINALIZER_QUEUE);
    assert_int_equal(event->roots[1].object, high_address(w, 8));
    assert_int_equal(event->roots[1].slot, 0);
    assert_int_equal(event->roots[2].kind, MPROF_ROOT_GC_HANDLE);
    assert_int_equal(event->roots[2].flags, has_flags ? MPROF_ROOT_WEAK : 0);
}

static void
new_roots_have_slots_in_registered_ranges(log_writer *w)
{
    log_root_register(w, high_address(w, 0), 4096, MPROF_ROOT_STATIC, LOW_ADDRESS, "Statics");
    log_roots(w, &(log_root){.object = LOW_ADDRESS, .slot = high_address(w, 4)}, 1);
    log_root_unregister(w, high_address(w, 0));

    const mprof_event *event = read_back(w, MPROF_EVENT_ROOT_REGISTER);
    assert_int_equal(event->root_range.start, high_address(w, 0));
    assert_int_equal(event->root_range.size, 4096);
    assert_int_equal(event->root_range.kind, MPROF_ROOT_STATIC);
    assert_int_equal(event->root_range.key, LOW_ADDRESS);
    assert_string_equal(event->root_range.name, "Statics");
    event = read_next(MPROF_EVENT_HEAP_ROOTS);
    assert_int_equal(event->roots[0].object, LOW_ADDRESS);
    assert_int_equal(event->roots[0].slot, high_address(w, 4));
    assert_int_equal(read_next(MPROF_EVENT_ROOT_UNREGISTER)->root_range.start, high_address(w, 0));
}

static void
sample_has_its_time_thread_and_frames(log_writer *w)
{
    add_backtrace(w);
    log_at(w, 50000);
    log_sample(w, high_address(w, 0x700), LOW_ADDRESS);

    const mprof_event *event = read_back(w, MPROF_EVENT_SAMPLE);
    assert_int_equal(event->time, 50000);
    assert_int_equal(event->sample.instruction, LOW_ADDRESS);
    assert_int_equal(event->sample.thread_id, w->version >= 11 ? high_address(w, 0x700) : 0);
    if (w->version >= 6)
        assert_backtrace(event);
    else
        assert_int_equal(event->count, 0);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        IN_EVERY_VERSION(header_describes_the_runtime),
        IN_EVERY_VERSION(calls_name_their_methods),
        IN_EVERY_VERSION(allocation_has_type_address_size_and_frames),
        IN_EVERY_VERSION(backtrace_leaves_the_next_call_its_method),
        IN_EVERY_VERSION(collection_has_phases_moves_and_a_size),
        IN_EVERY_VERSION(handles_are_created_and_destroyed),
        IN_VERSIONS(handles_have_frames, 11, 17),
        IN_VERSIONS(finalization_names_its_object, 13, 17),
        IN_EVERY_VERSION(exception_is_thrown_and_handled),
        IN_EVERY_VERSION(monitor_has_its_action),
        IN_EVERY_VERSION(heap_object_continues_in_an_event_of_size_0),
        IN_VERSIONS(old_roots_have_kinds_and_flags, 4, 14),
        IN_VERSIONS(new_roots_have_slots_in_registered_ranges, 15, 17),
        IN_EVERY_VERSION(sample_has_its_time_thread_and_frames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
