#include "lib/support/options.h"
#include "tools/event_print.h"
#include "tools/input.h"

static int
print_events(input *in, const mprof_log *names)
{
    bool as_json = has_option(in->args, "json");
    mprof_batch batch;
    mprof_error error;
    mprof_status status;
    while ((status = mprof_reader_next(in->reader, &batch, &error)) == MPROF_OK) {
        /* The kinds from the gap on are the library's, not the log's. */
        for (size_t i = 0; i < batch.count; i++)
            if (batch.events[i].kind < MPROF_EVENT_GAP)
                print_event(&batch.events[i], names, as_json);
        if (output_failed())
            return STATUS_FAILED;
    }
    return status == MPROF_END ? input_conclude(in, "Printed", "") : input_fail(in, &error);
}

static int
run_dump(const arguments *args)
{
    const char *order = options_get(args->options, "order");
    g_autofree char *option = g_strconcat("order=", order ? order : "file", NULL);
    g_auto(input) in = {.hides_progress = output_width() != 0};
    int status = input_open(&in, args, args->operands[0], option);
    return status == STATUS_DONE ? print_events(&in, mprof_reader_log(in.reader)) : status;
}

const command dump_command = {
    .name = "dump",
    .summary = "Print every event of a log",
    .synopsis = "[--json] [OPTION]... INPUT",
    .description = "Prints each event on a line: its time in nanoseconds, its thread's number, its "
                   "kind and its fields, with names for methods and types. It shows the log as it "
                   "is: nothing is repaired or left out. With --json, each line is an object.",
    .examples = (const char *const[]){"app.mlpd | grep ' throw '",
                                      "--json --order time app.mlpd | head", NULL},
    .options =
        (const mprof_option[]){
            {"order", "ORDER", "file (the default) or time."},
            {NULL, NULL, NULL},
        },
    .takes = TAKES_JSON | TAKES_READER_OPTIONS,
    .logs = 1,
    .run = run_dump,
};
