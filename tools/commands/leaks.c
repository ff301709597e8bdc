#include "tools/commands/analysis.h"

const command leaks_command = {
    .name = "leaks",
    .summary = "Show what grows between heap shots, and who holds it",
    .synopsis = "[--json] [OPTION]... INPUT",
    .description = "Lists the types that grow from the first heap shot to the last, by the memory "
                   "that they retain, with the path from a root and where the survivors were made. "
                   "Each is growing, has levelled off, or has too few shots to tell. "
                   "With one heap shot it lists the largest retainers. The shot that Mono takes at "
                   "shutdown is used only if there is no other.",
    .examples = (const char *const[]){"app.mlpd", "--from 30s --fail-over 1MB app.mlpd",
                                      "--type Session app.mlpd", NULL},
    .options =
        (const mprof_option[]){
            {"fail-over", "SIZE",
             "Exit with status 4 if the suspects together grew by more than this, such as 1MB, and "
             "with status 1 if the heap shots cannot tell. What has levelled off does not count."},
            {"type", "GLOB",
             "Show who holds the objects of these types, whether they grow or not."},
            ROW_LIMIT_OPTIONS,
            {NULL, NULL, NULL},
        },
    .takes = TAKES_JSON | TAKES_FILTERS | TAKES_READER_OPTIONS,
    .logs = 1,
    .run = run_analysis,
};
