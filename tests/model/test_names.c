/* Names come out right although they come late, and although addresses are reused. */
#include "tests/model/versions.h"

enum { FIRST = 0x7000, SECOND = 0x8000, CLASS = 0x9000, VTABLE = 0xa000, IMAGE = 0xb000 };

static void
load_class(log_writer *w, uint64_t class_address, const char *name)
{
    log_class_event(w, LOG_LOAD, class_address, IMAGE, name);
    log_vtable(w, VTABLE, 1, class_address);
}

static void
allocate_at(log_writer *w, int64_t time)
{
    log_at(w, time);
    log_alloc(w, w->version >= 15 ? VTABLE : CLASS, 0x1000, 16);
}

/* The log's threads must flush in the order in which they act. */
static void
assert_story(log_writer *w, const char *expected)
{
    for (unsigned by_time = 0; by_time <= 1; by_time++) {
        g_autoptr(test_run) run =
            read_story(log_finish(w), OPTIONS(by_time ? "order=time" : "order=file"));
        assert_string_equal(run->text, expected);
        assert_int_equal(run->summary->damage_count, 0);
    }
}

static void
class_may_be_loaded_later_in_the_file_than_its_use(log_writer *w)
{
    log_gc_resize(w, 1);
    log_thread(w, SECOND);
    log_at(w, 10);
    load_class(w, CLASS, "Late");
    log_thread(w, FIRST);
    allocate_at(w, 20);
    assert_story(w, "1 20 new Late\n");
}

/* As System.RuntimeType's objects are. */
static void
object_may_be_allocated_before_its_vtable_is_loaded(log_writer *w)
{
    allocate_at(w, 0);
    log_wait(w, 70000);
    load_class(w, CLASS, "Early");
    assert_story(w, "1 0 new Early\n");
}

static void
method_may_be_named_after_its_calls(log_writer *w)
{
    log_call_event(w, LOG_ENTER, 0x5000);
    log_flush(w);
    log_thread(w, SECOND);
    log_at(w, 100000000);
    log_jit(w, 0x5000, 0, 0, "Demo:Late ()");
    assert_story(w, "1 0 enter Demo:Late ()\n");
}

static void
reused_address_means_the_class_of_its_time(log_writer *w)
{
    load_class(w, CLASS, "Old");
    allocate_at(w, 10);
    log_at(w, 20);
    load_class(w, CLASS, "New");
    allocate_at(w, 30);
    assert_story(w, "1 10 new Old\n"
                    "1 30 new New\n");
}

static void
reuse_goes_by_time_whichever_thread_flushes_first(log_writer *w)
{
    load_class(w, CLASS, "Old");
    log_at(w, 20);
    load_class(w, CLASS, "New");
    log_flush(w);
    log_thread(w, SECOND);
    allocate_at(w, 10);
    allocate_at(w, 30);
    allocate_at(w, 50);
    log_flush(w);
    log_thread(w, FIRST);
    log_at(w, 40);
    load_class(w, CLASS, "Newest");

    g_autoptr(test_run) run = read_story(log_finish(w), OPTIONS("order=time"));
    assert_string_equal(run->text, "2 10 new Old\n"
                                   "2 30 new New\n"
                                   "2 50 new Newest\n");
}

static void
reused_vtable_takes_its_new_class(log_writer *w)
{
    load_class(w, CLASS, "Old");
    log_at(w, 10);
    load_class(w, CLASS + 8, "New");
    allocate_at(w, 20);
    assert_story(w, "1 20 new New\n");
}

static const mprof_method *
find_method(const test_run *run, const char *name)
{
    for (uint32_t id = 1; id <= run->summary->methods; id++) {
        if (g_str_equal(mprof_log_method(run->log, id)->name, name))
            return mprof_log_method(run->log, id);
    }
    fail_msg("no method is named %s", name);
    return mprof_log_method(run->log, 0);
}

static const char *
module_of(const test_run *run, const char *method)
{
    uint32_t assembly = find_method(run, method)->assembly;
    return assembly ? mprof_log_assembly(run->log, assembly)->module : "unknown";
}

