/* The last words of `record`: what the logs hold, and the commands that will work on them. */
#ifndef TOOLS_RECORD_LOG_SUMMARY_H
#define TOOLS_RECORD_LOG_SUMMARY_H

#include "tools/record/recording.h"

/* Reads each log. The suggestions are for the one with the most events. */
void summarize_logs(const recording *r, const GPtrArray *paths);

#endif
