#include "tools/commands/analysis.h"

const command diff_command = {
    .name = "diff",
    .summary = "Compare two logs by method and type",
    .synopsis = "[--json] [OPTION]... BEFORE AFTER",
    .description = "Shows what changed between two logs. Methods and types are matched by name.",
    .examples = (const char *const[]){"before.mlpd after.mlpd",
                                      "--by alloc --fail-over 10% before.mlpd after.mlpd", NULL},
    .options =
        (const mprof_option[]){
            {"by", "MEASURE",
             "self, time, wait, gc, compile, calls, samples, alloc, exceptions or locks. The "
             "default is the best that both logs hold."},
            {"fail-over", "PERCENT",
             "Exit with status 4 if the total of --by, or a large part of it, grew by more than "
             "this, such as 10%, and with status 1 if the logs cannot tell."},
            ROW_LIMIT_OPTIONS,
            {NULL, NULL, NULL},
        },
    .takes = TAKES_JSON | TAKES_FILTERS | TAKES_READER_OPTIONS,
    .logs = 2,
    .run = run_analysis,
};