static void
unloaded_assembly_keeps_its_methods(log_writer *w)
{
    static const char *const plugins[][3] = {{"/app/one.dll", "One", "One:Run ()"},
                                             {"/app/two.dll", "Two", "Two:Run ()"}};
    w->tick = 10;
    for (size_t i = 0; i < G_N_ELEMENTS(plugins); i++) {
        log_image_event(w, LOG_LOAD, IMAGE, plugins[i][0]);
        load_class(w, CLASS, plugins[i][1]);
        log_call(w, plugins[i][2], 10);
        log_image_event(w, LOG_UNLOAD, IMAGE, plugins[i][0]);
    }
    g_autoptr(test_run) run = read_through(log_finish(w), NULL);
    assert_string_equal(module_of(run, "One:Run ()"), "one.dll");
    assert_string_equal(module_of(run, "Two:Run ()"), "two.dll");
}

static void
method_finds_its_class_under_any_spelling(log_writer *w)
{
    static const char *const spellings[][2] = {
        {"System.String", "string:Concat (string,string)"},
        {"System.Int32", "int:ToString ()"},
        {"Demo.Outer.Inner", "Demo.Outer/Inner:.ctor ()"},
        {"Demo.Box<System.Int32>", "Demo.Box`1<int>:Put (int)"},
        {"Demo.Map<System.String,System.Int32>", "Demo.Map`2<string, int>:Add (string,int)"},
        {"Demo.List`1", "Demo.List`1<T_REF>:Add (T_REF)"},
        {"Demo.Set.Enumerator<T>", "Demo.Set`1/Enumerator<T_REF>:MoveNext ()"},
        {"Demo.Größe", "(wrapper managed-to-native) Demo.Größe:計算 (int)"},
    };
    log_assembly(w, "lib");
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        log_type(w, spellings[i][0]);
        log_method(w, spellings[i][1]);
    }
    g_autoptr(test_run) run = read_through(log_finish(w), NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        assert_string_equal(module_of(run, spellings[i][1]), "lib.dll");
}

static void
class_in_two_assemblies_leaves_its_methods_without_one(log_writer *w)
{
    log_class_event(w, LOG_LOAD, CLASS, log_assembly(w, "one"), "Shared");
    log_class_event(w, LOG_LOAD, CLASS + 8, log_assembly(w, "two"), "Shared");
    log_method(w, "Shared:Run ()");
    g_autoptr(test_run) run = read_through(log_finish(w), NULL);
    assert_string_equal(module_of(run, "Shared:Run ()"), "unknown");
    assert_int_equal(find_method(run, "Shared:Run ()")->candidate_count, 2);
}

static void
method_name_is_split_into_its_parts(log_writer *w)
{
    const char *name = "(wrapper alloc) Demo.Box`1<int>:Put<T> (int,string)";
    log_method(w, name);
    g_autoptr(test_run) run = read_through(log_finish(w), NULL);
    const mprof_method *method = find_method(run, name);
    assert_string_equal(method->wrapper, "alloc");
    assert_string_equal(method->type_name, "Demo.Box`1<int>");
    assert_string_equal(method->member, "Put<T>");
    assert_string_equal(method->parameters, "int,string");
    assert_int_equal(method->flags, MPROF_METHOD_WRAPPER | MPROF_METHOD_HIDDEN);
}

#define NATIVE "(wrapper managed-to-native) "

