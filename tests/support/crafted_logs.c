#include "tests/support/crafted_logs.h"

#include <mprof/event.h>

enum { MICROSECOND = 1000, SAMPLER = 0x6000, NODE_SIZE = 32, SHOTS = 3 };
enum { NURSERY = 0x10000000, MAJOR_HEAP = 0x20000000, STATIC_FIELDS = 0x30000000 };

const char *const hostile_names[] = {
    "=cmd|' /C calc'!A0",
    "+1",
    "-1",
    "@SUM(1)",
    "double\"quote'single",
    "line\nfeed\r\nreturn",
    "tab\tseparated;semicolon,comma",
    "\033[31mred\033]0;title\007\302\2330m",
    "invalid\xff\xc3(utf8",
    "</script><img src=x onerror=alert(1)><!--&amp;]]>",
    "back\\slash\\",
    "unclosed<angle(parenthesis",
    "%s%n$(id)`id`",
    "separators\xe2\x80\xa8\xe2\x80\xa9\xef\xbf\xbf",
    "Größe計算😀",
    " ",
    "",
    NULL,
};

static uint64_t
node_address(uint64_t space, unsigned index)
{
    return space + (uint64_t)index * NODE_SIZE;
}

/* Does one of everything that has a cost, in a method that is the bare name and in one that
 * has it as type, member and parameter. */
static void
work(log_writer *w, const char *name, uint64_t object)
{
    g_autofree char *method = g_strdup_printf("%s:%s (%s)", name, name, name);
    log_enter(w, name);
    log_enter(w, method);
    log_new(w, name, object, NODE_SIZE);
    log_monitor(w, MPROF_MONITOR_CONTENTION, object);
    log_wait(w, (int64_t)2000 * MICROSECOND);
    log_monitor(w, MPROF_MONITOR_ACQUIRED, object);

    uint64_t thread = w->thread;
    log_backtrace(w, name, method, NULL);
    log_thread(w, SAMPLER);
    log_sample(w, thread, 0x400000);
    log_thread(w, thread);

    log_throw(w, object);
    log_unwind(w, method);
    log_clause(w, MPROF_CLAUSE_CATCH, 0, log_method(w, name), object);
    log_leave(w, name);
}

/* Promotes the newest nodes. All form a list that a static field holds by its first. */
static void
collect(log_writer *w, const char *const *names, unsigned name_count, unsigned nodes)
{
    log_pause_begin(w, 1);
    for (unsigned i = 0; i < name_count; i++)
        log_move(w, node_address(NURSERY, i), node_address(MAJOR_HEAP, nodes - name_count + i));
    log_heap_start(w);
    log_roots(w, &(log_root){.object = MAJOR_HEAP, .slot = STATIC_FIELDS, .type = 3}, 1);
    for (unsigned i = 0; i < nodes; i++) {
        log_reference next = {16, node_address(MAJOR_HEAP, i + 1)};
        log_heap_object(w, log_type(w, names[i % name_count]), node_address(MAJOR_HEAP, i),
                        NODE_SIZE, 1, &next, i + 1 < nodes);
    }
    log_heap_end(w);
    log_pause_end(w, 1);
    log_flush_all(w);
}

static void
run_program(log_writer *w, const char *const *names)
{
    unsigned count = g_strv_length((char **)names);
    w->tick = MICROSECOND;
    log_thread_begin(w, SAMPLER, "Profiler Sampler");
    for (unsigned i = 0; i < count; i++) {
        log_thread_begin(w, LOG_MAIN_THREAD + i, names[i]);
        log_assembly(w, names[i]);
        log_type(w, names[i]);
    }
    log_root_register(w, STATIC_FIELDS, 8, MPROF_ROOT_STATIC, log_type(w, names[0]), names[0]);
    for (unsigned shot = 1; shot <= SHOTS; shot++) {
        for (unsigned i = 0; i < count; i++) {
            log_thread(w, LOG_MAIN_THREAD + i);
            work(w, names[i], node_address(NURSERY, i));
        }
        collect(w, names, count, shot * count);
    }
    for (unsigned i = 0; i <= count; i++) {
        log_thread(w, i < count ? LOG_MAIN_THREAD + i : SAMPLER);
        log_thread_end(w);
    }
}

void
craft_hostile_names(log_writer *w)
{
    w->options = "log:calls,alloc,output=\033[31m\"</script>\n\xff";
    run_program(w, hostile_names);
}

static void
write_counters(log_writer *w)
{
    static const log_counter counters[] = {
        {.index = 1, .type = 3, .section = 0x200, .unit = 1, .name = "Heap size", .integer = 4096},
        {.index = 2, .type = 5, .section = 0x4000, .name = "Load", .real = 0.5},
        {.index = 3, .type = 6, .section = 0x2000, .name = "Mode", .text = "fast"},
        {.index = 4, .type = 3, .section = 0x8000, .category = "Web", .name = "Hits", .integer = 7},
    };
    log_counter_descriptions(w, counters, G_N_ELEMENTS(counters));
    log_counter_values(w, counters, G_N_ELEMENTS(counters));
}

