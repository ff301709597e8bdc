#include "tools/commands/analysis.h"

const command slowest_command = {
    .name = "slowest",
    .summary = "Show a method's slowest calls, and why they were",
    .synopsis = "[--json] [OPTION]... [METHOD] INPUT",
    .description = "Gives the method's percentiles, and for each of its slowest calls the callees, "
                   "pause, wait or compiling that a typical call is without. Without METHOD, lists "
                   "the repeated methods whose worst calls stand out.",
    .examples = (const char *const[]){"app.mlpd", "--from 5s Game.Update app.mlpd", NULL},
    .options = (const mprof_option[]){ROW_LIMIT_OPTIONS, {NULL, NULL, NULL}},
    .takes = TAKES_JSON | TAKES_FILTERS | TAKES_READER_OPTIONS | TAKES_METHOD,
    .logs = 1,
    .run = run_analysis,
};