static void
only_methods_that_block_wait(log_writer *w)
{
    static const struct {
        const char *name;
        bool waits;
    } methods[] = {
        {NATIVE "System.Net.Dns:GetHostByName_icall (string,string&,string[]&,string[]&,int)",
         true},
        {NATIVE "System.Net.Dns:GetHostName_icall (string&)", false},
        {NATIVE "System.Threading.WaitHandle:SignalAndWait_Internal (intptr,intptr,int)", true},
        {NATIVE "System.Threading.Thread:SleepInternal (int)", true},
        {NATIVE "System.Threading.Thread:SpinWait_nop ()", false},
        {NATIVE "Interop/Sys:Read (System.Runtime.InteropServices.SafeHandle,byte*,int)", true},
        {NATIVE "Interop/Sys:ReadLink (string,byte[],int)", false},
        {NATIVE "Mono.Unix.Native.Syscall:sys_poll (Mono.Unix.Native._pollfd[],uint,int)", true},
        {NATIVE "Demo.Libc:usleep (int)", true},
        {NATIVE "Demo.Codec:Read (intptr)", false},
        {NATIVE "object:__icall_wrapper_mono_monitor_enter_v4_fast (object,intptr)", false},
        {"System.Threading.Monitor:ObjWait (bool,int,object)", true},
        {"Demo.Parser:read ()", false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(methods); i++)
        log_method(w, methods[i].name);
    g_autoptr(test_run) run = read_through(log_finish(w), NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(methods); i++)
        if (methods[i].waits != !!(find_method(run, methods[i].name)->flags & MPROF_METHOD_WAITS))
            fail_msg("%s", methods[i].name);
}

static void
methods_of_one_name_are_one_method(log_writer *w)
{
    for (uint64_t address = 0x5000; address <= 0x5008; address += 8) {
        log_call_event(w, LOG_ENTER, address);
        log_jit(w, address, 0, 0, "Demo:Twin ()");
        log_call_event(w, LOG_LEAVE, address);
    }
    g_autoptr(test_run) run = RUN(log_finish(w), .needs = MPROF_NEED_PROFILE);
    assert_int_equal(run->profile->path_count, 2);
    const mprof_costs *calls = mprof_profile_costs(run->profile, MPROF_METRIC_CALLS);
    assert_int_equal(calls->self[run->profile->paths[1]], 2);
}

static void
invalid_utf8_in_a_name_is_replaced(log_writer *w)
{
    log_thread_begin(w, FIRST, "thread\xff");
    log_enter(w, "method\xff");
    log_new(w, "class\xff", 0x1000, 16);
    g_autoptr(test_run) run = read_story(log_finish(w), NULL);
    assert_string_equal(run->text, "1 0 enter method\ufffd\n"
                                   "1 0 new class\ufffd\n");
    assert_string_equal(mprof_log_thread(run->log, 1)->name, "thread\ufffd");
}

static void
name_that_never_comes_is_a_placeholder_with_the_address(log_writer *w)
{
    log_call_event(w, LOG_ENTER, 0x5000);
    allocate_at(w, 0);
    g_autoptr(test_run) run = read_story(log_finish(w), NULL);
    assert_contains(run->text, "1 0 enter <unknown method 0x5000>\n");
    assert_contains(run->text, w->version >= 15 ? "1 0 new <unknown vtable 0xa000>\n"
                                                : "1 0 new <unknown class 0x9000>\n");
    assert_true(find_method(run, "<unknown method 0x5000>")->flags & MPROF_METHOD_UNNAMED);
    assert_true(run->summary->complete);
    assert_contains(run->warnings->str, "name");
    /* Older runtimes leave methods unnamed as a matter of course. */
    assert_int_equal(find_damage(run->summary, "missing_names") != NULL, w->version >= 13);
}

static void
id_out_of_range_gives_an_unknown_entry(log_writer *w)
{
    const uint32_t ids[] = {0, 1000, UINT32_MAX};
    log_call(w, "A", 10);
    g_autoptr(test_run) run = read_through(log_finish(w), OPTIONS("stacks"));
    for (size_t i = 0; i < G_N_ELEMENTS(ids); i++) {
        assert_non_null(mprof_log_method(run->log, ids[i])->name);
        assert_non_null(mprof_log_type(run->log, ids[i])->name);
        assert_non_null(mprof_log_assembly(run->log, ids[i])->module);
        assert_int_equal(mprof_log_thread(run->log, ids[i])->number, 0);
        assert_int_equal(mprof_log_path(run->log, ids[i])->depth, 0);
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        IN_EVERY_VERSION(class_may_be_loaded_later_in_the_file_than_its_use),
        IN_EVERY_VERSION(object_may_be_allocated_before_its_vtable_is_loaded),
        IN_EVERY_VERSION(method_may_be_named_after_its_calls),
        IN_EVERY_VERSION(reused_address_means_the_class_of_its_time),
        IN_EVERY_VERSION(reuse_goes_by_time_whichever_thread_flushes_first),
        IN_VERSIONS(reused_vtable_takes_its_new_class, 15, 17),
        IN_EVERY_VERSION(unloaded_assembly_keeps_its_methods),
        IN_EVERY_VERSION(method_finds_its_class_under_any_spelling),
        IN_EVERY_VERSION(class_in_two_assemblies_leaves_its_methods_without_one),
        IN_EVERY_VERSION(method_name_is_split_into_its_parts),
        IN_VERSIONS(only_methods_that_block_wait, 17, 17),
        IN_EVERY_VERSION(methods_of_one_name_are_one_method),
        IN_EVERY_VERSION(invalid_utf8_in_a_name_is_replaced),
        IN_EVERY_VERSION(name_that_never_comes_is_a_placeholder_with_the_address),
        IN_EVERY_VERSION(id_out_of_range_gives_an_unknown_entry),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