static void
write_rare_events(log_writer *w)
{
    static const char *const texts[] = {"app", "Demo", "Main", "()", "demo.cs"};
    static const uint64_t numbers[] = {1, 2, 3, 4, 5};
    const uint64_t object = NURSERY + 0x1000;

    log_domain_event(w, LOG_LOAD, 1, NULL);
    log_domain_event(w, LOG_NAME, 1, "plugin");
    log_context_event(w, LOG_LOAD, 0, 1);
    log_aot_id(w, LOG_MODULE_GUID);
    log_backtrace(w, "Demo:Main ()", "(wrapper alloc) object:AllocSmall (intptr)", NULL);
    log_new(w, "Demo.Finalizable", object, 16);
    log_handle_created(w, 3, 11, object);
    log_call(w, "(wrapper managed-to-native) System.Threading.Thread:SleepInternal (int)", 5000);
    log_handle_destroyed(w, 3, 11);
    log_finalize_start(w);
    log_finalize_object_start(w, object);
    log_finalize_object_end(w, object);
    log_finalize_end(w);
    log_gc_resize(w, 1 << 22);
    log_root_register(w, 0x9000, 64, MPROF_ROOT_STACK, w->thread, "Thread Stack");
    log_root_unregister(w, 0x9000);
    log_symbol(w, 0x400000, 0, "nanosleep");
    log_binary(w, 0x400000, 0, 4096, "/lib/libc.so");
    log_code_buffer(w, 5, 0x500000, 16, "trampoline");
    for (unsigned i = 0; i < 4; i++)
        log_coverage(w, (log_coverage_kind)(i << 4 | LOG_COVERAGE_ASSEMBLY), texts, numbers);
    log_class_event(w, LOG_UNLOAD, 0x8010, 0x8000, "Plugin");
    log_assembly_event(w, LOG_UNLOAD, 0x8008, 0x8000, "plugin");
    log_image_event(w, LOG_UNLOAD, 0x8000, "plugin.dll");
    log_context_event(w, LOG_UNLOAD, 0, 1);
    log_domain_event(w, LOG_UNLOAD, 1, NULL);
}

void
craft_everything(log_writer *w)
{
    w->tick = MICROSECOND;
    log_thread_begin(w, LOG_MAIN_THREAD - 1, "Setup");
    write_rare_events(w);
    write_counters(w);
    log_thread_end(w);
    run_program(w, (const char *const[]){"Demo.Order", "Demo.Cache", NULL});
}

void
craft_deep_stack(log_writer *w, unsigned depth)
{
    log_thread_begin(w, LOG_MAIN_THREAD, "Main");
    uint64_t method = log_method(w, "Demo:Deep ()");
    w->tick = MICROSECOND;
    for (unsigned i = 0; i < depth; i++)
        log_call_event(w, LOG_ENTER, method);
    log_new(w, "Demo.Node", NURSERY, NODE_SIZE);
    for (unsigned i = 0; i < depth; i++)
        log_call_event(w, LOG_LEAVE, method);
    log_thread_end(w);
}

void
craft_deep_cycle(log_writer *w, unsigned depth)
{
    static const char *const names[] = {"Demo:Ping ()", "Demo:Pong ()"};
    log_thread_begin(w, LOG_MAIN_THREAD, "Main");
    for (unsigned i = 0; i < depth; i++)
        log_enter(w, names[i % 2]);
    for (unsigned i = depth; i--;) {
        log_call(w, "Demo:Leaf ()", MICROSECOND);
        log_leave(w, names[i % 2]);
    }
}

void
craft_chain(log_writer *w, unsigned depth)
{
    w->tick = MICROSECOND;
    for (unsigned i = 0; i < depth; i++) {
        g_autofree char *name = g_strdup_printf("Demo:Link%u ()", i);
        log_enter(w, name);
    }
}

void
craft_coverage(log_writer *w)
{
    static const struct {
        const char *name, *file;
        uint64_t lines[3];
    } methods[] = {
        {"Main", "demo.cs", {3, 4, 5}}, {"MoveNext", "", {1, 8, 9}}, {".ctor", "", {1, 1, 1}}};
    for (uint64_t id = 0; id < G_N_ELEMENTS(methods); id++) {
        log_coverage(w, LOG_COVERAGE_METHOD,
                     (const char *[]){"demo", "Demo", methods[id].name, "", methods[id].file},
                     (uint64_t[]){id + 1, id, 3});
        for (uint64_t i = 0; i < 3; i++)
            log_coverage(w, LOG_COVERAGE_STATEMENT, NULL,
                         (uint64_t[]){id, i, 1, methods[id].lines[i], 0});
    }
}

