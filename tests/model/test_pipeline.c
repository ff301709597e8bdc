/* What a pipeline promises its emitters, and the registry that finds them. */
#include "tests/model/story.h"
#include "tests/support/check.h"
#include "tests/support/crafted_logs.h"
#include "tests/support/real_logs.h"

/* The probe notes each callback, and fails in the one that its option names. */
static char steps[64];

static mprof_status
step(mprof_job *job, const char *name)
{
    if (!g_str_has_suffix(steps, name))
        g_strlcat(steps, name, sizeof steps);
    if (g_strcmp0(mprof_job_option(job, "fail-in"), name) == 0)
        return mprof_fail(job->error, MPROF_ERROR_IO, "failed\nin %s", name);
    return MPROF_OK;
}

static mprof_status
configure(mprof_job *job)
{
    steps[0] = '\0';
    assert_int_equal((*(int *)job->state)++, 0);
    return step(job, "C");
}

static mprof_status
begin(mprof_job *job)
{
    for (unsigned i = 0; i < 2; i++)
        mprof_job_warn(job, "said %s", "twice");
    return step(job, "B");
}

static mprof_status
events(mprof_job *job, const mprof_batch *batch)
{
    assert_true(batch->count > 0);
    return step(job, "E");
}

static mprof_status
finish(mprof_job *job)
{
    assert_int_equal(*(int *)job->state, 1);
    return step(job, "F");
}

static void
release(mprof_job *job G_GNUC_UNUSED)
{
    g_strlcat(steps, "R", sizeof steps);
}

static const char *
lacks(const mprof_summary *summary)
{
    return summary->calls ? NULL : "calls";
}

static const mprof_emitter probe = {
    .abi = MPROF_EMITTER_ABI,
    .size = sizeof probe,
    .name = "probe",
    .summary = "Notes its callbacks",
    .extensions = OPTIONS(".probe"),
    .options = (const mprof_option[]){{"fail-in", "STEP", "The callback to fail in"}, {0}},
    .state_size = sizeof(int),
    .lacks = lacks,
    .configure = configure,
    .begin = begin,
    .events = events,
    .finish = finish,
    .release = release,
};

static test_run *
run_probe(const char *option)
{
    g_autoptr(log_writer) w = log_writer_new(17, 8);
    craft_methods(w, 3);
    return RUN(log_finish(w), .emitter = &probe, .options = OPTIONS(option));
}

static void
callbacks_come_in_order_and_equal_warnings_once(void **state G_GNUC_UNUSED)
{
    test_run *run = run_probe(NULL);
    assert_ran(run);
    assert_string_equal(run->warnings->str, "said twice\n");
    test_run_free(run);
    assert_string_equal(steps, "CBEFR");
}

