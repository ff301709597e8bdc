#include "tools/commands/analysis.h"

const command gc_command = {
    .name = "gc",
    .summary = "Show how long collections stop the program, and why",
    .synopsis = "[--json] [OPTION]... INPUT",
    .description =
        "Gives the pauses by generation, with who forces them, what survives the nursery "
        "and so makes them long, and what is allocated and so makes them frequent. Heap "
        "shots and the collection at exit are set apart.",
    .examples = (const char *const[]){"app.mlpd", "--from 30s --limit 10 app.mlpd", NULL},
    .options = (const mprof_option[]){ROW_LIMIT_OPTIONS, {NULL, NULL, NULL}},
    .takes = TAKES_JSON | TAKES_FILTERS | TAKES_READER_OPTIONS,
    .logs = 1,
    .run = run_analysis,
};
