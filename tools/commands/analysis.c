#include "tools/commands/analysis.h"

#include "formats/common/table_json.h"
#include "tools/input.h"
#include "tools/system.h"
#include "tools/terminal/table_print.h"

/* Release it with g_free(). */
static const char **
analysis_options(const arguments *args)
{
    const char **options = select_options(args, args->command->options);
    for (const char **option = options; *option; option++)
        if (g_str_equal(*option, "all"))
            *option = "limit=0";
    return options;
}

static int
read_profile(input *in, uint32_t needs)
{
    mprof_pipeline_require(in->pipeline, needs);
    int status = input_run(in);
    cancel_on_interrupt(NULL);
    return status;
}

/* The second log is diff's, and otherwise not open. */
static int
answer(const input *first, const input *second, const char *const *options)
{
    mprof_error error;
    const mprof_profile *profile = mprof_pipeline_profile(first->pipeline);
    g_autoptr(mprof_table) table =
        second->reader
            ? mprof_compare(profile, mprof_pipeline_profile(second->pipeline), options, &error)
            : mprof_analyse(profile, first->args->command->name, options, &error);
    if (!table && second->reader && error.status != MPROF_ERROR_OPTION)
        return complain(STATUS_FAILED, "%s and %s: %s", first->name, second->name, error.message);
    if (!table)
        return input_fail(first, &error);

    if (has_option(first->args, "json"))
        write_table_json(output(), table);
    else
        print_table_text(table);
    int status = input_conclude(first, "Analysed", "");
    if (second->reader && input_conclude(second, "Analysed", "") != STATUS_DONE)
        status = STATUS_DAMAGED;
    if (table->over_threshold)
        return complain(STATUS_OVER_THRESHOLD, "the threshold of --fail-over was passed");
    return status;
}

int
run_analysis(const arguments *args)
{
    g_autofree const char **options = analysis_options(args);
    bool names_method = (args->command->takes & TAKES_METHOD) && args->operands[1];
    g_autofree char *method = names_method ? g_strconcat("method=", args->operands[0], NULL) : NULL;
    options[g_strv_length((char **)options)] = method;
    uint32_t needs;
    mprof_error error;
    if (mprof_analysis_needs(args->command->name, options, &needs, &error) != MPROF_OK)
        return usage_error(args, "%s", error.message);
    const char *first_path = args->operands[names_method];
    const char *second_path = args->operands[names_method + 1];
    if (second_path && is_standard_stream(first_path) && is_standard_stream(second_path))
        return usage_error(args, "only one of the logs can be standard input.");

    if (names_method && !g_file_test(first_path, G_FILE_TEST_EXISTS) &&
        !is_standard_stream(first_path) && g_file_test(args->operands[0], G_FILE_TEST_IS_REGULAR))
        return usage_error(args, "the method comes before the log, and '%s' is no file.",
                           first_path);

    g_auto(input) first = {0}, second = {0};
    int status = input_open(&first, args, first_path, NULL);
    if (status == STATUS_DONE && second_path)
        status = input_open(&second, args, second_path, NULL);
    if (status == STATUS_DONE)
        status = read_profile(&first, needs);
    if (status == STATUS_DONE && second_path) {
        input_count_memory_of(&second, &first);
        status = read_profile(&second, needs);
    }
    return status == STATUS_DONE ? answer(&first, &second, options) : status;
}