static void
failure_ends_the_run_and_the_job_is_still_released(void **state G_GNUC_UNUSED)
{
    static const char *const cases[][2] = {
        {"fail-in=C", "CR"}, {"fail-in=B", "CBR"}, {"fail-in=E", "CBER"}, {"fail-in=F", "CBEFR"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        test_run *run = run_probe(cases[i][0]);
        assert_failed(run, MPROF_ERROR_IO, "failed");
        assert_null(strchr(run->error.message, '\n'));
        test_run_free(run);
        assert_string_equal(steps, cases[i][1]);
    }
}

static void
undeclared_option_is_refused(void **state G_GNUC_UNUSED)
{
    g_autoptr(test_run) run = run_probe("colour=red");
    assert_failed(run, MPROF_ERROR_OPTION, "colour");
}

static void
log_that_holds_nothing_for_a_format_names_what_to_record(void **state G_GNUC_UNUSED)
{
    g_autoptr(GBytes) log = real_log("sample-6.8");
    g_autoptr(test_run) run = RUN(log, .emitter = &probe);
    assert_failed(run, MPROF_ERROR_NO_DATA, "calls");
}

static void
pipeline_runs_once_and_only_on_a_fresh_reader(void **state G_GNUC_UNUSED)
{
    g_autoptr(test_run) run = run_probe(NULL);
    g_autoptr(test_run) fresh = open_log(run->input, NULL);
    assert_int_equal(mprof_pipeline_run(run->pipeline, fresh->reader, NULL), MPROF_ERROR_OPTION);

    g_autoptr(test_run) used = read_through(run->input, NULL);
    assert_int_equal(finish_run(used, &(run_request){0})->status, MPROF_ERROR_OPTION);
}

static void
emitter_cannot_be_added_after_the_run(void **state G_GNUC_UNUSED)
{
    g_autoptr(test_run) run = run_probe(NULL);
    assert_int_equal(mprof_pipeline_add(run->pipeline, &probe, NULL, NULL, NULL),
                     MPROF_ERROR_OPTION);
}

static void
need_of_a_later_release_is_refused(void **state G_GNUC_UNUSED)
{
    g_autoptr(GBytes) log = real_log("calls-6.8");
    mprof_emitter later = probe;
    later.needs = MPROF_NEED_TIMELINE * 2;
    g_autoptr(test_run) declared = RUN(log, .emitter = &later);
    assert_failed(declared, MPROF_ERROR_VERSION, "newer libmprof");
    g_autoptr(test_run) required = RUN(log, .needs = later.needs);
    assert_failed(required, MPROF_ERROR_VERSION, "newer libmprof");
}

static void
format_without_a_sink_writes_nothing(void **state G_GNUC_UNUSED)
{
    g_autoptr(GBytes) log = real_log("calls-6.8");
    g_autoptr(test_run) run = open_log(log, NULL);
    run->registry = mprof_registry_new();
    run->pipeline = mprof_pipeline_new(NULL, NULL);
    mprof_pipeline_add(run->pipeline, mprof_registry_find(run->registry, "offview"), NULL, NULL,
                       &run->error);
    mprof_pipeline_run(run->pipeline, run->reader, &run->error);
    assert_ran(run);
}

typedef struct output {
    test_run *alone;
    mprof_sink *sink;
    char *text;
    size_t size;
} output;

static void
assert_same_alone_and_together(GBytes *log, const char *name)
{
    g_autoptr(test_run) all = open_log(log, NULL);
    all->registry = mprof_registry_new();
    all->pipeline = mprof_pipeline_new(NULL, NULL);
    output outputs[32] = {0};
    const mprof_emitter *emitter;
    for (size_t i = 0; (emitter = mprof_registry_get(all->registry, i)); i++) {
        output *o = &outputs[i];
        o->alone = RUN(log, .emitter = emitter);
        if (o->alone->status == MPROF_ERROR_NO_DATA)
            continue;
        o->sink = mprof_sink_open_memory(&o->text, &o->size, NULL, NULL);
        mprof_pipeline_add(all->pipeline, emitter, o->sink, NULL, &all->error);
    }
    mprof_pipeline_run(all->pipeline, all->reader, &all->error);
    assert_ran(all);

    for (size_t i = 0; (emitter = mprof_registry_get(all->registry, i)); i++) {
        output *o = &outputs[i];
        if (o->sink && (mprof_sink_close(o->sink, NULL) != MPROF_OK || o->size != o->alone->size ||
                        memcmp(o->text, o->alone->text, o->size) != 0))
            fail_msg("%s differs on %s", emitter->name, name);
        test_run_free(o->alone);
        g_free(o->text);
    }
}

static void
output_is_the_same_alone_or_beside_others(void **state G_GNUC_UNUSED)
{
    static const char *const names[] = {"full-4.8",  "domains-6.8",    "churn-6.8",   "sample-6.8",
                                        "locks-6.8", "killed-zip-6.8", "crashed-i386"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(GBytes) log = real_log(names[i]);
        assert_same_alone_and_together(log, names[i]);
    }
}

static void
registry_finds_a_format_by_name_or_extension(void **state G_GNUC_UNUSED)
{
    mprof_registry *registry = mprof_registry_new();
    assert_null(mprof_registry_find(registry, "probe"));
    assert_int_equal(mprof_registry_add(registry, &probe, NULL), MPROF_OK);
    assert_ptr_equal(mprof_registry_find(registry, "Probe")->finish, finish);
    assert_string_equal(mprof_registry_find_for_file(registry, "a.probe.gz")->name, "probe");
    assert_string_equal(mprof_registry_find_for_file(registry, "a.pb.gz")->name, "pprof");
    assert_string_equal(mprof_registry_find_for_file(registry, "a.trace.json")->name, "trace");
    assert_null(mprof_registry_find_for_file(registry, "a.probe/b"));
    mprof_registry_free(registry);
}

static void
registry_refuses_a_taken_name_another_abi_or_a_missing_plugin(void **state G_GNUC_UNUSED)
{
    mprof_registry *registry = mprof_registry_new();
    mprof_error error;
    mprof_emitter other = probe;
    other.name = "clrprof";
    assert_int_equal(mprof_registry_add(registry, &other, &error), MPROF_ERROR_OPTION);
    assert_contains(error.message, "clrprof");
    other = probe;
    other.abi++;
    assert_int_equal(mprof_registry_add(registry, &other, NULL), MPROF_ERROR_VERSION);
    assert_int_not_equal(mprof_registry_load(registry, "absent.so", &error), MPROF_OK);
    assert_contains(error.message, "absent.so");
    mprof_registry_free(registry);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(callbacks_come_in_order_and_equal_warnings_once),
        cmocka_unit_test(failure_ends_the_run_and_the_job_is_still_released),
        cmocka_unit_test(undeclared_option_is_refused),
        cmocka_unit_test(log_that_holds_nothing_for_a_format_names_what_to_record),
        cmocka_unit_test(pipeline_runs_once_and_only_on_a_fresh_reader),
        cmocka_unit_test(emitter_cannot_be_added_after_the_run),
        cmocka_unit_test(need_of_a_later_release_is_refused),
        cmocka_unit_test(format_without_a_sink_writes_nothing),
        cmocka_unit_test(output_is_the_same_alone_or_beside_others),
        cmocka_unit_test(registry_finds_a_format_by_name_or_extension),
        cmocka_unit_test(registry_refuses_a_taken_name_another_abi_or_a_missing_plugin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
