#include "tools/commands/info.h"

#include "lib/support/vector.h"

static int
compare_numbers(const void *left, const void *right)
{
    const mprof_thread *const *a = left, *const *b = right;
    return COMPARE((*a)->number, (*b)->number);
}

GPtrArray *
threads_by_number(const input *in)
{
    GPtrArray *threads = g_ptr_array_new();
    for (uint32_t id = 1; id <= input_summary(in)->threads; id++) {
        const mprof_thread *thread = mprof_log_thread(mprof_reader_log(in->reader), id);
        if (thread->number)
            g_ptr_array_add(threads, (void *)thread);
    }
    g_ptr_array_sort(threads, compare_numbers);
    return threads;
}

const char *
format_lacks(const input *in, const mprof_emitter *format)
{
    return format->lacks ? format->lacks(input_summary(in)) : NULL;
}

const char *
format_also_needs(const input *in, const mprof_emitter *format)
{
    if (format_lacks(in, format) || !g_str_equal(format->name, "lcov"))
        return NULL;
    return input_summary(in)->kinds[MPROF_EVENT_COVERAGE_STATEMENT].events
               ? "a run with debug symbols"
               : "the program's portable PDBs, and a run without callspec";
}

static int
run_info(const arguments *args)
{
    g_auto(input) in = {0};
    int status = input_open(&in, args, args->operands[0], NULL);
    if (status == STATUS_DONE)
        status = input_run(&in);
    if (status != STATUS_DONE)
        return status;
    if (has_option(args, "json"))
        print_info_json(&in);
    else
        print_info_text(&in);
    return input_conclude(&in, "Counted", "");
}

const command info_command = {
    .name = "info",
    .summary = "Tell what a log holds, and whether it is whole",
    .synopsis = "[--json] [OPTION]... INPUT",
    .description = "Tells how a log was recorded, what it holds, any damage, and which formats it "
                   "can fill. It shows the log as it is: no frame is left out.",
    .examples = (const char *const[]){"app.mlpd", "--json app.mlpd.gz", NULL},
    .takes = TAKES_JSON | TAKES_PLUGINS | TAKES_READER_OPTIONS,
    .logs = 1,
    .run = run_info,
};
