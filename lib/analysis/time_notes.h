/* The notes that say where the run's time went, and how far its figures hold. */
#ifndef ANALYSIS_TIME_NOTES_H
#define ANALYSIS_TIME_NOTES_H

#include "lib/analysis/table.h"
#include "lib/view/call_tree.h"

/* Whether it has them, or would have if there were any. */
bool log_shows_pauses(const mprof_log *log);

/* By samples if they are what is ranked, or if the log has no calls. */
void note_parts_of_run(table *t, const mprof_profile *profile, mprof_metric ranked);
/* Unless the log shows that precompiled code ran. */
void note_inflated_compiling(table *t, const mprof_profile *profile);
void note_too_short(table *t, const mprof_profile *profile);
/* The part of a metric that no method of the program's is above. */
void note_outside_program(table *t, const call_tree *tree, mprof_metric metric);

#endif
