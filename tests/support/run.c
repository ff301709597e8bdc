#include "tests/support/run.h"

#include <stdlib.h>

static void
keep_warning(void *user, const char *message)
{
    g_string_append_printf(user, "%s\n", message);
}

test_run *
adopt_reader(mprof_reader *reader, const mprof_error *error)
{
    test_run *run = g_new(test_run, 1);
    *run = (test_run){
        .status = error->status, .error = *error, .warnings = g_string_new(""), .reader = reader};
    if (reader) {
        mprof_reader_watch(reader, keep_warning, NULL, run->warnings);
        run->log = mprof_reader_log(reader);
        run->summary = mprof_log_summary(run->log);
    }
    return run;
}

test_run *
open_log(GBytes *log, const char *const *options)
{
    mprof_error error = {0};
    mprof_reader *reader = mprof_reader_open_memory(g_bytes_get_data(log, NULL),
                                                    g_bytes_get_size(log), options, &error);
    test_run *run = adopt_reader(reader, &error);
    run->input = g_bytes_ref(log);
    return run;
}

static const mprof_emitter *
choose_emitter(test_run *run, const run_request *request)
{
    if (!request->format)
        return request->emitter;
    run->registry = mprof_registry_new();
    const mprof_emitter *emitter = mprof_registry_find(run->registry, request->format);
    if (!emitter)
        g_error("there is no format named %s", request->format);
    return emitter;
}

static mprof_status
run_pipeline(test_run *run, const run_request *request, mprof_sink *sink)
{
    run->pipeline = mprof_pipeline_new(request->filters, &run->error);
    if (!run->pipeline)
        return run->error.status;
    const mprof_emitter *emitter = choose_emitter(run, request);
    if (emitter &&
        mprof_pipeline_add(run->pipeline, emitter, sink, request->options, &run->error) != MPROF_OK)
        return run->error.status;
    mprof_pipeline_require(run->pipeline, request->needs);
    return mprof_pipeline_run(run->pipeline, run->reader, &run->error);
}

test_run *
run_log(GBytes *log, const run_request *request)
{
    return finish_run(open_log(log, request->reader), request);
}

test_run *
finish_run(test_run *run, const run_request *request)
{
    if (!run->reader)
        return run;
    mprof_sink *sink = mprof_sink_open_memory(&run->text, &run->size, NULL, NULL);
    run->status = run_pipeline(run, request, sink);
    run->summary = mprof_log_summary(run->log);
    if (run->status == MPROF_OK) {
        run->profile = mprof_pipeline_profile(run->pipeline);
        run->status = mprof_sink_close(sink, &run->error);
    } else {
        mprof_sink_discard(sink);
    }
    return run;
}

void
test_run_free(test_run *run)
{
    mprof_pipeline_free(run->pipeline);
    mprof_reader_free(run->reader);
    mprof_registry_free(run->registry);
    g_bytes_unref(run->input);
    g_string_free(run->warnings, TRUE);
    free(run->text);
    g_free(run);
}

char *
path_text(const mprof_log *log, uint32_t path)
{
    const mprof_path *node = mprof_log_path(log, path);
    const char **names = g_new0(const char *, (size_t)node->depth + 1);
    for (; node->depth > 0; node = mprof_log_path(log, node->parent))
        names[node->depth - 1] = mprof_log_method(log, node->method)->name;
    char *text = g_strjoinv(";", (char **)names);
    g_free((void *)names);
    return text;
}

const mprof_damage *
find_damage(const mprof_summary *summary, const char *kind)
{
    for (size_t i = 0; i < summary->damage_count; i++) {
        if (g_str_equal(summary->damage[i].kind, kind))
            return &summary->damage[i];
    }
    return NULL;
}
