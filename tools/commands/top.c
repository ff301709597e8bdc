#include "tools/commands/analysis.h"

const command top_command = {
    .name = "top",
    .summary = "Show where time, memory, exceptions or lock waits went",
    .synopsis = "[--by MEASURE] [--json] [OPTION]... INPUT",
    .description = "Ranks methods, types, exceptions or locks. Recursion counts once. Time spent "
                   "in locks, sleeps, joins and waits has a column of its own, and self ranks by "
                   "the rest.",
    .examples =
        (const char *const[]){"app.mlpd", "--callers Checksum app.mlpd",
                              "--tree --thread 'worker-*' app.mlpd", "--by locks app.mlpd", NULL},
    .options =
        (const mprof_option[]){
            {"by", "MEASURE",
             "calls, time, self, alloc, samples, exceptions or locks. The default is the best "
             "that the log holds."},
            {"callers", "METHOD", "Split this method's cost by caller."},
            {"tree", NULL, "Show the hot part of the call tree."},
            ROW_LIMIT_OPTIONS,
            {NULL, NULL, NULL},
        },
    .takes = TAKES_JSON | TAKES_FILTERS | TAKES_READER_OPTIONS,
    .logs = 1,
    .run = run_analysis,
};
