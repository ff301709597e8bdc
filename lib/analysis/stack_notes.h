/* The notes that say how much of a metric has only part of its stack, or none that is kept. */
#ifndef ANALYSIS_STACK_NOTES_H
#define ANALYSIS_STACK_NOTES_H

#include "lib/analysis/table.h"

void note_partial_stacks(table *t, const mprof_profile *profile, mprof_metric metric);

#endif
