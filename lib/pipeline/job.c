#include "lib/pipeline/job.h"

#include "lib/pipeline/declaration.h"
#include "lib/pipeline/sink.h"
#include "lib/support/options.h"

#define FILE_NAME_KEY "file-name"

static const mprof_option *
find_option(const output_job *j, const char *given)
{
    const mprof_option *option = j->emitter.options;
    while (option->key && !option_value(given, option->key))
        option++;
    return option->key ? option : NULL;
}

static mprof_status
check_options(output_job *j, const char *const *options)
{
    for (const char *const *given = options; given && *given; given++) {
        const mprof_option *option = find_option(j, *given);
        bool on;
        if (!option && !option_value(*given, FILE_NAME_KEY))
            return mprof_fail(&j->error, MPROF_ERROR_OPTION, "the format %s has no option \"%s\"",
                              j->emitter.name, *given);
        if (option && !option->argument && !options_switch(options, option->key, &on))
            return mprof_fail(&j->error, MPROF_ERROR_OPTION, "%s takes yes or no", option->key);
    }
    return MPROF_OK;
}

/* An emitter may return a failure without having described it. */
static const mprof_error *
failure_of(output_job *j, mprof_status status)
{
    if (j->error.status != status)
        mprof_fail(&j->error, status, "the format %s failed", j->emitter.name);
    return &j->error;
}

output_job *
job_new(const mprof_emitter *emitter, mprof_sink *sink, const char *const *options,
        mprof_error *error)
{
    mprof_emitter declared;
    if (declaration_copy(emitter, &declared, error) != MPROF_OK)
        return NULL;
    const char *file_name = options_get(options, FILE_NAME_KEY);
    file_name = file_name ? file_name : sink_path(sink);
    output_job *j = g_new(output_job, 1);
    *j = (output_job){
        .emitter = declared,
        .options = g_strdupv((char **)options),
        .public = {.state = g_malloc0(declared.state_size),
                   .sink = sink,
                   .extension = file_name ? declaration_extension(&declared, file_name) : NULL,
                   .needs = declared.needs,
                   .error = &j->error}};
    mprof_status status = check_options(j, options);
    if (status == MPROF_OK && declared.configure)
        status = declared.configure(&j->public);
    if (status == MPROF_OK)
        return j;
    failure_report(failure_of(j, status), error);
    job_free(j);
    return NULL;
}

void
job_free(output_job *j)
{
    if (j->emitter.release)
        j->emitter.release(&j->public);
    g_free(j->public.state);
    g_strfreev(j->options);
    g_free(j);
}

void
job_check(output_job *j, mprof_status status)
{
    const mprof_error *failure = sink_failure(j->public.sink);
    if (!failure && status != MPROF_OK)
        failure = failure_of(j, status);
    if (failure && j->reader->log.failure.status == MPROF_OK)
        j->reader->log.failure = *failure;
}

const char *
mprof_job_option(const mprof_job *job, const char *key)
{
    const output_job *j = (const output_job *)job;
    const char *const *options = (const char *const *)j->options;
    const mprof_option *option = find_option(j, key);
    bool on = false;
    if (option && !option->argument)
        return options_switch(options, key, &on) && on ? "yes" : NULL;
    return option ? options_get(options, key) : NULL;
}

void
mprof_job_warn(mprof_job *job, const char *format, ...)
{
    output_job *j = (output_job *)job;
    if (!j->reader)
        return;
    va_list arguments;
    va_start(arguments, format);
    char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (g_hash_table_add(j->warnings, message))
        reader_warn(j->reader, "%s", message);
}
