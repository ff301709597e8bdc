#include "tools/commands/outputs.h"
#include "tools/input.h"
#include "tools/system.h"

#include <unistd.h>

/* A format such as ".pb.gz" is compressed under any name but ".pb": its readers expect that. */
static bool
is_compressed(const planned_output *planned)
{
    const char *extension = default_extension(planned->format);
    g_autofree char *compressed_name = g_strconcat(planned->path, ".gz", NULL);
    return extension && g_str_has_suffix(extension, ".gz") &&
           !g_str_has_suffix(compressed_name, extension);
}

static int
open_sink(const input *in, planned_output *planned)
{
    const char *options[3] = {NULL};
    size_t count = 0;
    if (is_compressed(planned))
        options[count++] = "gzip";
    mprof_error error;
    if (is_standard_stream(planned->path)) {
        if (is_compressed(planned) && is_terminal(STDOUT_FILENO))
            return usage_error(in->args, "%s is not text, and standard output is a terminal.",
                               planned->format->name);
        planned->sink = mprof_sink_open_fd(STDOUT_FILENO, options, &error);
    } else if (planned->named_by_us && g_file_test(planned->path, G_FILE_TEST_EXISTS)) {
        return complain(STATUS_FAILED, "%s exists already. Name it with -o to replace it.",
                        planned->path);
    } else {
        options[count] = planned->named_by_us ? "replace=no" : NULL;
        planned->sink = mprof_sink_open(planned->path, options, &error);
    }
    if (planned->sink)
        return STATUS_DONE;
    return interrupted ? STATUS_FAILED : complain(STATUS_FAILED, "%s", error.message);
}

/* Whoever names chart.svg does not expect the default format. */
static void
warn_of_unknown_extension(const planned_output *planned)
{
    if (planned->has_unknown_extension)
        note("warning: no format has the extension of %s, so it is written as %s. "
             "Choose another with -f.",
             planned->path, planned->format->name);
}

static int
attach(input *in, planned_output *planned)
{
    int status = open_sink(in, planned);
    if (status != STATUS_DONE)
        return status;
    warn_of_unknown_extension(planned);
    if (is_standard_stream(planned->path) && is_terminal(STDOUT_FILENO))
        in->hides_progress = true;
    g_autofree const char **options = select_options(in->args, planned->format->options);
    g_autofree char *file_name = g_strconcat("file-name=", planned->path, NULL);
    options[g_strv_length((char **)options)] = file_name;
    mprof_error error;
    if (mprof_pipeline_add(in->pipeline, planned->format, planned->sink, options, &error) !=
        MPROF_OK)
        return input_fail(in, &error);
    return STATUS_DONE;
}

static int
close_outputs(const input *in, GArray *outputs)
{
    g_autoptr(GString) ending = g_string_new(NULL);
    for (guint i = 0; i < outputs->len; i++) {
        planned_output *planned = &g_array_index(outputs, planned_output, i);
        mprof_error error;
        if (mprof_sink_close(g_steal_pointer(&planned->sink), &error) != MPROF_OK)
            return input_fail(in, &error);
        bool standard = is_standard_stream(planned->path);
        if (!standard && (planned->named_by_us || is_terminal(STDERR_FILENO)))
            note("wrote %s (%s)", planned->path, planned->format->name);
        g_string_append(ending, i == 0 ? " to " : i + 1 < outputs->len ? ", " : " and ");
        g_string_append(ending, standard ? "standard output" : planned->path);
    }
    return input_conclude(in, "Converted", ending->str);
}

static int
convert(input *in, GArray *outputs)
{
    /* From the first sink on there are temporary files to remove. */
    cancel_on_interrupt(in->reader);
    int status = STATUS_DONE;
    for (guint i = 0; i < outputs->len && status == STATUS_DONE; i++)
        status = attach(in, &g_array_index(outputs, planned_output, i));
    if (status == STATUS_DONE)
        status = input_run(in);
    return status == STATUS_DONE ? close_outputs(in, outputs) : status;
}

static int
run_convert(const arguments *args)
{
    g_auto(input) in = {0};
    /* Declared last, so that its sinks are discarded while interrupts still wait for that. */
    g_autoptr(GArray) outputs = plan_outputs(args);
    if (!outputs)
        return STATUS_USAGE;
    int status = input_open(&in, args, args->operands[0], NULL);
    if (status == STATUS_DONE)
        status = convert(&in, outputs);
    g_clear_pointer(&in.pipeline, mprof_pipeline_free);
    return status;
}

const command convert_command = {
    .name = "convert",
    .summary = "Write a log in other viewers' formats",
    .synopsis = "[-f FORMAT] [-o OUTPUT]... [OPTION]... INPUT",
    .description =
        "Converts a log to any number of formats in one run. Without -o, the output "
        "goes beside the input and never replaces a file. - is standard input or "
        "output. An output appears whole or not at all, and never in place of a log or a program.",
    .examples = (const char *const[]){"app.mlpd", "-o report.html app.mlpd",
                                      "-o app.offview -o app.pb.gz app.mlpd",
                                      "-f folded -o - --from 1.5s app.mlpd | flamegraph.pl", NULL},
    .options =
        (const mprof_option[]){
            {"format", "FORMAT",
             "The format of the next -o. The default comes from that output's extension, "
             "or else is clrprof."},
            {"output", "OUTPUT", "Write to this file. A trailing .gz compresses. May repeat."},
            {NULL, NULL, NULL},
        },
    .takes = TAKES_PLUGINS | TAKES_FORMAT_OPTIONS | TAKES_FILTERS | TAKES_READER_OPTIONS,
    .logs = 1,
    .run = run_convert,
};