void
craft_threads(log_writer *w, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        log_thread_begin(w, LOG_MAIN_THREAD + i, NULL);
        log_call(w, "Demo:Work ()", MICROSECOND);
    }
    for (unsigned i = 0; i < count; i++) {
        log_thread(w, LOG_MAIN_THREAD + i);
        log_thread_end(w);
    }
}

static void
begin_main(log_writer *w)
{
    log_thread_begin(w, LOG_MAIN_THREAD, "Main");
    log_enter(w, "Demo:Main ()");
}

static void
end_main(log_writer *w)
{
    log_leave(w, "Demo:Main ()");
    log_thread_end(w);
}

void
craft_assemblies(log_writer *w, unsigned count)
{
    log_assembly(w, "app");
    log_type(w, "Demo");
    begin_main(w);
    for (unsigned n = 1; n <= count; n++) {
        g_autofree char *library = g_strdup_printf("Lib%u", n);
        log_assembly(w, library);
        log_type(w, library);
        for (unsigned i = 0; i < n; i++) {
            g_autofree char *name = g_strdup_printf("%s:Work%u ()", library, i);
            log_call(w, name, (int64_t)(100 - n) * MICROSECOND);
        }
    }
    log_assembly(w, "System.Core");
    log_type(w, "Sorter");
    log_call(w, "Sorter:Sort ()", (int64_t)10000 * MICROSECOND);
    end_main(w);
}

void
craft_methods(log_writer *w, unsigned count)
{
    begin_main(w);
    for (unsigned i = 0; i < count; i++) {
        g_autofree char *name = g_strdup_printf("Demo:Method%u ()", i);
        log_call(w, name, MICROSECOND);
    }
    end_main(w);
}

void
craft_paths(log_writer *w, unsigned count)
{
    enum { CALLEES = 1000 };
    uint64_t methods[CALLEES];
    for (unsigned i = 0; i < CALLEES; i++) {
        g_autofree char *name = g_strdup_printf("Demo:Method%u ()", i);
        methods[i] = log_method(w, name);
    }
    begin_main(w);
    for (unsigned i = 0; i < count; i++) {
        const uint64_t path[] = {methods[i / CALLEES % CALLEES], methods[i % CALLEES]};
        log_call_event(w, LOG_ENTER, path[0]);
        log_call_event(w, LOG_ENTER, path[1]);
        log_wait(w, MICROSECOND);
        log_call_event(w, LOG_LEAVE, path[1]);
        log_call_event(w, LOG_LEAVE, path[0]);
    }
    end_main(w);
}

/* Every object is a root, so that each type grows by itself. */
static void
grow_types(log_writer *w, unsigned types, unsigned objects_per_shot, int name_width)
{
    g_autofree uint64_t *type_ids = g_new(uint64_t, types), *makers = g_new(uint64_t, types);
    log_assembly(w, "app");
    for (unsigned i = 0; i < types; i++) {
        g_autofree char *type = g_strdup_printf("Demo.T%0*u", name_width, i);
        g_autofree char *maker = g_strconcat(type, ":Make ()", NULL);
        type_ids[i] = log_type(w, type);
        makers[i] = log_method(w, maker);
    }
    begin_main(w);
    w->tick = MICROSECOND;
    for (unsigned made = 0; made < SHOTS * objects_per_shot;) {
        for (unsigned end = made + objects_per_shot; made < end; made++) {
            log_call_event(w, LOG_ENTER, makers[made % types]);
            log_alloc(w, type_ids[made % types], node_address(MAJOR_HEAP, made), NODE_SIZE);
            log_call_event(w, LOG_LEAVE, makers[made % types]);
        }
        log_pause_begin(w, 1);
        log_heap_start(w);
        for (unsigned i = 0; i < made; i++) {
            uint64_t object = node_address(MAJOR_HEAP, i);
            log_roots(w, &(log_root){.object = object, .slot = STATIC_FIELDS}, 1);
            log_heap_object(w, type_ids[i % types], object, NODE_SIZE, 1,
                            &(log_reference){16, object}, 1);
        }
        log_heap_end(w);
        log_pause_end(w, 1);
    }
    end_main(w);
}

void
craft_types(log_writer *w, unsigned count)
{
    grow_types(w, count, count, 0);
}

void
craft_objects(log_writer *w, unsigned count)
{
    grow_types(w, 1, count / SHOTS, 0);
}

void
craft_long_names(log_writer *w, unsigned count)
{
    grow_types(w, count, count, 8200 - (int)strlen("Demo.T"));
}

void
craft_long_call(log_writer *w, unsigned seconds)
{
    begin_main(w);
    log_call(w, "Demo:Slow ()", (int64_t)seconds * 1000000000);
    end_main(w);
}
