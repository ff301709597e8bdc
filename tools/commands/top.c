#include "tools/commands/analysis.h"

const command top_command = {
    .name = "top",
    .summary = "Show where time, memory, exceptions or lock waits went",
    .synopsis = "[--by MEASURE] [--json] [OPTION]... INPUT",
    .description = "Ranks methods, types, exceptions or locks. Recursion counts once. Self is the "
                   "time in which a method's own code ran: without waiting, collecting, compiling "
                   "and the profiler's estimated cost.",
    .examples =
        (const char *const[]){"app.mlpd", "--callers Checksum app.mlpd",
                              "--tree --thread 'worker-*' app.mlpd", "--by locks app.mlpd", NULL},
    .options =
        (const mprof_option[]){
            {"by", "MEASURE",
             "self, time, wait, gc, compile, calls, samples, alloc, exceptions or locks. The "
             "default is the best that the log holds."},
            {"callers", "METHOD", "Split this method's cost by caller."},
            {"tree", NULL, "Show the hot part of the call tree."},
            ROW_LIMIT_OPTIONS,
            {NULL, NULL, NULL},
        },
    .takes = TAKES_JSON | TAKES_FILTERS | TAKES_READER_OPTIONS,
    .logs = 1,
    .run = run_analysis,
};
