#include "lib/support/options.h"
#include "lib/support/units.h"
#include "tools/commands/event_print.h"
#include "tools/commands/replay.h"
#include "tools/input.h"
#include "tools/option_groups.h"

#include <errno.h>

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(replay, replay_clear)

/* Prints the events with the names of that log, which must be complete; with NULL, only reads. */
static int
read_events(input *in, const mprof_log *names)
{
    bool as_json = has_option(in->args, "json");
    uint64_t printed = 0;
    mprof_batch batch;
    mprof_error error;
    mprof_status status;
    while ((status = mprof_reader_next(in->reader, &batch, &error)) == MPROF_OK) {
        /* A growing file can have more events than names. The kinds from the gap on are the
         * library's, not the log's. */
        for (size_t i = 0; names && i < batch.count; i++)
            if (batch.events[i].kind < MPROF_EVENT_GAP &&
                printed++ < mprof_log_summary(names)->events)
                print_event(&batch.events[i], names, as_json);
        if (output_failed())
            return STATUS_FAILED;
    }
    end_progress();
    return status == MPROF_END ? STATUS_DONE : input_fail(in, &error);
}

static int
dump_in_order(const arguments *args, const char *order)
{
    g_autofree char *option = g_strconcat("order=", order, NULL);
    g_auto(input) in = {.hides_progress = output_width() != 0};
    int status = input_open(&in, args, args->operands[0], option);
    if (status == STATUS_DONE)
        status = read_events(&in, mprof_reader_log(in.reader));
    return status == STATUS_DONE ? input_conclude(&in, "Printed", "") : status;
}

static int
fail_to_copy(void)
{
    return complain(STATUS_FAILED, "cannot keep a temporary copy of the piped log in %s: %s",
                    g_get_tmp_dir(), g_strerror(errno));
}

/* A name can come later in the file than its use, so one reading finds the names for another. */
static int
dump_as_filed(const arguments *args, replay *piped)
{
    g_auto(input) first = {.read = piped ? replay_read_first : NULL, .read_user = piped};
    g_auto(input) second = {.read = piped ? replay_read_again : NULL,
                            .read_user = piped,
                            .hides_progress = output_width() != 0,
                            .hides_warnings = true};
    int status = input_open(&first, args, args->operands[0], NULL);
    if (status == STATUS_DONE)
        status = read_events(&first, NULL);
    if (status == STATUS_DONE && piped && !replay_rewind(piped))
        status = fail_to_copy();
    if (status == STATUS_DONE)
        status = input_open(&second, args, args->operands[0], NULL);
    if (status == STATUS_DONE) {
        input_count_memory_of(&second, &first);
        status = read_events(&second, mprof_reader_log(first.reader));
    }
    return status == STATUS_DONE ? input_conclude(&first, "Printed", "") : status;
}

static int
run_dump(const arguments *args)
{
    const char *order = options_get(args->options, "order");
    if (order && !g_str_equal(order, "file"))
        return dump_in_order(args, order);
    if (!needs_replay(args->operands[0]))
        return dump_as_filed(args, NULL);
    /* The reader refuses a size that is wrong. */
    const char *size = options_get(args->options, "max-memory");
    uint64_t limit = 0;
    (void)parse_bytes(size ? size : DEFAULT_MAX_MEMORY_TEXT, &limit);
    g_auto(replay) piped = {0};
    if (!replay_open(&piped, args->operands[0], limit))
        return fail_to_copy();
    return dump_as_filed(args, &piped);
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
