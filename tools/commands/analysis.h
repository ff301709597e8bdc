/* What the analyses share: read each log, ask the library, print its table. */
#ifndef TOOLS_COMMANDS_ANALYSIS_H
#define TOOLS_COMMANDS_ANALYSIS_H

#include "tools/command.h"

/* Runs the analysis of the command's name, with the command's own options. */
int run_analysis(const arguments *args);

/* The options that end each analysis's list. */
#define ROW_LIMIT_OPTIONS                                                                          \
    {"limit", "N", "Show this many rows. The default fits one screen."},                           \
    {                                                                                              \
        "all", NULL, "Show every row."                                                             \
    }

#endif
